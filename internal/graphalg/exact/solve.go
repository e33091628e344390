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

// Solution has the fields of kernel.Solution that the linear system gives.
type Solution struct {
	Value, ByLambda           float64
	Z, BySimilarity, ByHidden *mat.Dense
}

// Solve solves (I − λW)z = p directly, and returns k = qᵀz with its derivatives. That is the sum of
// the series only if the series has one, which the caller must ask of [Diverges].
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
	solution := &Solution{Value: floats.Dot(p.Q, z), Z: mat.NewDense(p.G.Order(), p.H.Order(), z)}
	p.differentiate(solution, lambda, x, z)
	return solution, nil
}

// differentiate adds up dk = xᵀ d(λW) z over the entries of W.
func (p Pair) differentiate(into *Solution, lambda float64, x, z []float64) {
	c, hidden := p.H.Order(), p.H.Adjacency()
	byS, byH := make([]float64, len(z)), make([]float64, c*c)
	for from := range z {
		for u, a := range p.G.Neighbours(from / c) {
			for j := range c {
				to, h := u*c+j, hidden.At(from%c, j)
				common := x[from] * a * z[to]
				into.ByLambda += common * p.S[from] * p.S[to] * h
				byH[from%c*c+j] += common * lambda * p.S[from] * p.S[to]
				byS[from] += common * lambda * p.S[to] * h
				byS[to] += common * lambda * p.S[from] * h
			}
		}
	}
	into.BySimilarity, into.ByHidden = mat.NewDense(p.G.Order(), c, byS), mat.NewDense(c, c, byH)
}
