package notebooks

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var update = flag.Bool("update", false, "save the executed notebooks with their outputs")

// execute runs a notebook with no local records, so that what it trains is really trained.
func execute(t *testing.T, name string) string {
	Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	EmptyCache(t)
	executed := Must(Must(jupyter.Setup(t.Context(), false, os.Stderr))(t).Execute(t.Context(), name))(t)
	if !strings.Contains(string(executed), "<img src=") {
		t.Errorf("%s shows no picture", name)
	}
	if *update {
		Must(0, os.WriteFile(name, executed, 0o644))(t)
	}
	return string(executed)
}

func TestTheStartNotebookTrainsOnXLA(t *testing.T) {
	if executed := execute(t, jupyter.StartNotebook); !regexp.MustCompile(`Trained on xla:(cpu|cuda)`).MatchString(executed) {
		t.Error("the outputs do not name XLA")
	}
}

func TestAPanicInACellIsAFailure(t *testing.T) {
	name := filepath.Join(t.TempDir(), "panic.ipynb")
	Must(0, os.WriteFile(name, []byte(`{"nbformat": 4, "nbformat_minor": 4,
		"metadata": {"kernelspec": {"name": "gonb", "display_name": "Go (gonb)"}},
		"cells": [{"cell_type": "code", "metadata": {}, "execution_count": null, "outputs": [], "source": "%noautoget\n%%\npanic(\"planted\")"}]}`), 0o644))(t)
	_, err := Must(jupyter.Setup(t.Context(), false, os.Stderr))(t).Execute(t.Context(), name)
	if err == nil || !strings.Contains(err.Error(), "cell 1 failed") || !strings.Contains(err.Error(), "planted") {
		t.Error(err)
	}
}

func TestNotebooksAreSavedReadyToRead(t *testing.T) {
	start := string(Must(os.ReadFile(jupyter.StartNotebook))(t))
	for _, name := range Must(filepath.Glob("*.ipynb"))(t) {
		text := Must(os.ReadFile(name))(t)
		var notebook struct {
			Cells []struct {
				Type    string `json:"cell_type"`
				Source  []string
				Outputs []struct{ Name string }
			}
		}
		Must(0, json.Unmarshal(text, &notebook))(t)
		for i, cell := range notebook.Cells {
			source := strings.Join(cell.Source, "")
			if cell.Type == "code" && strings.Contains(source, "%%\n") && len(cell.Outputs) == 0 {
				t.Errorf("%s: cell %d was saved without its output", name, i+1)
			}
			for _, link := range regexp.MustCompile(`\]\(([^):#]+)\)`).FindAllStringSubmatch(source, -1) {
				if _, err := os.Stat(link[1]); err != nil && cell.Type == "markdown" {
					t.Errorf("%s: %v", name, err)
				}
			}
		}
		// An untrusted notebook shows neither of the first two.
		if found := regexp.MustCompile(`<svg|"image/svg\+xml"|"stderr"|/home/|/root/|/tmp/`).Find(text); found != nil {
			t.Errorf("%s holds %s", name, found)
		}
		if name != jupyter.StartNotebook && !strings.Contains(start, "]("+name+")") {
			t.Errorf("the start page does not link to %s", name)
		}
	}
}
