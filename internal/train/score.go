package train

import (
	"context"
	"slices"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/task"
)

// Scorer runs a model on the graphs of a packer.
type Scorer struct {
	Backend compute.Backend
	Model   Model
	Head    task.Head
	Lambda  float64
	Packer  *batch.Packer

	home      compute.DeviceNum // where its state lives, while it has one
	occupied  bool
	programs  map[programKey]*compilation
	compiling time.Duration
}

// partBytes is the size of a tensor of which a step's few fit into a core's share of the cache.
const partBytes = 5 << 18

// stagedValues is the size of a batch's tensor below which a second core does not repay two stages.
const stagedValues = 1 << 16

// InParts returns the packer with which a model is fastest on a CPU.
func InParts(m Model, packer *batch.Packer) *batch.Packer {
	separable, ok := m.(Separable)
	if !ok || separable.RowValues() == 0 || isStaged(m) && packer.MeanRows()*separable.RowValues() < stagedValues {
		return packer
	}
	// Every part returns a whole gradient, so it must be larger than that.
	return packer.InParts(max(256, max(partBytes/4, 4*Size(m))/separable.RowValues()))
}

// Scored is the model's view of one graph.
type Scored struct {
	// Outputs is a row of task.Head.Read.
	Outputs, Embedding []float64
	// Outcomes has one entry for each series that was summed.
	Outcomes []fixedpoint.Outcome
}

// View is something computed from a model's weights and a batch, outside training.
// Its value must be comparable, as a Model's must.
type View interface {
	Outputs(b nn.Batch) []*graph.Node
}

// lookProgram computes a view. Its inputs are the weights, λ and a part.
func (s *Scorer) lookProgram(view View) program {
	model, format := s.Model, s.Packer.Format
	return program{view, func(in []*graph.Node) (outputs []*graph.Node) {
		named, _ := split(model, in[0])
		pass := &batch.Pass{Weights: named, Lambda: in[1], Graphs: format.Read(in[2:])}
		for _, n := range view.Outputs(nn.Batch(batch.SealPass(pass))) {
			outputs = append(outputs, graph.ConvertDType(n, dtypes.Float64))
		}
		return outputs
	}}
}

// Look computes a view of the picked graphs, and gives each part's graphs and outputs to visit.
// The graphs come in no particular order.
func (s *Scorer) Look(ctx context.Context, view View, weights Weights, picked []int, visit func(picked []int, outputs [][]float64)) error {
	defer s.occupy()()
	look := s.lookProgram(view)
	common := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(weights, len(weights)), tensors.FromScalar(float32(s.Lambda))}
	defer free(common...)
	for graphs := range slices.Chunk(picked, 2*s.Packer.Batch()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		parts := s.Packer.Split(graphs)
		results, err := s.runEach(look, common, xslices.Map(parts, s.Packer.Pack))
		if err != nil {
			return err
		}
		for i, out := range results {
			visit(parts[i], xslices.Map(out, tensors.MustCopyFlatData[float64]))
			free(out...)
		}
	}
	return nil
}

// scores is the View behind Score.
type scores struct {
	Model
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

// Score runs the model on the picked graphs, and visits each of them, in no particular order.
func (s *Scorer) Score(ctx context.Context, weights Weights, picked []int, visit func(graph int, scored Scored)) error {
	return s.Look(ctx, scores{s.Model, s.Head}, weights, picked, func(picked []int, outputs [][]float64) {
		for slot, i := range picked {
			row := func(output int) []float64 {
				width := len(outputs[output]) / s.Packer.Slots()
				return outputs[output][slot*width:][:width:width]
			}
			visit(i, Scored{row(0), row(1), xslices.Map(row(2), func(o float64) fixedpoint.Outcome { return fixedpoint.Outcome(o) })})
		}
	})
}

// Metrics score a set of graphs. Capped and Diverged are shares of the pairs of a graph and a hidden graph.
type Metrics struct {
	task.Result
	Capped, Diverged float64
}

// Measure scores the picked graphs against their targets.
func (s *Scorer) Measure(ctx context.Context, weights Weights, picked []int, targets *task.Targets) (Metrics, error) {
	return s.MeasureJointly(ctx, []Weights{weights}, picked, targets)
}
