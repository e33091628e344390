// Package exact computes the random walk kernel of two graphs from its definition, in float64.
//
// Package kernel is its public face. It imports nothing but gonum, so that the playground can run the
// same code in a browser, as WebAssembly.
package exact

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Graph is what this package reads of a graph. The methods are those of data.Graph.
type Graph interface {
	Order() int
	Neighbours(v int) iter.Seq2[int, float64]
	Adjacency() *mat.Dense
	MulVec(dst, x []float64)
}

// Pair is two graphs of n and c vertices with the similarity s, the start p and the stop q written
// out. Vertex v of G and vertex i of H are at position v·c + i.
type Pair struct {
	G, H    Graph
	S, P, Q []float64
}

// NewPair writes out s, p and q from n×c matrices. Nil means all ones.
func NewPair(g, h Graph, similarity, start, stop *mat.Dense) (Pair, error) {
	n, c := g.Order(), h.Order()
	s, errS := flatten("Similarity", similarity, n, c)
	p, errP := flatten("Start", start, n, c)
	q, errQ := flatten("Stop", stop, n, c)
	return Pair{g, h, s, p, q}, cmp.Or(errS, errP, errQ)
}

// MatchLabels sets s, p and q to zero where the labels of two vertices differ.
func (p Pair) MatchLabels(ofG, ofH []int) {
	c := len(ofH)
	for at := range p.S {
		if ofG[at/c] != ofH[at%c] {
			p.S[at], p.P[at], p.Q[at] = 0, 0, 0
		}
	}
}

// MakeProbabilistic scales p and q to sum to 1, unless they are zero.
func (p Pair) MakeProbabilistic() {
	for _, vector := range [][]float64{p.P, p.Q} {
		if sum := floats.Sum(vector); sum > 0 {
			floats.Scale(1/sum, vector)
		}
	}
}

// flatten reads an n×c matrix row by row. A nil matrix is all ones.
func flatten(name string, m *mat.Dense, n, c int) ([]float64, error) {
	vector := slices.Repeat([]float64{1}, n*c)
	if m == nil {
		return vector, nil
	}
	if rows, columns := m.Dims(); rows != n || columns != c {
		return nil, fmt.Errorf("%s is %d×%d, but the graphs have %d and %d vertices", name, rows, columns, n, c)
	}
	mat.NewDense(n, c, vector).Copy(m)
	if slices.ContainsFunc(vector, func(x float64) bool { return !(x >= 0 && x <= 1e100) }) {
		return nil, fmt.Errorf("%s must be finite and not negative", name)
	}
	return vector, nil
}

// EachEntry visits the entries of W = (ssᵀ) ⊙ (A ⊗ H) that are not zero. W is the adjacency matrix of
// the product graph, which the other methods take as w.
func (p Pair) EachEntry(visit func(from, to int, weight float64)) {
	c := p.H.Order()
	for from, s := range p.S {
		if s == 0 {
			continue
		}
		for u, a := range p.G.Neighbours(from / c) {
			for j, h := range p.H.Neighbours(from % c) {
				to := u*c + j
				if weight := s * p.S[to] * a * h; weight > 0 {
					visit(from, to, weight)
				}
			}
		}
	}
}

// Terms yields l and Wˡp for l = 0 to longest: the walks of length l from each vertex of the product
// graph. Each vector is valid until the next one.
func (p Pair) Terms(w Graph, longest int) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		series := NewSeries(1, w.MulVec, slices.Clone(p.P))
		for l := range longest + 1 {
			if !yield(l, series.Term) {
				return
			}
			series.Advance()
		}
	}
}

// Walks returns qᵀWˡp for l = 0 to longest.
func (p Pair) Walks(w Graph, longest int) (counts []float64) {
	for _, term := range p.Terms(w, longest) {
		counts = append(counts, floats.Dot(p.Q, term))
	}
	return counts
}
