package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/exceptions"

	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Lowered is a program as StableHLO text, which any XLA plugin can compile.
type Lowered struct {
	Name string
	Text []byte
}

// Lower returns the programs that Run would compile for its first batch: those of the gradient, of the
// optimiser's update and of the scores. If abreast is not zero, that of a cohort of so many runs follows.
// It compiles and runs nothing.
func (t *Training) Lower(abreast int) ([]Lowered, error) {
	start := t.Start()
	state := start.state()
	number, zero := tensors.FromScalar(float32(0)), tensors.FromScalarAndDimensions(float32(0), len(start.Weights)+totalCount)
	graphs := t.Packer.Split(t.batches(start.Order)[0])[0]
	weights := state[stateWeights:][:1]
	type job struct {
		name string
		program
		inputs []*tensors.Tensor
	}
	jobs := []job{
		{"gradient", t.shareProgram(), slices.Concat(weights, t.packPart(graphs, len(graphs), seed(rand.New(start.Dropout))))},
		{"update", t.updateProgram(), slices.Concat(state, []*tensors.Tensor{number}, slices.Repeat([]*tensors.Tensor{zero}, fanIn))},
		{"scores", t.lookProgram(scores{t.Model, t.Head}), slices.Concat(weights, []*tensors.Tensor{number}, t.Packer.Pack(graphs))},
	}
	if abreast > 0 {
		group := []*entrant{t.entrant(context.Background(), state, start.Order, t.Rate, rand.New(start.Dropout))}
		b := berth{runs: abreast}
		b.admit(group)
		plan, _ := b.plan(group)
		steps, inputs := b.call(group, plan, 0)
		jobs = append(jobs, job{"abreast", steps, slices.Concat(stackedState(group, abreast), b.graphs, inputs)})
	}
	var all []Lowered
	for _, j := range jobs {
		var outputs []*graph.Node
		panicked := exceptions.Try(func() {
			outputs = j.trace(ops.AsGPU{Backend: inside.Lowering{Backend: t.Backend}}, xslices.Map(j.inputs, (*tensors.Tensor).Shape))
		})
		if panicked != nil {
			return nil, fmt.Errorf("%v", panicked)
		}
		err := outputs[0].Graph().Compile(outputs...)
		outputs[0].Graph().Finalize()
		text, lowered := errors.AsType[inside.Lowered](err)
		if !lowered {
			return nil, err
		}
		all = append(all, Lowered{j.name, text})
	}
	return all, nil
}
