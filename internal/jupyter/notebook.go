package jupyter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/grwnn/grwnn/internal/cache"
)

// Notebook is an .ipynb file, with its fields in the order in which Jupyter writes them.
type Notebook struct {
	Cells    []Cell         `json:"cells"`
	Metadata map[string]any `json:"metadata"`
	Major    int            `json:"nbformat"`
	Minor    int            `json:"nbformat_minor"`
}

// Cell keeps every field of a cell.
type Cell map[string]any

// Solution tags the cell that holds an exercise's folded solution.
const Solution = "solution"

// Read reads a notebook.
func Read(name string) (*Notebook, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	n := &Notebook{}
	if err := json.Unmarshal(text, n); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return n, nil
}

func (n *Notebook) encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(n)
	return text.Bytes(), err
}

// Write saves the notebook as Jupyter would.
func (n *Notebook) Write(name string) error {
	text, err := n.encode()
	if err != nil {
		return err
	}
	return cache.WriteFile(name, text)
}

// Source returns the cell's text.
func (c Cell) Source() string { return joined(c["source"]) }

// Tagged reports whether the cell has the tag.
func (c Cell) Tagged(tag string) bool {
	metadata, _ := c["metadata"].(map[string]any)
	tags, _ := metadata["tags"].([]any)
	return slices.Contains(tags, any(tag))
}

// failure returns an executed cell's standard error and error messages, and whether it failed.
func (c Cell) failure() (complaint string, failed bool) {
	outputs, _ := c["outputs"].([]any)
	for _, o := range outputs {
		output, _ := o.(map[string]any)
		if output["name"] == "stderr" {
			complaint += joined(output["text"])
		}
		if traceback, isError := output["traceback"].([]any); isError {
			complaint += fmt.Sprintln(output["evalue"], traceback)
			failed = true
		}
	}
	return complaint, failed
}

// joined reads text that is stored whole or as a list of lines.
func joined(stored any) string {
	if lines, split := stored.([]any); split {
		return fmt.Sprint(lines...)
	}
	text, _ := stored.(string)
	return text
}
