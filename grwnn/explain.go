package grwnn

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/train"
)

// Explanation divides a prediction among a graph's vertices.
type Explanation struct {
	// Class is the predicted position in the model's ClassNames.
	Class int
	// Margin is that class's logit less the mean of the others. With two classes it is the log-odds.
	// For regression it is the predicted value.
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
func (m *Model) Explain(ctx context.Context, graphs ...*data.Graph) ([]Explanation, error) {
	if len(graphs) == 0 {
		return nil, nil
	}
	if m.Task == data.Naming {
		return nil, errors.New("only classes and values are explained, not names")
	}
	scorer, geometric, err := m.geometric(ctx, graphs)
	if err != nil {
		return nil, err
	}
	all := make([]Explanation, len(graphs))
	err = scorer.Look(ctx, network.Contributions{GRWNN: geometric}, m.weights, scorer.Packer.All(), func(picked []int, out [][]float64) {
		parts := out[3]
		for slot, i := range picked {
			n, outcomes := graphs[i].Order(), out[4][slot*geometric.HiddenGraphs:][:geometric.HiddenGraphs]
			all[i] = Explanation{int(out[0][slot]), out[1][slot], out[2][slot], parts[:n:n], fixedpoint.Outcome(slices.Max(outcomes))}
			if parts = parts[n:]; m.Task == data.Regression {
				e := &all[i]
				e.Margin, e.Base = m.task.Mean+m.task.Scale*e.Margin, m.task.Mean+m.task.Scale*e.Base
				floats.Scale(m.task.Scale, e.Vertices)
			}
		}
	})
	return all, err
}

// HiddenGraph is one of the graphs that a model has learnt.
type HiddenGraph struct {
	*data.Graph
	// Similarity has a row for each vertex of an input graph, and a column for each hidden vertex.
	Similarity *mat.Dense
}

// HiddenGraphs returns the model's hidden graphs, each with the similarity of its vertices to g's.
// A hidden vertex has no label of its own: what it is similar to is all that it means.
func (m *Model) HiddenGraphs(ctx context.Context, g *data.Graph) ([]HiddenGraph, error) {
	scorer, geometric, err := m.geometric(ctx, []*data.Graph{g})
	if err != nil {
		return nil, err
	}
	var adjacency, similarity []float64
	if err := scorer.Look(ctx, network.Hidden{GRWNN: geometric}, m.weights, []int{0}, func(_ []int, out [][]float64) {
		adjacency, similarity = out[0], out[1]
	}); err != nil {
		return nil, err
	}
	c, all := geometric.MaxVertices, make([]HiddenGraph, geometric.HiddenGraphs)
	columns := mat.NewDense(g.Order(), len(all)*c, similarity[:g.Order()*len(all)*c])
	for k, size := range geometric.Sizes() {
		var edges []data.Edge
		for at, weight := range adjacency[k*c*c:][:c*c] {
			if weight > 0 {
				edges = append(edges, data.Edge{From: at / c, To: at % c, Weight: weight})
			}
		}
		if all[k].Graph, err = data.NewGraph(size, edges); err != nil {
			return nil, err
		}
		all[k].Similarity = mat.DenseCopyOf(columns.Slice(0, g.Order(), k*c, k*c+size))
	}
	return all, nil
}

// geometric returns a scorer in which each vertex has its own row.
func (m *Model) geometric(ctx context.Context, graphs []*data.Graph) (scorer train.Scorer, model network.GRWNN, err error) {
	if !m.Settings.family().Geometric {
		return scorer, model, fmt.Errorf("this needs the model grwnn or grwnn-fixed, not %s", m.Settings.Model)
	}
	if graphs, err = m.Encoding.Conform(graphs); err == nil {
		scorer, _, err = m.scorer(ctx, graphs, true)
	}
	model, _ = scorer.Model.(network.GRWNN)
	return scorer, model, err
}
