package grwnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Explanation divides a prediction among a graph's vertices.
type Explanation struct {
	// Class is the predicted position among the target's ClassNames. A graph with no answer has −1, NaN and no Vertices.
	Class int
	// Margin is that class's logit less the mean of the others. With two classes it is the log-odds,
	// as calibrated. For regression it is the predicted value.
	Margin float64
	// Base is the part of Margin that comes from the model's biases, and Vertices holds the part of
	// the walks that stop at each vertex. Together they add up to Margin.
	Base     float64
	Vertices []float64
	Outcome  fixedpoint.Outcome
}

// Explain returns each graph's prediction with the contribution of each vertex.
//
// The contributions are exact for the model's head as it acts on that graph, with the norm's divisor
// and the active hidden units held fixed. They do not promise what deleting a vertex would do.
// Under the presets "stacked" and "far" a vertex is credited with its own new features, which describe its surroundings too.
// An ensemble's are the mean of its members'. Of several targets, it explains the first.
func (m *Model) Explain(ctx context.Context, graphs ...*data.Graph) ([]Explanation, error) {
	return m.ExplainTarget(ctx, 0, graphs...)
}

// ExplainTarget is Explain for the target at a position in the model's Targets.
func (m *Model) ExplainTarget(ctx context.Context, target int, graphs ...*data.Graph) ([]Explanation, error) {
	switch {
	case target < 0 || target >= len(m.Targets):
		return nil, fmt.Errorf("there is no target %d: the model has targets 0 to %d", target, len(m.Targets)-1)
	case len(graphs) == 0:
		return nil, nil
	case m.Task == data.Naming:
		return nil, errors.New("only classes and values are explained, not names")
	}
	scorer, whole, err := m.geometric(ctx, graphs)
	if err != nil {
		return nil, err
	}
	predictions, err := m.Predict(ctx, graphs...)
	if err != nil {
		return nil, err
	}
	all, byClass := make([]Explanation, len(graphs)), map[int][]int{}
	for i, p := range predictions {
		if p.NoAnswer {
			all[i] = Explanation{Class: -1, Margin: math.NaN(), Base: math.NaN(), Outcome: p.Outcome}
			continue
		}
		class := p.Answers[target].Class
		_, offset := m.margin(target, class)
		all[i] = Explanation{Class: class, Margin: offset, Base: offset, Vertices: make([]float64, graphs[i].Order())}
		byClass[class] = append(byClass[class], i)
	}
	narrow := whole.WithOneOutput() // which is the margin
	scorer.Model = narrow
	for class, picked := range byClass {
		factors, _ := m.margin(target, class)
		floats.Scale(1/float64(len(m.members())), factors)
		for _, weights := range m.members() {
			folded, err := step.Join(narrow, foldOutputs(weights.Named(whole), factors))
			if err != nil {
				return nil, err
			}
			if err := addContributions(ctx, &scorer, narrow, folded, picked, all); err != nil {
				return nil, err
			}
		}
	}
	return all, nil
}

// margin writes an Explanation's Margin as a factor for each of the network's outputs, and an offset.
func (m *Model) margin(target, class int) (factors []float64, offset float64) {
	head, t := m.task.Head(), m.task.Each()[target]
	factors = make([]float64, head.Outputs())
	own := factors[target*head.Choices:]
	if t.Kind == data.Regression {
		own[0] = t.Scale
		return factors, t.Mean
	}
	for other := range t.Names {
		sign := -1 / float64(len(t.Names)-1)
		if other == class {
			sign = 1
		}
		own[other] = sign / cmp.Or(t.Calibration.Temperature, 1)
		if t.Calibration.Temperature > 0 {
			offset += sign * t.Offset(other)
		}
	}
	return factors, offset
}

// foldOutputs replaces the last layer by one whose only output is the sum of the outputs times the factors.
func foldOutputs(named map[string][]float32, factors []float64) map[string][]float32 {
	for _, name := range []string{"output.weight", "output.bias"} {
		var folded []float32
		for row := range slices.Chunk(named[name], len(factors)) {
			sum := 0.0
			for output, weight := range row {
				sum += factors[output] * float64(weight)
			}
			folded = append(folded, float32(sum))
		}
		named[name] = folded
	}
	return named
}

// addContributions adds those of a network with one output to the explanations of the picked graphs.
func addContributions(ctx context.Context, scorer *train.Scorer, narrow walk.Geometric, weights step.Weights, picked []int, all []Explanation) error {
	series := len(narrow.Sizes())
	return scorer.Look(ctx, walk.Contributions{Geometric: narrow}, weights, picked, func(picked []int, out [][]float64) {
		margins, bases, parts, outcomes := out[0], out[1], out[2], out[3]
		for slot, i := range picked {
			e := &all[i]
			e.Margin += margins[slot]
			e.Base += bases[slot]
			floats.Add(e.Vertices, parts[:len(e.Vertices)])
			parts = parts[len(e.Vertices):]
			worst := slices.Max(outcomes[slot*series:][:series])
			e.Outcome = max(e.Outcome, fixedpoint.Outcome(worst))
		}
	})
}
