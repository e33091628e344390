package grwnn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/support/exceptions"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train"
)

// A saved model has the weights of a registered architecture, but not its code. So it keeps its outputs
// for a few made-up graphs. A program that gives other outputs has other code, while one that only
// builds the same function in another way, as a new release of a library may, does not.

// probeTolerance leaves room for another backend's rounding, and for a solve that ends an iteration later.
const probeTolerance = 5e-3

// probeGraphs are part of the file format. Each is a path with chords that close rings of several sizes.
func probeGraphs(e data.Encoding) (graphs []*data.Graph) {
	for _, shape := range []struct {
		vertices int
		chords   [][2]int
	}{{4, nil}, {7, [][2]int{{0, 5}}}, {9, [][2]int{{0, 2}, {3, 7}}}, {13, [][2]int{{0, 3}, {1, 6}, {6, 11}}}} {
		var edges []data.Edge
		for v := 1; v < shape.vertices; v++ {
			edges = append(edges, data.Edge{From: v - 1, To: v})
		}
		for _, chord := range shape.chords {
			edges = append(edges, data.Edge{From: chord[1], To: chord[0]})
		}
		graphs = append(graphs, probeGraph(e, shape.vertices, edges))
	}
	return graphs
}

// probeGraph gives a graph all that the encoding has, in varied values.
func probeGraph(e data.Encoding, vertices int, edges []data.Edge) *data.Graph {
	for i := 0; e.Weighted && i < len(edges); i++ {
		edges[i].Weight = 1 / float64(1+i%3)
	}
	newGraph := data.NewGraph
	if e.Directed {
		newGraph = data.NewDirectedGraph
	}
	g, _ := newGraph(vertices, edges) // they are valid
	labels := func(columns [][]int, count int) (varied [][]int) {
		for column, values := range columns {
			own := make([]int, count)
			for i := 0; i < count && len(values) > 0; i++ {
				own[i] = values[(i*i/3+column)%len(values)]
			}
			varied = append(varied, own)
		}
		return varied
	}
	g.Columns, g.Labels, g.EdgeLabels = e.Columns, labels(e.Labels, vertices), labels(e.EdgeLabels, len(edges))
	if e.Attributes > 0 {
		g.Attributes = mat.NewDense(vertices, e.Attributes, nil)
		g.Attributes.Apply(func(v, column int, _ float64) float64 { return float64(1+(v+3*column)%5) / 5 }, g.Attributes)
	}
	return g
}

// probe returns the first member's outputs for each probe graph, or none where its series does not converge.
func (m *Model) probe(ctx context.Context) (outputs [][]float64, err error) {
	graphs := probeGraphs(m.Encoding)
	outputs = make([][]float64, len(graphs))
	panicked := exceptions.Try(func() { // a user's code may count on what only her own graphs have
		var scorer train.Scorer
		scorer, _, err = m.scorer(ctx, graphs, false, forTraining(nil))
		if err != nil {
			return
		}
		err = scorer.Score(ctx, m.members()[:1], scorer.Packer.All(), func(i int, scored train.Scored) {
			if slices.Max(scored.Outcomes) == fixedpoint.Converged && isFinite(floats.Sum(scored.Outputs[0])) {
				outputs[i] = scored.Outputs[0]
			}
		})
	})
	if panicked != nil {
		return nil, fmt.Errorf("%v", panicked)
	}
	return outputs, err
}

// keepProbes follows the training. An architecture that cannot take the probe graphs keeps none.
func (m *Model) keepProbes(ctx context.Context) error {
	if !m.Settings.Family().Registered {
		return nil
	}
	outputs, err := m.probe(ctx)
	if err == nil && len(slices.Concat(outputs...)) > 0 {
		m.learnt.Probes = outputs
	}
	return ctx.Err()
}

// checkCode returns an error if a registered architecture no longer computes what was trained.
// Of a model with no probes it can tell only that the program differs, which is a notice, and only if the same
// series of GoMLX built both programs.
func (m *Model) checkCode(ctx context.Context) (notices []string, err error) {
	if !m.Settings.Family().Registered {
		return nil, nil
	}
	now := *m
	now.learnt.Fingerprint, err = m.spec().Fingerprint(ctx)
	changed := fmt.Sprintf("the code of the model %s has changed since it was trained", m.Settings.Model)
	switch {
	case err != nil:
		return nil, err
	case m.learnt.Probes == nil && model.ProgramsDiffer(m.learnt.Fingerprint, now.learnt.Fingerprint):
		return []string{changed}, nil
	case m.learnt.Probes == nil:
		return nil, nil
	}
	outputs, err := now.probe(ctx)
	if err != nil {
		return nil, err
	}
	near := func(a, b float64) bool { return math.Abs(a-b) <= probeTolerance*max(1, math.Abs(a)) }
	agree := func(then, now []float64) bool { return len(then) == 0 || slices.EqualFunc(then, now, near) }
	if !slices.EqualFunc(m.learnt.Probes, outputs, agree) {
		return nil, fmt.Errorf("%s, and gives other answers: train it again, or go back to the earlier code", changed)
	}
	return nil, nil
}
