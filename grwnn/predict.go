package grwnn

import (
	"context"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/train"
)

// Prediction is what a model makes of one graph. Of Class, Value and Words, the one for the model's Task
// is set, unless it has several targets.
type Prediction struct {
	// Class is the most probable position in the model's ClassNames, once each probability is multiplied by any class weight.
	Class int
	// Probabilities has one for each class. They are calibrated if the model's Report says so. An SVM gives the shares of its votes.
	Probabilities []float64
	Value         float64
	Words         []string
	// Answers has one for each of the model's Targets, with its spread and interval.
	Answers []Answer
	// Embedding is the graph's kernel value with each hidden graph. An RWNN has one for each walk length too.
	// A baseline network gives its readout, and an SVM the decision value of each pair of classes.
	// An ensemble gives its members' one after another.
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
	take := func(i int, joint train.Joint) {
		p := m.newPrediction(m.task.Answer(joint.Outputs...))
		p.Embedding, p.Outcome = joint.Embedding, slices.Max(joint.Outcomes)
		if values := append(slices.Concat(joint.Outputs...), joint.Embedding...); !isFinite(floats.Sum(values)) {
			p.Outcome, p.Notices, overflowed = fixedpoint.Diverged, []string{"its values overflow"}, append(overflowed, i)
		}
		predictions[i] = p
	}
	err = scorer.ScoreJointly(ctx, m.members(), scorer.Packer.All(), take)
	// A batch's sums spread one graph's infinity to the others, so each suspect runs again alone.
	for _, i := range slices.Clone(overflowed) {
		if err == nil {
			err = scorer.ScoreJointly(ctx, m.members(), []int{i}, take)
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
	if m.spec().ReadsEdgeLabels() {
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
