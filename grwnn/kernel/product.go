package kernel

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg/exact"
)

const (
	// maxPairs bounds the vertices of a labelled product, for each of which a series holds two numbers.
	maxPairs = 1 << 27
	// maxFormedEdges bounds a directed product whose spectral radius is needed, since that is formed.
	maxFormedEdges = 1 << 23
)

// product is the product graph of two coloured graphs. Its vertices are the pairs of vertices with equal
// colours. Its edges are never listed, since two graphs of 5,000 edges can have 50 million.
type product struct {
	g, h coloured
	// partners[v] lists the vertices of h that pair with vertex v of g. The pairs are numbered from first[v] on.
	partners [][]int
	first    []int
	pairs    int
	// s holds each pair's similarity, or is nil if all are 1.
	s []float64

	row, scaled []float64 // scratch space, with a value for each vertex of h and for each pair
}

func newProduct(g, h coloured) (*product, error) {
	p := &product{g: g, h: h, partners: make([][]int, g.Order()), first: make([]int, g.Order()), row: make([]float64, h.Order())}
	for v, own := range g.colours {
		p.partners[v], p.first[v] = h.members[own], p.pairs
		p.pairs += len(p.partners[v])
	}
	if p.pairs > maxPairs {
		return nil, fmt.Errorf("graphs %q and %q have %d pairs of vertices with equal labels, and the limit is %d", g.Name, h.Name, p.pairs, maxPairs)
	}
	for v := 0; g.attributed && v < g.Order(); v++ {
		for _, i := range p.partners[v] {
			p.s = append(p.s, gaussian(g.Graph, h.Graph, v, i))
		}
	}
	p.scaled = make([]float64, len(p.s))
	return p, nil
}

// mulVec sets dst to W·x, which is s ⊙ (A ⊗ H)(s ⊙ x).
func (p *product) mulVec(dst, x []float64) {
	if p.s == nil {
		p.step(dst, x)
		return
	}
	p.step(dst, floats.MulTo(p.scaled, p.s, x))
	floats.Mul(dst, p.s)
}

// step sets dst to (A ⊗ H)·x. As a matrix with a row for each vertex of g, that is A·X·Hᵀ at the pairs of equal
// colours. So it forms each row of A·X, and then multiplies that by H.
func (p *product) step(dst, x []float64) {
	for v, partners := range p.partners {
		if len(partners) == 0 {
			continue
		}
		clear(p.row)
		for u, weight := range p.g.Neighbours(v) {
			for k, j := range p.partners[u] {
				p.row[j] += weight * x[p.first[u]+k]
			}
		}
		for k, i := range partners {
			sum := 0.0
			for j, weight := range p.h.Neighbours(i) {
				sum += weight * p.row[j]
			}
			dst[p.first[v]+k] = sum
		}
	}
}

// sumSeries sums a series that is known to converge.
func (p *product) sumSeries(ctx context.Context, o Options) (sum float64, err error) {
	series := exact.NewSeries(o.Lambda, p.mulVec, uniformStart(p.pairs, o.Probabilistic))
	for range maxTerms {
		term := floats.Sum(series.Term)
		sum += term
		if !(sum <= math.MaxFloat64) {
			return 0, errOverflow
		}
		if term <= negligible*sum {
			return sum, nil
		}
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		series.Advance()
	}
	return 0, errSlow
}

// radius returns the spectral radius of W.
func (p *product) radius() (float64, error) {
	if p.pairs == 0 {
		return 0, nil
	}
	if !p.g.Directed() && !p.h.Directed() {
		return exact.LanczosRadius(p.pairs, p.mulVec), nil
	}
	// A directed graph's radius is found from its components, and those from its edges.
	var edges []data.Edge
	for v, partners := range p.partners {
		for k, i := range partners {
			edges = p.appendEdges(edges, v, i, p.first[v]+k)
			if len(edges) > maxFormedEdges {
				limit := 1 / (p.g.SpectralRadius() * p.h.SpectralRadius())
				return 0, fmt.Errorf("the directed graphs %q and %q are too large to tell whether their series converges: it does for every λ below %.6g", p.g.Name, p.h.Name, limit)
			}
		}
	}
	w, err := data.NewDirectedGraph(p.pairs, edges)
	if err != nil {
		return 0, err
	}
	return w.SpectralRadius(), nil
}

// appendEdges adds the edges that leave the pair of v and i, whose number is from.
func (p *product) appendEdges(edges []data.Edge, v, i, from int) []data.Edge {
	for u, a := range p.g.Neighbours(v) {
		for j, h := range p.h.Neighbours(i) {
			k, paired := slices.BinarySearch(p.partners[u], j)
			to, weight := p.first[u]+k, a*h
			if paired && p.s != nil {
				weight *= p.s[from] * p.s[to]
			}
			if paired && weight > 0 && len(edges) <= maxFormedEdges {
				edges = append(edges, data.Edge{From: from, To: to, Weight: weight})
			}
		}
	}
	return edges
}
