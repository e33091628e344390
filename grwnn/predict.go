package grwnn

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/pkg/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/train"
)

// Prediction is what a model makes of one graph. Of Class, Value and Words, the one for the model's Task is set.
type Prediction struct {
	// Class is the most probable position in the model's ClassNames.
	Class int
	// Probabilities has one for each class. An SVM gives the shares of its votes.
	Probabilities []float64
	Value         float64
	Words         []string
	// Embedding is the graph's kernel value with each hidden graph. An RWNN has one for each walk length too.
	// A baseline network gives its readout, and an SVM the decision value of each pair of classes.
	Embedding []float64
	// Outcome is the worst of those series. Unless it is Converged, some values are partial sums, and
	// SafeLambda is a λ with which a model of these settings would converge on this graph.
	Outcome    fixedpoint.Outcome
	SafeLambda float64
	// Notices say how the graph is unlike all that the model was trained on, such as by a new label.
	Notices []string
}

// Predict applies the model to graphs. Within the tolerance, a graph's result does not depend on the others.
//
// Vertex features are matched by name, where they have names, and it is an error if one is missing.
// To read a file as the training graphs were read, use the options of the model's Encoding.
func (m *Model) Predict(ctx context.Context, graphs ...*data.Graph) ([]Prediction, error) {
	graphs, err := m.Encoding.Conform(graphs)
	if err != nil || len(graphs) == 0 {
		return nil, err
	}
	changed, err := m.codeNotices(ctx)
	if err != nil {
		return nil, err
	}
	predict := m.predictByNetwork
	if m.svm != nil {
		predict = m.predictBySVM
	}
	predictions, err := predict(ctx, graphs)
	for i := range predictions {
		p := &predictions[i]
		p.Notices = slices.Concat(p.Notices, m.novelties(graphs[i]), changed)
		if p.Outcome != fixedpoint.Converged {
			p.SafeLambda = m.convergentLambda(graphs[i])
		}
	}
	return predictions, err
}

func (m *Model) predictByNetwork(ctx context.Context, graphs []*data.Graph) ([]Prediction, error) {
	scorer, _, err := m.scorer(ctx, graphs, false)
	if err != nil {
		return nil, err
	}
	predictions, overflowed := make([]Prediction, len(graphs)), []int{}
	take := func(i int, s train.Scored) {
		a := m.task.Answer(s.Outputs)
		p := Prediction{Class: a.Class, Value: a.Value, Words: a.Words, Embedding: s.Embedding, Outcome: slices.Max(s.Outcomes)}
		if m.Task == data.Classification {
			p.Probabilities = xslices.Map(s.Outputs, math.Exp)
		}
		if slices.ContainsFunc(slices.Concat(s.Outputs, s.Embedding), func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
			p.Outcome, p.Notices, overflowed = fixedpoint.Diverged, []string{"its values overflow"}, append(overflowed, i)
		}
		predictions[i] = p
	}
	err = scorer.Score(ctx, m.weights, scorer.Packer.All(), take)
	// A batch's sums spread one graph's infinity to the others, so each suspect runs again alone.
	for _, i := range slices.Clone(overflowed) {
		if err == nil {
			err = scorer.Score(ctx, m.weights, []int{i}, take)
		}
	}
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

// novelties takes a conforming graph.
func (m *Model) novelties(g *data.Graph) (notices []string) {
	seen := m.Encoding
	seen.Labels, seen.EdgeLabels = m.learnt.Labels, nil
	if m.Settings.family().EdgeFeatures {
		seen.EdgeLabels = m.learnt.EdgeLabels
	}
	if unknown := seen.Unknown(g); len(unknown) > 5 {
		notices = append(notices, "training never saw "+strings.Join(unknown[:5], ", ")+" and more")
	} else if len(unknown) > 0 {
		notices = append(notices, "training never saw "+strings.Join(unknown, ", "))
	}
	if g.Weighted() && !seen.Weighted {
		notices = append(notices, "training never saw edge weights")
	}
	if g.Directed() && !seen.Directed {
		notices = append(notices, "training never saw directed edges")
	}
	return notices
}
