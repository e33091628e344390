package grwnn

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/train"
)

// HiddenGraph is one of the graphs that a model has learnt.
type HiddenGraph struct {
	*data.Graph
	// Similarity has a row for each vertex of an input graph, and a column for each hidden vertex.
	Similarity *mat.Dense
}

// HiddenGraphs returns the model's hidden graphs, each with the similarity of its vertices to g's.
// A hidden vertex has no label of its own: what it is similar to is all that it means.
// An ensemble gives its members' one after another.
func (m *Model) HiddenGraphs(ctx context.Context, g *data.Graph) ([]HiddenGraph, error) {
	scorer, geometric, err := m.geometric(ctx, []*data.Graph{g})
	if err != nil {
		return nil, err
	}
	var all []HiddenGraph
	for _, weights := range m.members() {
		var adjacency, similarity []float64
		if err := scorer.Look(ctx, walk.Hidden{Geometric: geometric}, weights, []int{0}, func(_ []int, out [][]float64) {
			adjacency, similarity = out[0], out[1]
		}); err != nil {
			return nil, err
		}
		own, err := hiddenGraphs(geometric, g, adjacency, similarity)
		if err != nil {
			return nil, err
		}
		all = append(all, own...)
	}
	return all, nil
}

// hiddenGraphs reads the outputs of the view walk.Hidden.
func hiddenGraphs(geometric walk.Geometric, g *data.Graph, adjacency, similarity []float64) (_ []HiddenGraph, err error) {
	sizes := geometric.Sizes()
	c, all := sizes[0], make([]HiddenGraph, len(sizes))
	columns := mat.NewDense(g.Order(), len(all)*c, similarity[:g.Order()*len(all)*c])
	for k, size := range sizes {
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
func (m *Model) geometric(ctx context.Context, graphs []*data.Graph) (scorer train.Scorer, model walk.Geometric, err error) {
	if !m.Settings.Family().Geometric {
		return scorer, model, fmt.Errorf("this needs the model grwnn or grwnn-fixed, not %s", m.Settings.Model)
	}
	if graphs, err = m.Encoding.Conform(graphs); err == nil {
		scorer, _, err = m.scorer(ctx, graphs, true, forPredicting)
	}
	model, _ = scorer.Model.(walk.Geometric)
	return scorer, model, err
}
