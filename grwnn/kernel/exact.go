package kernel

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
)

// Options choose a variant of the kernel of a graph of n vertices and one of c vertices.
type Options struct {
	// Lambda is the decay λ. It must be positive wherever a sum is asked for.
	Lambda float64
	// Labelled counts only the walks whose vertex labels match throughout, those of length 0 too.
	Labelled bool
	// Probabilistic scales Start and Stop to sum to 1.
	Probabilistic bool
	// Similarity, Start and Stop are s, p and q, each n×c and non-negative. Nil means all ones,
	// except that a nil Stop means the same as Start.
	Similarity, Start, Stop *mat.Dense
}

// DivergenceError reports a λ at which the series has no sum.
type DivergenceError struct {
	// The sum exists for every λ below Limit.
	Lambda, Limit float64
}

// Error names both numbers.
func (e *DivergenceError) Error() string {
	return fmt.Sprintf("the series diverges at λ = %.6g: λ must be below %.6g, one over the spectral radius of the product graph", e.Lambda, e.Limit)
}

// checkLambda returns an error unless the series of a matrix with this spectral radius converges.
func checkLambda(lambda, radius float64) error {
	switch {
	case !(lambda > 0 && lambda <= 1e100):
		return fmt.Errorf("λ is %v, but must be positive and finite", lambda)
	case lambda*radius >= 1-1e-9: // the radius is known to about ten digits
		return &DivergenceError{lambda, 1 / radius}
	}
	return nil
}

// pair is two graphs with s, p and q written out. Vertices v and i are at position v·c + i.
type pair struct {
	g, h    *data.Graph
	s, p, q []float64
}

// productOf returns the pair and its product graph.
func productOf(g, h *data.Graph, o Options) (pair, *data.Graph, error) {
	p, err := newPair(g, h, o)
	if err != nil {
		return pair{}, nil, err
	}
	w, err := p.product()
	return p, w, err
}

func newPair(g, h *data.Graph, o Options) (pair, error) {
	n, c := g.Order(), h.Order()
	if o.Labelled && (len(g.Labels) == 0 || len(g.Labels) != len(h.Labels)) {
		return pair{}, errors.New("the labelled kernel needs vertex labels, in the same columns, on both graphs")
	}
	var vectors [3][]float64
	for k, m := range []*mat.Dense{o.Similarity, o.Start, cmp.Or(o.Stop, o.Start)} {
		vector, name := slices.Repeat([]float64{1}, n*c), [...]string{"Similarity", "Start", "Stop"}[k]
		if m != nil {
			if rows, columns := m.Dims(); rows != n || columns != c {
				return pair{}, fmt.Errorf("%s is %d×%d, but the graphs have %d and %d vertices", name, rows, columns, n, c)
			}
			mat.NewDense(n, c, vector).Copy(m)
			if slices.ContainsFunc(vector, func(x float64) bool { return !(x >= 0 && x <= 1e100) }) {
				return pair{}, fmt.Errorf("%s must be finite and not negative", name)
			}
		}
		for column := 0; o.Labelled && column < len(g.Labels); column++ {
			for at := range vector {
				if g.Labels[column][at/c] != h.Labels[column][at%c] {
					vector[at] = 0
				}
			}
		}
		if sum := floats.Sum(vector); o.Probabilistic && k > 0 && sum > 0 {
			floats.Scale(1/sum, vector)
		}
		vectors[k] = vector
	}
	return pair{g, h, vectors[0], vectors[1], vectors[2]}, nil
}

func (p pair) product() (*data.Graph, error) {
	c, directed := p.h.Order(), p.g.Directed() || p.h.Directed()
	var edges []data.Edge
	for from, s := range p.s {
		if s == 0 {
			continue
		}
		for u, a := range p.g.Neighbours(from / c) {
			for j, h := range p.h.Neighbours(from % c) {
				to := u*c + j
				if weight := s * p.s[to] * a * h; weight > 0 && (directed || from <= to) {
					edges = append(edges, data.Edge{From: from, To: to, Weight: weight})
				}
			}
		}
	}
	if directed {
		return data.NewDirectedGraph(len(p.s), edges)
	}
	return data.NewGraph(len(p.s), edges)
}

