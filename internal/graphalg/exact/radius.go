package exact

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// LanczosRadius returns the spectral radius, to about ten digits, of the symmetric and non-negative
// n×n matrix that mulVec multiplies by. It runs the Lanczos iteration from the all-ones vector, which
// cannot be orthogonal to the leading eigenvector of such a matrix.
func LanczosRadius(n int, mulVec func(dst, x []float64)) float64 {
	previous, current, next := make([]float64, n), slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n), make([]float64, n)
	var diagonal, beside []float64
	radius, beta := 0.0, 0.0
	for check := 16; ; {
		mulVec(next, current)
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
