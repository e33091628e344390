package model

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/graphalg"
)

const (
	// faintest is the least weight of a coarse edge. The reduction joins nearly all pairs.
	faintest = 0.1
	// maxCoarsened bounds the dense matrices of the reduction, to about 1 GB.
	maxCoarsened = 10_000
)

// Coarsen halves a graph as Shuman et al. (2016) do. It keeps the vertices on one side of the
// Laplacian's top eigenvector, and joins them by the Kron reduction, the Schur complement of the
// Laplacian. Each other vertex is pooled into a nearest kept one. Directions and loops are ignored.
func Coarsen(g *data.Graph) (batch.Coarsening, error) {
	if g.Order() > maxCoarsened {
		return batch.Coarsening{}, errors.New("ECC coarsens graphs of at most 10,000 vertices")
	}
	var edges []data.Edge
	for e := range g.Edges() {
		if e.From != e.To {
			edges = append(edges, data.Edge{From: e.From, To: e.To})
		}
	}
	g, err := data.NewGraph(g.Order(), edges)
	if err != nil {
		return batch.Coarsening{}, err
	}
	c := assign(g, topEigenvector(g))
	c.Edges, err = kronReduction(g, c.Kept)
	return c, err
}

// topEigenvector runs the power method on the Laplacian. The largest entry of the result is positive.
func topEigenvector(g *data.Graph) []float64 {
	x, around := make([]float64, g.Order()), make([]float64, g.Order())
	for v := range x {
		x[v] = math.Sin(float64((v + 1) * (v + 1)))
	}
	for range 500 {
		g.MulVec(around, x)
		for v := range x {
			x[v] = float64(g.Degree(v)+1)*x[v] - around[v] // the shift keeps a graph with no edges from vanishing
		}
		floats.Scale(1/floats.Norm(x, 2), x)
	}
	if -floats.Min(x) > floats.Max(x) {
		floats.Scale(-1, x)
	}
	return x
}

// assign keeps the positive vertices, and one of each component that has none.
func assign(g *data.Graph, side []float64) batch.Coarsening {
	c := batch.Coarsening{Parent: slices.Repeat([]int{-1}, g.Order())}
	search := graphalg.NewSearch(graphalg.EitherWay(g))
	keep := func(roots ...int32) {
		for _, v := range roots {
			c.Parent[v] = len(c.Kept)
			c.Kept = append(c.Kept, int(v))
		}
		search.Run(roots...)
		for _, v := range search.Order {
			c.Parent[v] = c.Parent[search.Parent[v]]
		}
	}
	var positive []int32
	for v, x := range side {
		if x > 0 {
			positive = append(positive, int32(v))
		}
	}
	keep(positive...)
	for v := range side {
		if c.Parent[v] < 0 {
			keep(int32(v))
		}
	}
	return c
}

// kronReduction returns the edges among the kept vertices, by their positions.
func kronReduction(g *data.Graph, kept []int) (edges []data.Edge, err error) {
	position, dropped := slices.Repeat([]int{-1}, g.Order()), 0
	for at, v := range kept {
		position[v] = at
	}
	for v := range position {
		if position[v] < 0 {
			position[v], dropped = len(kept)+dropped, dropped+1
		}
	}
	n, k := g.Order(), len(kept)
	laplacian := mat.NewDense(n, n, nil)
	for v := range n {
		laplacian.Set(position[v], position[v], float64(g.Degree(v)))
		for u := range g.Neighbours(v) {
			laplacian.Set(position[v], position[u], -1)
		}
	}
	reduced := mat.DenseCopyOf(laplacian.Slice(0, k, 0, k))
	if dropped > 0 {
		var solved, through mat.Dense
		if err := solved.Solve(laplacian.Slice(k, n, k, n), laplacian.Slice(k, n, 0, k)); err != nil {
			return nil, err
		}
		through.Mul(laplacian.Slice(0, k, k, n), &solved)
		reduced.Sub(reduced, &through)
	}
	for from := range k {
		for to := range k {
			if weight := -reduced.At(from, to); weight > faintest+1e-9 {
				edges = append(edges, data.Edge{From: from, To: to, Weight: weight})
			}
		}
	}
	return edges, nil
}
