package engine

import (
	"iter"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/internal/graphalg"
)

// Graph is a small undirected graph, as the page draws it. It is an exact.Graph.
type Graph struct {
	// Weights is the symmetric adjacency matrix, with entries from 0 to 1.
	Weights [][]float64 `json:"weights"`
	// Colours has a label for each vertex. A plain vertex has 0.
	Colours []int `json:"colours"`
}

func zeros(n int) [][]float64 {
	rows := make([][]float64, n)
	for v := range rows {
		rows[v] = make([]float64, n)
	}
	return rows
}

// Order returns the number of vertices.
func (g Graph) Order() int { return len(g.Weights) }

// Neighbours yields the ends and weights of the edges at v.
func (g Graph) Neighbours(v int) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		for u, weight := range g.Weights[v] {
			if weight > 0 && !yield(u, weight) {
				return
			}
		}
	}
}

// Adjacency returns a copy of the weights.
func (g Graph) Adjacency() *mat.Dense {
	a := mat.NewDense(g.Order(), g.Order(), nil)
	for v, row := range g.Weights {
		a.SetRow(v, row)
	}
	return a
}

// MulVec sets dst to the adjacency matrix times x.
func (g Graph) MulVec(dst, x []float64) {
	for v, row := range g.Weights {
		dst[v] = floats.Dot(row, x)
	}
}

// largestDegree returns Δ, the largest sum of the weights at one vertex.
func (g Graph) largestDegree() (largest float64) {
	for _, row := range g.Weights {
		largest = max(largest, floats.Sum(row))
	}
	return largest
}

// pieces counts the connected components.
func (g Graph) pieces() (count int) {
	for range graphalg.Components(graphalg.EitherWay(g)) {
		count++
	}
	return count
}
