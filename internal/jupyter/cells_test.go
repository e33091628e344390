//go:build notebooks

package jupyter

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// A step is a cell, and what its outputs must hold.
type step struct {
	source string
	want   []string
}

// runSteps runs the cells in one new kernel. Any of them may fail.
func runSteps(t *testing.T, j *Jupyter, steps []step) {
	t.Helper()
	notebook := Must(Read("../../notebooks/" + StartNotebook))(t)
	notebook.Cells = nil
	for i, step := range steps {
		notebook.Cells = append(notebook.Cells, Cell{
			"cell_type": "code", "id": fmt.Sprint("cell-", i), "source": step.source, "outputs": []any{}, "execution_count": nil,
			"metadata": map[string]any{"tags": []any{"raises-exception"}},
		})
	}
	for i, cell := range Must(j.Execute(t.Context(), notebook))(t).Cells {
		outputs := fmt.Sprint(cell["outputs"])
		if _, failed := cell.failure(); failed && steps[i].want == nil {
			t.Errorf("cell %d failed:\n%s\n%s", i+1, steps[i].source, outputs)
		}
		for _, want := range steps[i].want {
			if !strings.Contains(outputs, want) {
				t.Errorf("cell %d:\n%s\nwant %q in\n%s", i+1, steps[i].source, want, outputs)
			}
		}
	}
}

// connect is what a plain GoNB needs at the top of a notebook.
const connect = "%noautoget\n%goflags -ldflags=-w\n!*rm -f go.work && go work init . \"$GRWNN_SOURCE\""

func TestAKernelStartsConnectedAndKnowsThePackages(t *testing.T) {
	molecules := step{"%%\nvar d *data.Dataset = catalog.MUTAG()\nnb.Say(\"%d molecules\", len(d.Graphs))", []string{"188 molecules"}}
	runSteps(t, Must(Setup(t.Context(), false, os.Stderr))(t), []step{
		molecules,
		{connect, nil},
		molecules,
		{"var kernel = struct{ Size int }{7}\n%%\nfmt.Println(\"size\", kernel.Size)", []string{"size 7"}},
	})
}
