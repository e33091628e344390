package testenv

import (
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/xslices"

	"github.com/grwnn/grwnn/data"
)

// Compute builds and runs a computation on float64 inputs converted to dtype, and returns each
// output's values in order.
func Compute(t testing.TB, b compute.Backend, dtype dtypes.DType, build func(in []*graph.Node) []*graph.Node, inputs ...any) [][]float64 {
	t.Helper()
	convert := func(nodes []*graph.Node, to dtypes.DType) []*graph.Node {
		return xslices.Map(nodes, func(n *graph.Node) *graph.Node { return graph.ConvertDType(n, to) })
	}
	exec := graph.MustNewExec(b, func(in []*graph.Node) []*graph.Node { return convert(build(convert(in, dtype)), dtypes.Float64) })
	values := xslices.Map(Must(exec.Call(inputs...))(t), tensors.MustCopyFlatData[float64])
	exec.Finalize() // not deferred: after a failed compilation it would wait for ever
	return values
}

// Spokes returns the edges between a hub and 80 leaves, of two weights and two directions.
func Spokes() (spokes []data.Edge) {
	for v := 1; v <= 80; v++ {
		spoke := data.Edge{To: v, Weight: []float64{0.5, 1}[v/2%2]}
		if v > 50 {
			spoke.From, spoke.To = v, 0
		}
		spokes = append(spokes, spoke)
	}
	return spokes
}

// RandomGraph has each possible edge with the given probability.
func RandomGraph(random *rand.Rand, vertices int, density float64, directed, weighted bool) *data.Graph {
	var edges []data.Edge
	for v := range vertices {
		for u := range vertices {
			if (v < u || directed && v != u) && random.Float64() < density {
				edges = append(edges, data.Edge{From: v, To: u})
				if weighted {
					edges[len(edges)-1].Weight = 0.1 + 0.9*random.Float64()
				}
			}
		}
	}
	build := data.NewGraph
	if directed {
		build = data.NewDirectedGraph
	}
	g, _ := build(vertices, edges) // the edges are valid
	return g
}

// Complete returns the complete graph on so many vertices, beside further isolated ones.
func Complete(vertices, isolated int) *data.Graph {
	var edges []data.Edge
	for v := range vertices {
		for u := range v {
			edges = append(edges, data.Edge{From: v, To: u})
		}
	}
	g, _ := data.NewGraph(vertices+isolated, edges) // the edges are valid
	return g
}
