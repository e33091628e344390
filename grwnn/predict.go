package grwnn

import (
	"context"
	"math"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
)

// Prediction is what a model makes of one graph.
type Prediction struct {
	// Class is the most probable position in the model's ClassNames.
	Class int
	// Probabilities has one for each class. An SVM gives the shares of its votes.
	Probabilities []float64
	// Embedding is the graph's kernel value with each hidden graph. An RWNN has one for each walk length too.
	// A baseline network gives its readout, and an SVM the decision value of each pair of classes.
	Embedding []float64
	// Outcome is the worst of those series. Unless it is Converged, some values are partial sums.
	Outcome fixedpoint.Outcome
}

// Predict classifies graphs. Within the tolerance, a graph's result does not depend on the others.
func (m *Model) Predict(ctx context.Context, graphs ...*data.Graph) ([]Prediction, error) {
	if len(graphs) == 0 {
		return nil, nil
	}
	if m.svm != nil {
		return m.predictBySVM(ctx, graphs)
	}
	scorer, _, err := m.scorer(ctx, graphs, false)
	if err != nil {
		return nil, err
	}
	scored, err := scorer.Score(ctx, m.weights, scorer.Packer.All())
	if err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(graphs))
	for i, s := range scored {
		p := Prediction{Class: s.Class(), Embedding: s.Embedding, Outcome: slices.Max(s.Outcomes)}
		for _, log := range s.LogProbabilities {
			p.Probabilities = append(p.Probabilities, math.Exp(log))
		}
		predictions[i] = p
	}
	return predictions, nil
}
