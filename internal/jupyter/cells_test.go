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

func codeCell(id, source string, tags ...string) Cell {
	metadata := map[string]any{"tags": append([]string{}, tags...)}
	return Cell{"cell_type": "code", "id": id, "source": source, "metadata": metadata, "outputs": []any{}, "execution_count": nil}
}

// runSteps runs the cells in one new kernel. Any of them may fail.
func runSteps(t *testing.T, steps []step) {
	t.Helper()
	j := Must(Setup(t.Context(), false, os.Stderr))(t)
	notebook := Must(Read("../../notebooks/" + StartNotebook))(t)
	notebook.Cells = nil
	for i, step := range steps {
		notebook.Cells = append(notebook.Cells, codeCell(fmt.Sprint("cell-", i), step.source, "raises-exception"))
	}
	for i, cell := range Must(j.Execute(t.Context(), notebook))(t).Cells {
		outputs := fmt.Sprint(cell["outputs"])
		if _, failed := cell.failure(); failed && steps[i].want == nil {
			t.Errorf("cell %d failed:\n%s\n%s", i+1, steps[i].source, outputs)
		}
		for _, want := range steps[i].want {
			if !strings.Contains(outputs, want) || strings.Contains(outputs, "trained") {
				t.Errorf("cell %d:\n%s\nwant %q, and nothing trained, in\n%s", i+1, steps[i].source, want, outputs)
			}
		}
	}
}

// connect is what a plain GoNB needs at the top of a notebook.
const connect = "%noautoget\n%goflags -ldflags=-w\n!*rm -f go.work && go work init . \"$GRWNN_SOURCE\""

func TestAKernelStartsConnectedAndKnowsThePackages(t *testing.T) {
	molecules := step{"%%\nvar d *data.Dataset = catalog.MUTAG()\nnb.Say(\"%d molecules\", len(d.Graphs))", []string{"188 molecules"}}
	runSteps(t, []step{
		molecules,
		{connect, nil},
		molecules,
		{"var kernel = struct{ Size int }{7}\n%%\nfmt.Println(\"size\", kernel.Size)", []string{"size 7"}},
		{"%reset", nil},
		molecules,
		{"// no %% is needed\nn := len(catalog.MUTAG().Graphs)\nfmt.Println(n, \"graphs\")", []string{"188 graphs"}},
		{"func twice(n int) int { return 2 * n }\n\nfmt.Println(\"twice\", twice(4))\npanic(1)", []string{"twice 8", "Cell [8] Line 4"}},
		{"d, unused := catalog.Open(ctx, \"MUTAG\", data.ReadOptions{})\nfmt.Println(len(d.Graphs), \"opened\")", []string{"188 opened"}},
		{"var ctx = 7\n%%\nfmt.Println(\"her own\", ctx)", []string{"her own 7"}},
	})
}

func TestAKernelIsAsItWasAfterAFailedCell(t *testing.T) {
	unchanged := step{"%%\nnb.Say(\"size %d\", size)", []string{"size 1"}}
	runSteps(t, []step{
		{"var size = 1", nil},
		{"var size = 2\nvar text = nb.Must(\n\tos.ReadFile(\"absent\"))", []string{"open absent", "Cell [2] Line 2"}},
		unchanged,
		{"var bad = course.Graph(3, [][2]int{{0, 1}, {1, 3}})", []string{"Cell [4] Line 1"}},
		unchanged,
		{"func third(x []int) (int, int) { return x[2], 0 }\nvar size, b = third(\n\tnil)", []string{"index out of range", "Cell [6] Line 1", "Cell [6] Line 2"}},
		unchanged,
		{"%%\nthird(nil)", []string{"undefined: third"}},
		{"!false\nvar size = 3", []string{"exit status 1"}},
		unchanged,
		{"%rm size\n%%\npanic(1)", []string{"panic"}},
		unchanged,
	})
}

// architecture has a gap at line 7, in its forward function.
const architecture = `type Mine nn.Shape

func (m Mine) Params() []nn.Param { return nn.LinearParams("output", m.Features, m.Outputs) }

func (m Mine) Forward(b nn.Batch) nn.Output {
	x := b.SumPool(b.Features())
	%s
	return nn.Output{Logits: b.Linear("output", x)}
}

func build(shape nn.Shape) nn.Architecture { return Mine(shape) }`

func TestAKernelNamesTheCellAndLineOfAFault(t *testing.T) {
	const fit = `%%
d := catalog.MUTAG()
nb.Must(0, grwnn.Register(grwnn.Family{Name: "mine", Build: build}))
nb.Must(grwnn.Fit(nb.Context(), d, nb.Must(data.StratifiedFolds(d, 10, 0)).All[0], grwnn.Settings{Model: "mine", Epochs: 1}, nil))`
	runSteps(t, []step{
		{"// read has a comment.\nfunc read() {\n\tnb.Must(os.ReadFile(\"absent\"))\n}\n\nfunc at(i int) int {\n\treturn []int{1}[i]\n}", nil},
		{"%%\n\nread()", []string{"Cell [1] Line 3", "Cell [2] Line 3"}},
		{"%%\nat(1)", []string{"Cell [1] Line 7", "Cell [3] Line 2"}},
		{"func wrong() int {\n\treturn \"text\"\n}", []string{"Cell[4]: Line 2"}},
		{"%%\nnb.Say(\"trained\")\nnb.Show(struct{ Lambda float64 }{Lambda: 1/20})", []string{"write 1.0/20", "Cell [5] Line 3"}},

		{fmt.Sprintf(architecture, "x = graph.Add(x, b.Features())"), nil},
		{fit, []string{"cannot be built", "Cell [6] Line 7", "Cell [7] Line 4"}},
		{fmt.Sprintf(architecture, "at(2)"), nil},
		{fit, []string{"index out of range", "Cell [1] Line 7", "Cell [8] Line 7"}},
		{fmt.Sprintf(architecture, "x = b.Features()"), nil},
		{fit, []string{"the Logits are", "Cell [10] Line 5"}},
	})
}

func TestAKernelKeepsTheLatestRegistrationOfAName(t *testing.T) {
	register := func(declaration string, width int) step {
		call := fmt.Sprintf(`nb.Must(0, grwnn.Register(grwnn.Family{Name: "mine", Defaults: grwnn.Settings{Width: %d}, Build: build}))`, width)
		const show = "\n%%\nnb.Say(\"width %d\", nb.Must(grwnn.Settings{Model: \"mine\"}.Resolve(catalog.MUTAG())).Width)"
		return step{fmt.Sprintf(declaration, call) + show, []string{fmt.Sprint("width ", width)}}
	}
	runSteps(t, []step{
		{fmt.Sprintf(architecture, ""), nil},
		register("var _ = %s", 1),
		register("var _ = %s", 2),
		register("func init_mine() { %s }", 3),
		register("func init_renamed() { %s }", 4),
		register("func init_mine() { %s }", 5),
	})
}
