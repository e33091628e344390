//go:build notebooks

package notebooks

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/jupyter"
	. "github.com/grwnn/grwnn/internal/testenv"
)

const usualImports = `import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/notebooks/nb"
	"github.com/grwnn/grwnn/plots"
)`

// notebookOf returns a notebook whose first cell imports the project, and whose further cells
// have these sources.
func notebookOf(t testing.TB, sources ...string) *jupyter.Notebook {
	notebook := Must(jupyter.Read(jupyter.StartNotebook))(t)
	notebook.Cells = nil
	for i, source := range append([]string{usualImports}, sources...) {
		notebook.Cells = append(notebook.Cells, codeCell(fmt.Sprint("cell-", i), source))
	}
	return notebook
}

func TestAFaultInACellIsExplained(t *testing.T) {
	const working = "%%\nnb.Say(\"it %s\", \"works\")"
	steps := []struct {
		source string
		want   []string
	}{
		{"var fine = 1\nvar text = nb.Must(\n\tos.ReadFile(\"absent\"))", []string{"open absent", "Cell [2] Line 2", "`var text`", "%rm text"}},
		{working, []string{"open absent", "%rm text"}},
		{"%rm text", nil},
		{working, []string{"it works"}},

		{"func third(x []int) (int, int) { return x[2], 0 }\nvar a, b = third(\n\tnil)", []string{"index out of range", "`var a, b`", "%rm a b"}},
		{"%rm a b", nil},
		{working, []string{"it works"}},

		{"func read() {\n\tnb.Must(os.ReadFile(\"absent\"))\n}", nil},
		{"%%\n\nread()", []string{`in func read: nb.Must(os.ReadFile("absent"))`, "Cell [10] Line 3"}},

		{"%%\nnb.Say(\"trained\")\nnb.Show(struct{ Lambda float64 }{Lambda: 1/20})", []string{"write 1.0/20", "Cell [11] Line 3"}},
		{working, []string{"it works"}},
	}
	var sources []string
	for _, step := range steps {
		sources = append(sources, step.source)
	}
	notebook := notebookOf(t, sources...)
	for _, cell := range notebook.Cells {
		cell["metadata"] = map[string]any{"tags": []any{"raises-exception"}}
	}
	executed := Must(Must(jupyter.Setup(t.Context(), false, os.Stderr))(t).Execute(t.Context(), notebook))(t)
	for i, step := range steps {
		outputs := fmt.Sprint(executed.Cells[i+1]["outputs"])
		for _, want := range step.want {
			if !strings.Contains(outputs, want) || strings.Contains(outputs, "trained") {
				t.Errorf("%s\nwant %q, and nothing trained, in\n%s", step.source, want, outputs)
			}
		}
	}
}
