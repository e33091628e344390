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

// viewProgram takes λ, the weights, and then some packed graphs.
func (s *Scorer) viewProgram(view View) device.Program {
	model, format := s.Model, s.Packer.Format
	return device.Program{Name: "view", Key: [2]any{view, format}, Build: func(in []*graph.Node) (outputs []*graph.Node) {
		lambda, weights, graphs := in[0], in[1], in[2:]
		named, _ := step.SplitWeights(model, weights)
		pass := &batch.Pass{Weights: named, Lambda: lambda, Graphs: format.Read(graphs)}
		for _, n := range view.Outputs(nn.Batch(batch.SealPass(pass))) {
			outputs = append(outputs, graph.ConvertDType(n, dtypes.Float64))
		}
		return outputs
	}}
}

// common returns λ, and then each member's weights.
func (s *Scorer) common(members ...step.Weights) []*tensors.Tensor {
	common := []*tensors.Tensor{tensors.FromScalar(float32(s.Lambda))}
	for _, weights := range members {
		common = append(common, tensors.FromFlatDataAndDimensions(weights, len(weights)))
	}
	return common
}

// Look computes a view of the picked graphs, and gives each micro-batch's graphs and outputs to visit.
// The graphs come in no particular order.
func (s *Scorer) Look(ctx context.Context, view View, weights step.Weights, picked []int, visit func(picked []int, outputs [][]float64)) error {
	return s.lookWith(ctx, view, []step.Weights{weights}, picked, func(picked []int, byMember []outputs) { visit(picked, byMember[0]) })
}

// outputs has the values of each output of a view.
type outputs = [][]float64

// lookWith is Look for the members of an ensemble. It holds the outputs of only a few batches at a time.
func (s *Scorer) lookWith(ctx context.Context, view View, members []step.Weights, picked []int, visit func(picked []int, byMember []outputs)) error {
	defer s.Occupy()()
	common := s.common(members...)
	defer device.Free(common...)
	for graphs := range slices.Chunk(picked, 2*s.Packer.Batch()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		micro := s.Packer.Split(graphs)
		results, err := s.runEach(s.viewProgram(view), common, xslices.Map(micro, s.Packer.Pack))
		if err != nil {
			return err
		}
		for i, byMember := range results {
			visit(micro[i], byMember)
		}
	}
	return nil
}

// runEach runs a view's program for each micro-batch and each member, on all idle devices. It frees the micro-batches.
func (s *Scorer) runEach(p device.Program, common []*tensors.Tensor, packed [][]*tensors.Tensor) ([][]outputs, error) {
	defer device.Free(slices.Concat(packed...)...)
	executables := xslices.Map(packed, func(own []*tensors.Tensor) *device.Executable { return s.Compile(p, slices.Concat(common[:2], own)) })
	if err := s.Await(executables...); err != nil {
		return nil, err
	}
	pool, err := s.Borrow(len(packed), common)
	if err != nil {
		return nil, err
	}
	defer pool.Release()
	results := make([][]outputs, len(packed))
	_, err = pool.Deal(len(packed), func(m device.Member, i int) ([]*tensors.Tensor, error) {
		lambda, members := m.Common[0], m.Common[1:]
		for _, weights := range members {
			out, err := executables[i].Run(m.Device, append([]*tensors.Tensor{lambda, weights}, packed[i]...))
			if err != nil {
				return nil, err
			}
			results[i] = append(results[i], xslices.Map(out, tensors.MustCopyFlatData[float64]))
			device.Free(out...)
		}
		return nil, nil
	})
	return results, err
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
func (s *Scorer) Score(ctx context.Context, members []step.Weights, picked []int, visit func(graph int, scored Scored)) error {
	return s.lookWith(ctx, scores{s.Model, s.Head}, members, picked, func(graphs []int, byMember []outputs) {
		for slot, i := range graphs {
			visit(i, s.scoredIn(slot, byMember))
		}
	})
}

func (s *Scorer) scoredIn(slot int, byMember []outputs) (scored Scored) {
	row := func(output []float64) []float64 {
		width := len(output) / s.Packer.Slots()
		return output[slot*width:][:width:width]
	}
	scored.Embedding = make([]float64, 0, len(byMember)*len(row(byMember[0][1])))
	scored.Outcomes = make([]fixedpoint.Outcome, 0, len(byMember)*len(row(byMember[0][2])))
	for _, member := range byMember {
		read, embedding, outcomes := row(member[0]), row(member[1]), row(member[2])
		scored.Outputs = append(scored.Outputs, read)
		scored.Embedding = append(scored.Embedding, embedding...)
		for _, outcome := range outcomes {
			scored.Outcomes = append(scored.Outcomes, fixedpoint.Outcome(outcome))
		}
	}
	return scored
}
