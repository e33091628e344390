// Package engine computes every number that the playground shows, with package exact. It is compiled
// to WebAssembly, so it imports neither package data nor GoMLX, which would make the page many times larger.
package engine

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/internal/graphalg/exact"
)

const (
	longestCounted = 8    // the longest walks that are counted for each pair of vertices
	iterations     = 100  // the iterations of the solve, and so the longest walks in the partial sums
	tolerance      = 1e-4 // the relative change at which the solve stops
)

// Example is what the reader has drawn and chosen.
type Example struct {
	G Graph `json:"g"`
	H Graph `json:"h"`
	// Rival is the graph G′, which the hidden graph H learns to tell from G.
	Rival  Graph   `json:"rival"`
	Lambda float64 `json:"lambda"`
	// Step is the iteration whose z is shown, from 0 to 100.
	Step int `json:"step"`
}

// Bounds say for which λ the series has a sum.
type Bounds struct {
	// Guaranteed is 1/(ΔΔ′), from the largest degrees, and Limit is 1/ρ. Each is nil if no λ is too large.
	Guaranteed *float64 `json:"guaranteed"`
	Limit      *float64 `json:"limit"`
	// Rate is λρ.
	Rate     float64 `json:"rate"`
	Diverges bool    `json:"diverges"`
}

func boundsOf(lambda, degrees, radius float64) Bounds {
	return Bounds{inverse(degrees), inverse(radius), lambda * radius, exact.Diverges(lambda, radius)}
}

// Numbers describe the kernel of G and H. A vector has the pair of v in G and i in H at v·c + i.
type Numbers struct {
	// Product lists the product graph's edges, each as its two ends and its weight.
	Product [][3]float64 `json:"product"`
	// Pieces counts the connected components of G, H, G′ and the product graph.
	Pieces [4]int `json:"pieces"`
	// Walks are the common walks of each length, and WalksFrom those that start at each pair.
	Walks     []float64   `json:"walks"`
	WalksFrom [][]float64 `json:"walksFrom"`

	Bounds
	// Terms are λˡ times Walks, and Sums are their partial sums.
	Terms []float64 `json:"terms"`
	Sums  []float64 `json:"sums"`
	// ClosedForm is what the linear system gives, also if the series diverges. It is nil if the system is singular.
	ClosedForm *float64 `json:"closedForm"`

	// Z is z after the example's Step, and FixedPoint is its limit, or nil if there is none.
	Z          []float64 `json:"z"`
	FixedPoint []float64 `json:"fixedPoint"`
	// Changes has the norm of what each iteration adds to z. Entry 0 is the norm of the first z.
	Changes []float64 `json:"changes"`
	// Needed is the first iteration that meets the tolerance, or 0 if none does.
	Needed int `json:"needed"`
}

// product is two graphs with their product graph. Only vertices of one colour pair up.
type product struct {
	exact.Pair
	w      Graph
	radius float64
}

func multiply(g, h Graph) product {
	pair, _ := exact.NewPair(g, h, nil, nil, nil) // only a matrix can be refused
	pair.MatchLabels(g.Colours, h.Colours)
	w := Graph{Weights: zeros(len(pair.S))}
	pair.EachEntry(func(from, to int, weight float64) { w.Weights[from][to] = weight })
	return product{pair, w, exact.LanczosRadius(w.Order(), w.MulVec)}
}

// Compute returns the numbers of the views Count, Sum and Solve.
func Compute(e Example) Numbers {
	p := multiply(e.G, e.H)
	n := Numbers{
		Product: [][3]float64{},
		Pieces:  [4]int{e.G.pieces(), e.H.pieces(), e.Rival.pieces(), p.w.pieces()},
		Bounds:  boundsOf(e.Lambda, e.G.largestDegree()*e.H.largestDegree(), p.radius),
	}
	p.EachEntry(func(from, to int, weight float64) {
		if from < to {
			n.Product = append(n.Product, [3]float64{float64(from), float64(to), weight})
		}
	})
	n.iterate(p, e.Lambda, e.Step)
	if solution, err := p.Solve(p.w, e.Lambda); err == nil {
		n.ClosedForm = new(solution.Value())
		if !n.Diverges {
			n.FixedPoint = solution.Z
		}
	}
	return n
}

// iterate follows z ← p + λWz from z = p. Iteration l adds λˡWˡp, the walks of length l.
func (n *Numbers) iterate(p product, lambda float64, shown int) {
	z := make([]float64, len(p.P))
	for l, term := range p.Terms(p.w, iterations) {
		decay := math.Pow(lambda, float64(l))
		floats.AddScaled(z, decay, term)
		walks, change := floats.Dot(p.Q, term), decay*floats.Norm(term, 2)

		n.Walks = append(n.Walks, walks)
		n.Terms = append(n.Terms, decay*walks)
		n.Sums = append(n.Sums, floats.Dot(p.Q, z))
		n.Changes = append(n.Changes, change)
		if l <= longestCounted {
			n.WalksFrom = append(n.WalksFrom, slices.Clone(term))
		}
		if l == shown {
			n.Z = slices.Clone(z)
		}
		if n.Needed == 0 && !n.Diverges && change <= tolerance*floats.Norm(z, 2) {
			n.Needed = l
		}
	}
}

func inverse(x float64) *float64 {
	if x == 0 {
		return nil
	}
	return new(1 / x)
}
