package plots

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Exhibit is a figure or a table of the paper, with its caption, a short table to read, and all its numbers.
type Exhibit struct {
	// Figure may have no panels.
	Figure           Figure
	Caption          string
	Summary, Numbers Table
	// Folds lists each fold's score, for paired tests. It may be empty.
	Folds Table
	// Parts is the Summary cut into tables that fit a page. It is empty if the Summary fits as it is.
	Parts []Table
	// Command is the line for a terminal that writes this very exhibit. It is empty if only a Go program can.
	Command string
}

// Tables returns the summary as it is best read: its Parts if it has any, and otherwise the whole.
func (e *Exhibit) Tables() []Table {
	if len(e.Parts) > 0 {
		return e.Parts
	}
	return []Table{e.Summary}
}

var pictureEndings = []string{".svg", ".png", ".pdf"}

// Save writes the figure to name.svg, .png and .pdf, the summary with the caption to name.txt, .md and
// .tex, the numbers to name.csv, and the folds to name-folds.csv. If the name has one of those endings
// already, as in Save("a.png"), it writes that file alone. It creates the folder if need be.
func (e *Exhibit) Save(name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	texts, ending := e.texts(), strings.ToLower(filepath.Ext(name))
	if text, isText := texts[ending]; isText {
		return os.WriteFile(name, []byte(text), 0o644)
	}
	if slices.Contains(pictureEndings, ending) {
		if len(e.Figure.Panels) == 0 {
			return fmt.Errorf("cannot save %s: this exhibit is a table with no picture, so end the name in .csv, .md, .tex or .txt", name)
		}
		return e.Figure.Save(name)
	}
	for _, ending := range pictureEndings {
		if len(e.Figure.Panels) == 0 {
			break
		}
		if err := e.Figure.Save(name + ending); err != nil {
			return err
		}
	}
	for ending, text := range texts {
		if err := os.WriteFile(name+ending, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// texts returns the contents of the exhibit's text files, by the endings of their names.
func (e *Exhibit) texts() map[string]string {
	tables := slices.Clone(e.Tables())
	last := &tables[len(tables)-1]
	last.Caption = strings.TrimSpace(e.Caption + " " + last.Caption)
	var markdown, latex []string
	for _, t := range tables {
		markdown, latex = append(markdown, t.Markdown()), append(latex, t.latex())
	}
	texts := map[string]string{
		".csv": string(e.Numbers.CSV()), ".txt": e.String() + "\n", ".md": strings.Join(markdown, "\n"), ".tex": strings.Join(latex, "\n"),
	}
	if len(e.Folds.Header) > 0 {
		texts["-folds.csv"] = string(e.Folds.CSV())
	}
	return texts
}

// String returns the caption and the summary.
func (e *Exhibit) String() string {
	paragraphs := []string{e.Caption}
	for _, t := range e.Tables() {
		paragraphs = append(paragraphs, t.String())
	}
	return strings.Join(paragraphs, "\n\n")
}
