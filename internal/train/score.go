package train

import (
	"context"
	"slices"
	"time"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
)

// Scorer runs a model on the graphs of a packer.
type Scorer struct {
	Backend backends.Backend
	Model   Model
	Lambda  float64
	Packer  *batch.Packer

	compiling time.Duration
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

// Look computes a view of the picked graphs, and gives each batch's graphs and outputs to visit.
func (s *Scorer) Look(ctx context.Context, view View, weights Weights, picked []int, visit func(picked []int, outputs [][]float64)) error {
	model, format := s.Model, s.Packer.Format
	program := s.program(view, func(in []*graph.Node) (outputs []*graph.Node) {
		named, _ := split(model, in[0])
		for _, n := range view.Outputs(Input{Weights: named, Lambda: in[1], Graphs: format.Read(in[2:])}) {
			outputs = append(outputs, graph.ConvertDType(n, dtypes.Float64))
		}
		return outputs
	})
	fixed := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(weights, len(weights)), tensors.FromScalar(float32(s.Lambda))}
	defer free(fixed...)
	for part := range slices.Chunk(picked, s.Packer.Slots()) {
		if err := ctx.Err(); err != nil {
			return err
		}
		packed := s.Packer.Pack(part)
		out, err := s.call(program, slices.Concat(fixed, packed))
		free(packed...)
		if err != nil {
			return err
		}
		values := make([][]float64, len(out))
		for i, tensor := range out {
			values[i] = tensors.MustCopyFlatData[float64](tensor)
		}
		free(out...)
		visit(part, values)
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
func (s *Scorer) Score(ctx context.Context, weights Weights, picked []int) (all []Scored, err error) {
	err = s.Look(ctx, scores{s.Model}, weights, picked, func(picked []int, outputs [][]float64) {
		for slot := range picked {
			row := func(output int) []float64 {
				width := len(outputs[output]) / s.Packer.Slots()
				return outputs[output][slot*width:][:width:width]
			}
			scored := Scored{LogProbabilities: row(0), Embedding: row(1)}
			for _, o := range row(2) {
				scored.Outcomes = append(scored.Outcomes, fixedpoint.Outcome(o))
			}
			all = append(all, scored)
		}
	})
	return all, err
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
