package train

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"github.com/gomlx/gomlx/pkg/support/exceptions"
	"github.com/gomlx/gomlx/pkg/support/xslices"

	"github.com/grwnn/grwnn/internal/compat"
)

// Lowered is a program as StableHLO text, which any XLA plugin can compile.
type Lowered struct {
	Name string
	Text []byte
}

// Lower returns the programs that Run would compile for its first batch: those of the gradient, of the
// optimiser's update and of the scores. It compiles and runs nothing.
func (t *Training) Lower() ([]Lowered, error) {
	start := t.Start()
	state := start.state()
	number, zero := tensors.FromScalar(float32(0)), tensors.FromScalarAndDimensions(float32(0), len(start.Weights)+totalCount)
	graphs := t.Packer.Split(t.batches(start.Order)[0])[0]
	weights := state[stateWeights:][:1]
	var all []Lowered
	for _, p := range []struct {
		name string
		program
		inputs []*tensors.Tensor
	}{
		{"gradient", t.shareProgram(), slices.Concat(weights, t.packPart(graphs, len(graphs), rand.New(start.Dropout)))},
		{"update", t.updateProgram(), slices.Concat(state, []*tensors.Tensor{number}, slices.Repeat([]*tensors.Tensor{zero}, fanIn))},
		{"scores", t.lookProgram(scores{t.Model, t.Head}), slices.Concat(weights, []*tensors.Tensor{number}, t.Packer.Pack(graphs))},
	} {
		var outputs []*graph.Node
		g := graph.NewGraph(t.Backend, p.name)
		defer g.Finalize()
		panicked := exceptions.Try(func() { outputs = p.build(parameters(g, xslices.Map(p.inputs, (*tensors.Tensor).Shape))) })
		if panicked != nil {
			return nil, fmt.Errorf("%v", panicked)
		}
		text, err := compat.Lower(outputs)
		if err != nil {
			return nil, err
		}
		all = append(all, Lowered{p.name, text})
	}
	return all, nil
}
