// Package probe compiles a GoMLX computation and shows what XLA made of it. It is apart from
// package course because linking the XLA backend slows a cell down.
package probe

import (
	"context"
	"math/rand/v2"
	"regexp"
	"strings"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/inside"
)

// Program is a compiled computation.
type Program struct {
	// Backend names where it runs.
	Backend string
	// Outputs holds the values of each output for the inputs that it was compiled with.
	Outputs [][]float64

	exec  *graph.Exec
	graph *graph.Graph
}

// Compile compiles build for inputs of these shapes, and runs it once. An input is a number, a
// nested slice, a *mat.Dense or a tensor.
func Compile(ctx context.Context, build func(in []*graph.Node) []*graph.Node, inputs ...any) (*Program, error) {
	b, err := backend.Open(ctx)
	if err != nil {
		return nil, err
	}
	p := &Program{Backend: b.Label, exec: graph.MustNewExec(b.Backend, func(in []*graph.Node) (outputs []*graph.Node) {
		for _, n := range build(in) {
			outputs = append(outputs, graph.ConvertDType(n, dtypes.Float64))
		}
		return outputs
	})}
	p.Outputs, err = p.Run(inputs...)
	return p, err
}

// Run returns the values of each output for other inputs.
func (p *Program) Run(inputs ...any) (values [][]float64, err error) {
	args := make([]any, len(inputs))
	for i, input := range inputs {
		if m, isMatrix := input.(*mat.Dense); isMatrix {
			input = tensors.FromFlatDataAndDimensions(mat.DenseCopyOf(m).RawMatrix().Data, m.RawMatrix().Rows, m.RawMatrix().Cols)
		}
		args[i] = input
	}
	var outputs []*tensors.Tensor
	outputs, p.graph, err = p.exec.CallWithGraph(args...)
	for _, t := range outputs {
		values = append(values, tensors.MustCopyFlatData[float64](t))
		t.MustFinalizeAll()
	}
	return values, err
}

// TemporaryBytes returns the scratch memory that XLA planned for one run.
func (p *Program) TemporaryBytes() (int64, error) {
	_, bytes, err := inside.Inspect(p.graph)
	return bytes, err
}

// StableHLO returns the text that XLA compiled.
func (p *Program) StableHLO() (string, error) {
	text, _, err := inside.Inspect(p.graph)
	return text, err
}

var (
	operation = regexp.MustCompile(`"stablehlo\.(\w+)"`)
	region    = regexp.MustCompile(`^\s*\^(\w+)`)
)

// Loop outlines the program's first while-loop: its own line, then the operations of its two
// regions in order, less those that only make constants, reshape or convert.
func (p *Program) Loop() (string, error) {
	text, err := p.StableHLO()
	var outline []string
	depth := 0 // of parentheses that hold regions: 1 is the loop's own, and more is a reducer's
	for line := range strings.Lines(text) {
		op, begins := operation.FindStringSubmatch(line), region.FindStringSubmatch(line)
		switch {
		case outline == nil && (op == nil || op[1] != "while"):
			continue
		case outline == nil:
			outline = []string{strings.TrimSpace(line)}
		case depth == 1 && begins != nil:
			outline = append(outline, "\n  "+begins[1]+":")
		case depth == 1 && op != nil && !strings.Contains(" constant reshape broadcast_in_dim convert return ", " "+op[1]+" "):
			outline = append(outline, " "+op[1])
		}
		if depth += strings.Count(line, "({") - strings.Count(line, "})"); depth == 0 {
			break
		}
	}
	return strings.Join(outline, ""), err
}

// Uniform returns a float32 tensor of values in [0, 1). The same dimensions give the same values.
func Uniform(dimensions ...int) *tensors.Tensor {
	random, values := rand.New(rand.NewPCG(1, 1)), make([]float32, shapes.Make(dtypes.Float32, dimensions...).Size())
	for i := range values {
		values[i] = random.Float32()
	}
	return tensors.FromFlatDataAndDimensions(values, dimensions...)
}