// Product returns the direct product graph, whose adjacency matrix is W. Vertex v of g and vertex i
// of h make its vertex v·c + i, where c is the order of h.
func Product(g, h *data.Graph, o Options) (*data.Graph, error) {
	_, w, err := productOf(g, h, o)
	return w, err
}

// Walks returns qᵀWˡp for l = 0 to longest: the number of common walks of each length, without λ.
func Walks(g, h *data.Graph, longest int, o Options) ([]float64, error) {
	p, w, err := productOf(g, h, o)
	if err != nil {
		return nil, err
	}
	var counts []float64
	term, next := p.p, make([]float64, len(p.p))
	for range longest + 1 {
		counts = append(counts, floats.Dot(p.q, term))
		w.MulVec(next, term)
		term, next = next, term
	}
	return counts, nil
}

// Solution is the kernel of two graphs, with its derivatives.
type Solution struct {
	Value float64
	// Z is z = (I − λW)⁻¹p as an n×c matrix.
	Z *mat.Dense
	// Radius is the spectral radius of λW.
	Radius float64
	// ByLambda, BySimilarity (n×c) and ByHidden (c×c) are the derivatives of Value by λ, by s, and by
	// each entry of the second graph's adjacency matrix. An undirected edge is two such entries.
	ByLambda               float64
	BySimilarity, ByHidden *mat.Dense
}

// maxExact bounds n·c in Exact, whose matrix then takes 800 MB.
const maxExact = 10_000

// Exact computes the kernel from its definition: it forms W and solves (I − λW)z = p directly, in
// time (n·c)³. If the series has no sum, the error is a *DivergenceError.
func Exact(g, h *data.Graph, o Options) (*Solution, error) {
	n, c := g.Order(), h.Order()
	if n*c > maxExact {
		return nil, fmt.Errorf("the product graph has %d vertices, and Exact takes at most %d: use Matrix or Layer", n*c, maxExact)
	}
	p, w, err := productOf(g, h, o)
	if err != nil {
		return nil, err
	}
	radius := w.SpectralRadius()
	if err := checkLambda(o.Lambda, radius); err != nil {
		return nil, err
	}

	system := w.Adjacency()
	system.Scale(-o.Lambda, system)
	for i := range n * c {
		system.Set(i, i, 1+system.At(i, i))
	}
	var lu mat.LU
	lu.Factorize(system)
	z, x := mat.NewVecDense(n*c, nil), mat.NewVecDense(n*c, nil)
	if err := errors.Join(lu.SolveVecTo(z, false, mat.NewVecDense(n*c, p.p)), lu.SolveVecTo(x, true, mat.NewVecDense(n*c, p.q))); err != nil {
		return nil, err
	}
	solution := &Solution{Value: floats.Dot(p.q, z.RawVector().Data), Z: mat.NewDense(n, c, z.RawVector().Data), Radius: o.Lambda * radius}
	p.differentiate(solution, o.Lambda, x.RawVector().Data, z.RawVector().Data)
	return solution, nil
}

// differentiate adds up dk = xᵀ d(λW) z over the entries of W.
func (p pair) differentiate(into *Solution, lambda float64, x, z []float64) {
	c, hidden := p.h.Order(), p.h.Adjacency()
	byS, byH := make([]float64, len(z)), make([]float64, c*c)
	for from := range z {
		for u, a := range p.g.Neighbours(from / c) {
			for j := range c {
				to, h := u*c+j, hidden.At(from%c, j)
				common := x[from] * a * z[to]
				into.ByLambda += common * p.s[from] * p.s[to] * h
				byH[from%c*c+j] += common * lambda * p.s[from] * p.s[to]
				byS[from] += common * lambda * p.s[to] * h
				byS[to] += common * lambda * p.s[from] * h
			}
		}
	}
	into.BySimilarity, into.ByHidden = mat.NewDense(p.g.Order(), c, byS), mat.NewDense(c, c, byH)
}
