package exact

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// UndirectedRadius returns the spectral radius of an undirected graph, to about ten digits. It runs
// the Lanczos iteration from the all-ones vector, which cannot be orthogonal to the leading
// eigenvector of a non-negative matrix.
func UndirectedRadius(g Graph) float64 {
	n := g.Order()
	previous, current, next := make([]float64, n), slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n), make([]float64, n)
	var diagonal, beside []float64
	radius, beta := 0.0, 0.0
	for check := 16; ; {
		g.MulVec(next, current)
		alpha := floats.Dot(next, current)
		floats.AddScaled(next, -alpha, current)
		floats.AddScaled(next, -beta, previous)
		beta = floats.Norm(next, 2)
		diagonal, beside = append(diagonal, alpha), append(beside, beta)

		if exhausted := beta <= 1e-13*diagonal[0]; exhausted || len(diagonal) == check {
			values := slices.Clone(diagonal)
			gonum.Implementation{}.Dsterf(len(values), values, slices.Clone(beside))
			estimate := floats.Max(values)
			if exhausted || !(estimate-radius > 1e-11*estimate) || check >= 4096 {
				return estimate
			}
			radius, check = estimate, 2*check
		}
		floats.Scale(1/beta, next)
		previous, current, next = current, next, previous
	}
}
