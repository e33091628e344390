package train

import (
	"context"
	"slices"
	"time"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"github.com/gomlx/gomlx/pkg/support/xslices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
)

// Scorer runs a model on the graphs of a packer.
type Scorer struct {
	Backend backends.Backend
	Model   Model
	Lambda  float64
	Packer  *batch.Packer

	home      backends.DeviceNum // where its state lives, while it has one
	occupied  bool
	compiling time.Duration
}

// partBytes is the size of a tensor of which a step's few fit into a core's share of the cache.
const partBytes = 5 << 18

// InParts returns the packer with which a model is fastest on a CPU.
func InParts(m Model, packer *batch.Packer) *batch.Packer {
	if separable, ok := m.(Separable); ok && separable.RowValues() > 0 {
		return packer.InParts(max(256, partBytes/4/separable.RowValues()))
	}
	return packer
}

// Scored is the model's view of one graph.
type Scored struct {
	LogProbabilities, Embedding []float64
	// Outcomes has one entry for each series that was summed.
	Outcomes []fixedpoint.Outcome
}

// Class returns the most probable class.
func (s Scored) Class() int {
	return max(0, slices.Index(s.LogProbabilities, slices.Max(s.LogProbabilities)))
}

// View is something computed from a model's weights and a batch, outside training.
// Its value must be comparable, as a Model's must.
type View interface {
	Outputs(in Input) []*graph.Node
}

// Look computes a view of the picked graphs, and gives each part's graphs and outputs to visit.
// The graphs come in no particular order.
func (s *Scorer) Look(ctx context.Context, view View, weights Weights, picked []int, visit func(picked []int, outputs [][]float64)) error {
	defer s.occupy()()
	model, format := s.Model, s.Packer.Format
	look := program{view, func(in []*graph.Node) (outputs []*graph.Node) {
		named, _ := split(model, in[0])
		for _, n := range view.Outputs(Input{Weights: named, Lambda: in[1], Graphs: format.Read(in[2:])}) {
			outputs = append(outputs, graph.ConvertDType(n, dtypes.Float64))
		}
		return outputs
	}}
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
type scores struct{ Model }

func (m scores) Outputs(in Input) []*graph.Node {
	out := m.Forward(in)
	outcomes := graph.ZerosLike(in.Graphs.Present) // Converged
	if out.Solve != nil {
		outcomes = out.Solve.Forward.Outcome
	}
	return []*graph.Node{graph.LogSoftmax(out.Logits, 1), out.Embedding, outcomes}
}

// Score runs the model on the picked graphs.
func (s *Scorer) Score(ctx context.Context, weights Weights, picked []int) ([]Scored, error) {
	byGraph := make(map[int]Scored, len(picked))
	err := s.Look(ctx, scores{s.Model}, weights, picked, func(picked []int, outputs [][]float64) {
		for slot, i := range picked {
			row := func(output int) []float64 {
				width := len(outputs[output]) / s.Packer.Slots()
				return outputs[output][slot*width:][:width:width]
			}
			scored := Scored{LogProbabilities: row(0), Embedding: row(1)}
			for _, o := range row(2) {
				scored.Outcomes = append(scored.Outcomes, fixedpoint.Outcome(o))
			}
			byGraph[i] = scored
		}
	})
	return xslices.Map(picked, func(i int) Scored { return byGraph[i] }), err
}

// Metrics are means over graphs. Capped and Diverged are shares of the pairs of a graph and a hidden graph.
type Metrics struct {
	Loss, Accuracy, Capped, Diverged float64
}

// Measure scores the picked graphs against their classes.
func (s *Scorer) Measure(ctx context.Context, weights Weights, picked, classes []int) (Metrics, error) {
	all, err := s.Score(ctx, weights, picked)
	if err != nil || len(all) == 0 {
		return Metrics{}, err
	}
	loss, correct, outcomes := 0.0, 0.0, map[fixedpoint.Outcome]float64{}
	for i, scored := range all {
		class := classes[picked[i]]
		loss -= scored.LogProbabilities[class]
		if scored.Class() == class {
			correct++
		}
		for _, o := range scored.Outcomes {
			outcomes[o]++
		}
	}
	graphs, pairs := float64(len(all)), float64(len(all)*len(all[0].Outcomes))
	return Metrics{loss / graphs, correct / graphs, outcomes[fixedpoint.Capped] / pairs, outcomes[fixedpoint.Diverged] / pairs}, nil
}
