package grwnn

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// Prediction is what a model makes of one graph. Class or Value is set, as the model's Task asks, unless
// it has several targets.
type Prediction struct {
	// NoAnswer marks a graph whose answer would be wrong: its series diverged, or a feature is far beyond
	// the training's. Class is then −1, Value is NaN, and the Answers are empty too.
	NoAnswer bool
	// Class is a position in the model's ClassNames. It is the most probable one, unless the settings have
	// class weights or a balanced threshold, which favour a rare class.
	Class int
	Value float64
	// Answers has one for each of the model's Targets, with its probabilities or words, its spread and interval.
	Answers []Answer
	// Embedding is the graph's kernel value with each hidden graph. An RWNN has one for each walk length too.
	// A baseline network gives its readout, and an SVM the decision value of each pair of classes.
	// An ensemble gives its members' one after another.
	Embedding []float64
	// Outcome is the worst of those series. Unless it is Converged, some values are partial sums, and
	// SafeLambda is a λ with which a model of these settings would converge on this graph.
	Outcome    fixedpoint.Outcome
	SafeLambda float64
	// Notices say how the graph is unlike all that the model was trained on, such as by a new label or by its size.
	Notices []string
}

// Predict applies the model to graphs. Within the tolerance, a graph's result does not depend on the others.
//
// Vertex features are matched by name, where they have names, and it is an error if one is missing.
// It is also an error if most graphs are in other units than the training's or lack its weights, and if a
// registered architecture has changed.
// To read a file as the training graphs were read, use the options of the model's Encoding.
func (m *Model) Predict(ctx context.Context, graphs ...*data.Graph) ([]Prediction, error) {
	graphs, err := m.Encoding.Conform(graphs)
	if err != nil || len(graphs) == 0 {
		return nil, err
	}
	verdicts, err := m.spec().Judge(graphs)
	if err != nil {
		return nil, err
	}
	changed, err := m.checkCode(ctx)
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
		p.Notices = slices.Concat(p.Notices, m.novelties(graphs[i]), verdicts[i].Notices, changed)
		if p.Outcome != fixedpoint.Converged {
			p.SafeLambda = m.convergentLambda(graphs[i])
		}
		if p.Outcome == fixedpoint.Diverged || verdicts[i].Refusal != "" {
			p.withhold()
		}
	}
	return predictions, err
}

// withhold takes the answers away.
func (p *Prediction) withhold() {
	p.NoAnswer, p.Class, p.Value = true, -1, math.NaN()
	for i, a := range p.Answers {
		p.Answers[i] = Answer{Target: a.Target, Class: p.Class, Value: p.Value}
	}
}

func (m *Model) predictByNetwork(ctx context.Context, graphs []*data.Graph) ([]Prediction, error) {
	scorer, _, err := m.scorer(ctx, graphs, false, forPredicting)
	if err != nil {
		return nil, err
	}
	predictions, overflowed := make([]Prediction, len(graphs)), []int{}
	take := func(i int, one train.Scored) {
		p := m.newPrediction(m.answer(graphs[i], one))
		p.Embedding, p.Outcome = one.Embedding, slices.Max(one.Outcomes)
		if values := append(slices.Concat(one.Outputs...), one.Embedding...); !isFinite(floats.Sum(values)) {
			p.Outcome, p.Notices, overflowed = fixedpoint.Diverged, []string{"its values overflow"}, append(overflowed, i)
		}
		predictions[i] = p
	}
	err = scorer.Score(ctx, m.members(), scorer.Packer.All(), take)
	// A batch's sums spread one graph's infinity to the others, so each suspect runs again alone.
	for _, i := range slices.Clone(overflowed) {
		if err == nil {
			err = scorer.Score(ctx, m.members(), []int{i}, take)
		}
	}
	if err != nil {
		return nil, err
	}
	return predictions, nil
}

// answer interprets the members' outputs for a conforming graph.
func (m *Model) answer(g *data.Graph, scored train.Scored) task.Answer {
	a := m.task.Answer(scored.Outputs...)
	mayWiden := m.Task == data.Regression && m.learnt.Ranges != nil
	if mayWiden && (m.spec().IsOutOfRange(g) || len(m.novelties(g)) > 0) {
		return m.task.Widened(a)
	}
	return a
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
