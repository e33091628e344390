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

// Options are those of kernel.Options that shape the product graph.
type Options struct {
	// LabelsG and LabelsH are equally many columns of vertex labels, which must match along a walk.
	LabelsG, LabelsH        [][]int
	Probabilistic           bool
	Similarity, Start, Stop *mat.Dense
}

// Pair is two graphs of n and c vertices with the similarity s, the start p and the stop q written
// out. Vertex v of G and vertex i of H are at position v·c + i.
type Pair struct {
	G, H    Graph
	S, P, Q []float64
}

// NewPair writes out s, p and q. They are zero where two vertices' labels differ.
func NewPair(g, h Graph, o Options) (Pair, error) {
	n, c := g.Order(), h.Order()
	var vectors [3][]float64
	for k, m := range []*mat.Dense{o.Similarity, o.Start, cmp.Or(o.Stop, o.Start)} {
		name := [...]string{"Similarity", "Start", "Stop"}[k]
		vector, err := flatten(name, m, n, c)
		if err != nil {
			return Pair{}, err
		}
		for column := range o.LabelsG {
			for at := range vector {
				if o.LabelsG[column][at/c] != o.LabelsH[column][at%c] {
					vector[at] = 0
				}
			}
		}
		if sum := floats.Sum(vector); o.Probabilistic && k > 0 && sum > 0 {
			floats.Scale(1/sum, vector)
		}
		vectors[k] = vector
	}
	return Pair{g, h, vectors[0], vectors[1], vectors[2]}, nil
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
		term, next := slices.Clone(p.P), make([]float64, len(p.P))
		for l := range longest + 1 {
			if !yield(l, term) {
				return
			}
			w.MulVec(next, term)
			term, next = next, term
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
