// Package data holds graphs, datasets and folds, and reads them from files with [Open].
//
// The file formats are in data/internal/format, whose comment says how to add one.
// Package catalog finds the paper's datasets by name.
package data

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data/internal/sparse"
)

// Edge joins two vertices, which are numbered from 0.
type Edge struct {
	From, To int
	// Weight is the edge's entry in the adjacency matrix. Zero means 1.
	Weight float64
}

// Graph is a graph with non-negative edge weights. Its edges are fixed when it is made.
type Graph struct {
	// Name identifies the graph in results.
	Name string
	// Labels holds columns of vertex categories: Labels[column][vertex]. It may be empty.
	Labels [][]int
	// Attributes has a row of real numbers for each vertex. It may be nil.
	Attributes *mat.Dense
	// EdgeLabels holds columns of edge categories, with the edges in the order of [Graph.Edges].
	// Models such as gcn, gine and pna read them. By default GRWNN does not.
	EdgeLabels [][]int
	// Tokens lists the vertices of a syntax tree that carry a name or a literal, in the source's order.
	Tokens []int32
	// VertexNames and Columns say what a file calls the vertices and their features. Each may be nil.
	VertexNames []string
	Columns     *Columns

	matrix   sparse.Matrix
	molecule *moleculeSource // nil unless it was read from SMILES or SDF
}

// NewGraph returns an undirected graph. An edge may be listed in either direction or in both, and
// repeats count once. An edge from a vertex to itself is a diagonal entry.
func NewGraph(vertices int, edges []Edge) (*Graph, error) { return newGraph(vertices, edges, false) }

// NewDirectedGraph returns a directed graph. Repeated edges count once.
func NewDirectedGraph(vertices int, edges []Edge) (*Graph, error) {
	return newGraph(vertices, edges, true)
}

func newGraph(vertices int, edges []Edge, directed bool) (*Graph, error) {
	if vertices < 1 || vertices > sparse.MaxVertices {
		return nil, fmt.Errorf("a graph has from 1 to %d vertices, not %d", sparse.MaxVertices, vertices)
	}
	arcOf := func(from, to int) sparse.Arc { return sparse.NewArc(from, to).Key(directed) }
	arcs, weights := make([]sparse.Arc, 0, len(edges)), map[sparse.Arc]float64{}
	weighted := slices.ContainsFunc(edges, func(e Edge) bool { return cmp.Or(e.Weight, 1) != 1 })
	for _, e := range edges {
		if min(e.From, e.To) < 0 || max(e.From, e.To) >= vertices {
			return nil, fmt.Errorf("edge %d–%d leaves a graph whose vertices are 0 to %d", e.From, e.To, vertices-1)
		}
		if !(e.Weight >= 0) || math.IsInf(e.Weight, 1) {
			return nil, fmt.Errorf("edge %d–%d has weight %v: weights must be finite and not negative", e.From, e.To, e.Weight)
		}
		a := arcOf(e.From, e.To)
		arcs = append(arcs, a)
		if weighted {
			weight := cmp.Or(e.Weight, 1)
			if earlier, repeated := weights[a]; repeated && earlier != weight {
				return nil, fmt.Errorf("edge %d–%d has two weights, %v and %v", e.From, e.To, earlier, weight)
			}
			weights[a] = weight
		}
	}
	g := &Graph{matrix: sparse.FromArcs(vertices, arcs, directed)}
	if !weighted {
		return g, nil
	}
	g.matrix.Weights = make([]float64, 0, len(g.matrix.Columns))
	for v := range vertices {
		for _, u := range g.matrix.Row(v) {
			g.matrix.Weights = append(g.matrix.Weights, weights[arcOf(v, int(u))])
		}
	}
	return g, nil
}

// Order returns the number of vertices.
func (g *Graph) Order() int { return g.matrix.Order() }

// Directed reports whether edges have a direction.
func (g *Graph) Directed() bool { return g.matrix.Directed }

// Weighted reports whether any edge has a weight other than 1.
func (g *Graph) Weighted() bool { return g.matrix.Weights != nil }

// Degree returns the number of edges that leave v.
func (g *Graph) Degree(v int) int { return int(g.matrix.First[v+1] - g.matrix.First[v]) }

// Neighbours yields the ends and weights of the edges that leave v, in ascending order.
func (g *Graph) Neighbours(v int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for at := g.matrix.First[v]; at < g.matrix.First[v+1]; at++ {
			weight := 1.0
			if g.matrix.Weights != nil {
				weight = g.matrix.Weights[at]
			}
			if !yield(int(g.matrix.Columns[at]), weight) {
				return
			}
		}
	}
}

// Edges yields each edge once. In an undirected graph, From ≤ To.
func (g *Graph) Edges() iter.Seq[Edge] {
	return func(yield func(Edge) bool) {
		for v := range g.Order() {
			for u, weight := range g.Neighbours(v) {
				if (g.Directed() || v <= u) && !yield(Edge{v, u, weight}) {
					return
				}
			}
		}
	}
}

// Size returns the number of edges, with any self-loops.
func (g *Graph) Size() (edges int) {
	for range g.Edges() {
		edges++
	}
	return edges
}

// Adjacency returns the adjacency matrix, with the edges that leave v in row v.
func (g *Graph) Adjacency() *mat.Dense {
	a := mat.NewDense(g.Order(), g.Order(), nil)
	for v := range g.Order() {
		for u, weight := range g.Neighbours(v) {
			a.Set(v, u, weight)
		}
	}
	return a
}

// Reverse returns the graph with every edge turned round, and no edge labels. An undirected graph is its own reverse.
func (g *Graph) Reverse() *Graph {
	if !g.Directed() {
		return g
	}
	var edges []Edge
	for e := range g.Edges() {
		edges = append(edges, Edge{e.To, e.From, e.Weight})
	}
	reverse, _ := NewDirectedGraph(g.Order(), edges) // the edges of a graph are valid
	reverse.Name, reverse.Labels, reverse.Attributes = g.Name, g.Labels, g.Attributes
	reverse.Tokens, reverse.VertexNames, reverse.Columns = g.Tokens, g.VertexNames, g.Columns
	return reverse
}

// MulVec sets dst to A·x, where A is the adjacency matrix. The slices must not overlap.
func (g *Graph) MulVec(dst, x []float64) {
	for v := range g.Order() {
		sum := 0.0
		if row := g.matrix.Row(v); g.matrix.Weights == nil {
			for _, u := range row {
				sum += x[u]
			}
		} else {
			for i, u := range row {
				sum += g.matrix.Weights[int(g.matrix.First[v])+i] * x[u]
			}
		}
		dst[v] = sum
	}
}
