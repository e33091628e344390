package train

import (
	"context"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// Scorer runs a network outside training.
type Scorer struct{ step.Network }

// View is something computed from a model's weights and a batch, outside training.
// Its value must be comparable, as a model's must.
type View interface {
	Outputs(b nn.Batch) []*graph.Node
}

// viewProgram takes what common returns, and then some packed graphs.
func (s *Scorer) viewProgram(view View) device.Program {
	model, format := s.Model, s.Packer.Format
	return device.Program{Name: "view", Key: [2]any{view, format}, Build: func(in []*graph.Node) (outputs []*graph.Node) {
		weights, lambda, graphs := in[0], in[1], in[2:]
		named, _ := step.SplitWeights(model, weights)
		pass := &batch.Pass{Weights: named, Lambda: lambda, Graphs: format.Read(graphs)}
		for _, n := range view.Outputs(nn.Batch(batch.SealPass(pass))) {
			outputs = append(outputs, graph.ConvertDType(n, dtypes.Float64))
		}
		return outputs
	}}
}

// common returns the weights and λ.
func (s *Scorer) common(weights step.Weights) []*tensors.Tensor {
	return []*tensors.Tensor{tensors.FromFlatDataAndDimensions(weights, len(weights)), tensors.FromScalar(float32(s.Lambda))}
}

// Look computes a view of the picked graphs, and gives each micro-batch's graphs and outputs to visit.
// The graphs come in no particular order.
func (s *Scorer) Look(ctx context.Context, view View, weights step.Weights, picked []int, visit func(picked []int, outputs [][]float64)) error {
	defer s.Occupy()()
	common := s.common(weights)
	defer device.Free(common...)
	for graphs := range slices.Chunk(picked, 2*s.Packer.Batch()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		micro := s.Packer.Split(graphs)
		results, err := s.RunEach(s.viewProgram(view), common, xslices.Map(micro, s.Packer.Pack))
		if err != nil {
			return err
		}
		for i, out := range results {
			visit(micro[i], xslices.Map(out, tensors.MustCopyFlatData[float64]))
			device.Free(out...)
		}
	}
	return nil
}

// scores is the View behind Score.
type scores struct {
	step.Model
	head task.Head
}

func (m scores) Outputs(b nn.Batch) []*graph.Node {
	out := m.Forward(b)
	outcomes := graph.ZerosLike(b.GraphMask()) // Converged
	if pass := batch.Inside(b); len(pass.Solves) > 0 {
		outcomes = pass.Outcomes()
	}
	return []*graph.Node{m.head.Read(out.Logits), out.Embedding, outcomes}
}

// Scored is what one network, or the members of an ensemble, make of one graph.
type Scored struct {
	// Outputs has a row of task.Head.Read for each member.
	Outputs [][]float64
	// Embedding has the members' one after another, and so has Outcomes, with an entry for each series.
	Embedding []float64
	Outcomes  []fixedpoint.Outcome
}

// Score runs the members on the picked graphs, and visits each graph, in no particular order.
// It holds the outputs of only a few batches at a time.
func (s *Scorer) Score(ctx context.Context, members []step.Weights, picked []int, visit func(graph int, scored Scored)) error {
	all := map[int]Scored{}
	collect := func(graphs []int, outputs [][]float64) {
		for slot, i := range graphs {
			row := func(output []float64) []float64 {
				width := len(output) / s.Packer.Slots()
				return output[slot*width:][:width:width]
			}
			scored := all[i]
			scored.Outputs = append(scored.Outputs, row(outputs[0]))
			scored.Embedding = append(scored.Embedding, row(outputs[1])...)
			for _, outcome := range row(outputs[2]) {
				scored.Outcomes = append(scored.Outcomes, fixedpoint.Outcome(outcome))
			}
			all[i] = scored
			if len(scored.Outputs) == len(members) {
				visit(i, scored)
				delete(all, i)
			}
		}
	}
	atOnce := 2 * s.Packer.Batch()
	if len(members) == 1 {
		atOnce = max(1, len(picked))
	}
	for graphs := range slices.Chunk(picked, atOnce) {
		for _, weights := range members {
			if err := s.Look(ctx, scores{s.Model, s.Head}, weights, graphs, collect); err != nil {
				return err
			}
		}
	}
	return nil
}
