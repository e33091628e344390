package notebooks

import (
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var update = flag.Bool("update", false, "save the executed notebooks with their outputs")

var solutionCode = regexp.MustCompile("(?s)```go\n(.*)\n```")

func codeCell(id, source string) jupyter.Cell {
	return jupyter.Cell{"cell_type": "code", "id": id, "source": source, "metadata": map[string]any{}, "outputs": []any{}, "execution_count": nil}
}

// execute runs a notebook with no local records, so that what it trains is really trained.
// The folded solutions run too, after its own cells, and their checkers must accept them.
func execute(t *testing.T, name string) string {
	Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	EmptyCache(t)
	notebook := Must(jupyter.Read(name))(t)
	own := len(notebook.Cells)
	for i, cell := range notebook.Cells {
		if cell.Tagged(jupyter.Solution) {
			notebook.Cells = append(notebook.Cells, codeCell(fmt.Sprint("solution-", i), solutionCode.FindStringSubmatch(cell.Source())[1]))
		}
	}
	executed := Must(Must(jupyter.Setup(t.Context(), false, io.Discard))(t).Execute(t.Context(), notebook))(t)
	for _, cell := range executed.Cells[own:] {
		if !strings.Contains(fmt.Sprint(cell["outputs"]), "✓") {
			t.Errorf("this solution is not accepted: %s\n%v", cell.Source(), cell["outputs"])
		}
	}
	executed.Cells = executed.Cells[:own]
	text := fmt.Sprint(executed.Cells)
	if !strings.Contains(text, "<img src=") || strings.Contains(text, "✓") {
		t.Errorf("%s shows no picture, or an exercise is solved already", name)
	}
	if *update {
		Must(0, executed.Write(name))(t)
	}
	return text
}

func TestTheStartNotebookTrainsOnXLA(t *testing.T) {
	if executed := execute(t, jupyter.StartNotebook); !regexp.MustCompile(`Trained on xla:(cpu|cuda)`).MatchString(executed) {
		t.Error("the outputs do not name XLA")
	}
}

func TestAFailedProgramOrShellLineFailsItsCell(t *testing.T) {
	j := Must(jupyter.Setup(t.Context(), false, os.Stderr))(t)
	for name, source := range map[string]string{"panic": "%%\npanic(\"planted\")", "shell": "!echo planted >&2; false"} {
		t.Run(name, func(t *testing.T) {
			notebook := Must(jupyter.Read(jupyter.StartNotebook))(t)
			notebook.Cells = []jupyter.Cell{codeCell("only", source)}
			_, err := j.Execute(t.Context(), notebook)
			for _, want := range []string{"cell 1 failed", "planted", "exit status"} {
				if !strings.Contains(fmt.Sprint(err), want) {
					t.Errorf("the error is %v, want %q in it", err, want)
				}
			}
		})
	}
}

func TestNotebooksAreSavedReadyToRead(t *testing.T) {
	start := string(Must(os.ReadFile(jupyter.StartNotebook))(t))
	for _, name := range Must(filepath.Glob("*.ipynb"))(t) {
		text := Must(os.ReadFile(name))(t)
		for i, cell := range Must(jupyter.Read(name))(t).Cells {
			if outputs, isCode := cell["outputs"].([]any); isCode {
				if strings.Contains(cell.Source(), "%%\n") && len(outputs) == 0 {
					t.Errorf("%s: cell %d was saved without its output", name, i+1)
				}
				continue
			}
			for _, link := range regexp.MustCompile(`\]\(([^):#]+)\)`).FindAllStringSubmatch(cell.Source(), -1) {
				if _, err := os.Stat(link[1]); err != nil {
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
