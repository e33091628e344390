package exact

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Diverges reports whether the series of λW has no sum, given the spectral radius of W.
func Diverges(lambda, radius float64) bool {
	return lambda*radius >= 1-1e-9 // the radius is known to about ten digits
}

// Solution solves the two linear systems of a pair.
type Solution struct {
	// Z is z = (I − λW)⁻¹p, with a value for each vertex of the product graph.
	Z []float64

	pair    Pair
	lambda  float64
	adjoint []float64 // x = (I − λW)⁻ᵀq
}

// Solve solves (I − λW)z = p directly. That gives the sum of the series only if the series has one,
// which the caller must ask of [Diverges].
func (p Pair) Solve(w Graph, lambda float64) (*Solution, error) {
	size := len(p.P)
	system := w.Adjacency()
	system.Scale(-lambda, system)
	for i := range size {
		system.Set(i, i, 1+system.At(i, i))
	}
	var lu mat.LU
	lu.Factorize(system)

	z, x := make([]float64, size), make([]float64, size)
	forward := lu.SolveVecTo(mat.NewVecDense(size, z), false, mat.NewVecDense(size, p.P))
	backward := lu.SolveVecTo(mat.NewVecDense(size, x), true, mat.NewVecDense(size, p.Q)) // (I − λW)ᵀx = q
	if err := errors.Join(forward, backward); err != nil {
		return nil, err
	}
	return &Solution{Z: z, pair: p, lambda: lambda, adjoint: x}, nil
}

// Value returns the kernel k = qᵀz.
func (s *Solution) Value() float64 { return floats.Dot(s.pair.Q, s.Z) }

// Derivatives returns those of the kernel by λ, by s (n×c) and by each entry of H (c×c). It adds up
// dk = xᵀ d(λW) z over the entries of W.
func (s *Solution) Derivatives() (byLambda float64, bySimilarity, byHidden *mat.Dense) {
	p, lambda, x, z := s.pair, s.lambda, s.adjoint, s.Z
	c, hidden := p.H.Order(), p.H.Adjacency()
	byS, byH := make([]float64, len(z)), make([]float64, c*c)
	for from := range z {
		for u, a := range p.G.Neighbours(from / c) {
			for j := range c {
				to, h := u*c+j, hidden.At(from%c, j)
				common := x[from] * a * z[to]
				byLambda += common * p.S[from] * p.S[to] * h
				byH[from%c*c+j] += common * lambda * p.S[from] * p.S[to]
				byS[from] += common * lambda * p.S[to] * h
				byS[to] += common * lambda * p.S[from] * h
			}
		}
	}
	return byLambda, mat.NewDense(p.G.Order(), c, byS), mat.NewDense(c, c, byH)
}
