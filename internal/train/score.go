package train

import (
	"context"
	"slices"
	"time"

	"github.com/gomlx/gomlx/backends"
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
	LogProbabilities, Embedding []float32
	// Outcomes has one entry for each hidden graph.
	Outcomes []fixedpoint.Outcome
}

// Class returns the most probable class.
func (s Scored) Class() int {
	return max(0, slices.Index(s.LogProbabilities, slices.Max(s.LogProbabilities)))
}

// Score runs the model on the picked graphs.
func (s *Scorer) Score(ctx context.Context, weights Weights, picked []int) ([]Scored, error) {
	program := programsFor(s.Backend, s.Model, s.Packer.Format).score
	fixed := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(weights, len(weights)), tensors.FromScalar(float32(s.Lambda))}
	defer free(fixed...)
	var all []Scored
	for part := range slices.Chunk(picked, s.Packer.Slots()) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		packed := s.Packer.Pack(part)
		out, err := call(program, &s.compiling, slices.Concat(fixed, packed))
		free(packed...)
		if err != nil {
			return nil, err
		}
		logs, embeddings, outcomes := rows[float32](out[0]), rows[float32](out[1]), rows[int32](out[2])
		free(out...)
		for i := range part {
			scored := Scored{LogProbabilities: logs[i], Embedding: embeddings[i]}
			for _, o := range outcomes[i] {
				scored.Outcomes = append(scored.Outcomes, fixedpoint.Outcome(o))
			}
			all = append(all, scored)
		}
	}
	return all, nil
}

func rows[T float32 | int32](matrix *tensors.Tensor) [][]T {
	return slices.Collect(slices.Chunk(tensors.MustCopyFlatData[T](matrix), matrix.Shape().Dim(1)))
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
		loss -= float64(scored.LogProbabilities[class])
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
