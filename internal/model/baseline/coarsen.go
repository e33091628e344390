package baseline

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/graphalg"
)

const (
	// faintest is the least weight of a coarse edge. The reduction joins nearly all pairs.
	faintest = 0.1
	// maxCoarsened bounds the dense matrices of the reduction, to about 1 GB.
	maxCoarsened = 10_000
)

// coarsen halves a graph as Shuman et al. (2016) do. It keeps the vertices on one side of the
// Laplacian's top eigenvector, and joins them by the Kron reduction, the Schur complement of the
// Laplacian. Each other vertex is pooled into a nearest kept one. Directions and loops are ignored.
func coarsen(g *data.Graph) (nn.Clustering, error) {
	if g.Order() > maxCoarsened {
		return nn.Clustering{}, errors.New("ECC coarsens graphs of at most 10,000 vertices")
	}
	var edges []data.Edge
	for e := range g.Edges() {
		if e.From != e.To {
			edges = append(edges, data.Edge{From: e.From, To: e.To})
		}
	}
	g, err := data.NewGraph(g.Order(), edges)
	if err != nil {
		return nn.Clustering{}, err
	}
	kept, parent := assign(g, topEigenvector(g))
	return kronReduction(g, kept, parent)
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

// assign keeps the positive vertices, and one of each component that has none. Every vertex has a parent,
// the position of a nearest kept one.
func assign(g *data.Graph, side []float64) (kept, parent []int) {
	parent = slices.Repeat([]int{-1}, g.Order())
	search := graphalg.NewSearch(graphalg.EitherWay(g))
	keep := func(roots ...int32) {
		for _, v := range roots {
			parent[v] = len(kept)
			kept = append(kept, int(v))
		}
		search.Run(roots...)
		for _, v := range search.Order {
			parent[v] = parent[search.Parent[v]]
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
		if parent[v] < 0 {
			keep(int32(v))
		}
	}
	return kept, parent
}

// kronReduction returns a cluster for each kept vertex, and the edges among them.
func kronReduction(g *data.Graph, kept, parent []int) (nn.Clustering, error) {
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
			return nn.Clustering{}, err
		}
		through.Mul(laplacian.Slice(0, k, k, n), &solved)
		reduced.Sub(reduced, &through)
	}
	c := nn.Clustering{Members: make([][]int32, k), Labels: make([]int, k)}
	for v, cluster := range parent {
		c.Members[cluster] = append(c.Members[cluster], int32(v))
	}
	for from := range k {
		for to := from + 1; to < k; to++ {
			if weight := -reduced.At(from, to); weight > faintest+1e-9 {
				c.Edges = append(c.Edges, [2]int32{int32(from), int32(to)})
				c.Weights = append(c.Weights, weight)
			}
		}
	}
	return c, nil
}
