package kernel

import (
	"cmp"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg/exact"
)

// Options choose a variant of the kernel of a graph of n vertices and one of c vertices.
type Options struct {
	// Lambda is the decay λ. It must be positive wherever a sum is asked for.
	Lambda float64
	// Labelled counts only the walks whose vertex labels match throughout, those of length 0 too.
	Labelled bool
	// Attributed makes the similarity of two vertices exp(−d²/2), where d² is the mean squared difference of
	// their attributes. Each is measured in its standard deviation over the second graph, or over a matrix's columns.
	Attributed bool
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
	case exact.Diverges(lambda, radius):
		return &DivergenceError{lambda, 1 / radius}
	}
	return nil
}

// newPair writes out the similarity, the start and the stop that the options describe.
func newPair(g, h *data.Graph, o Options) (both exact.Pair, err error) {
	similarity := o.Similarity
	if o.Attributed {
		left, right, err := standardised([]*data.Graph{g}, []*data.Graph{h})
		if err != nil {
			return both, err
		}
		if o.Similarity != nil {
			return both, errors.New("the options Attributed and Similarity exclude each other")
		}
		similarity = mat.NewDense(g.Order(), h.Order(), nil)
		similarity.Apply(func(v, i int, _ float64) float64 { return gaussian(left[0], right[0], v, i) }, similarity)
	}
	if both, err = exact.NewPair(g, h, similarity, o.Start, cmp.Or(o.Stop, o.Start)); err != nil {
		return both, err
	}
	if o.Labelled {
		graphs, err := commonLabels([]*data.Graph{g, h})
		if err != nil {
			return both, err
		}
		for column, labels := range graphs[0].Labels {
			both.MatchLabels(labels, graphs[1].Labels[column])
		}
	}
	if o.Probabilistic {
		both.MakeProbabilistic()
	}
	return both, nil
}

// multiply returns the two graphs as package exact takes them, and their product graph.
func multiply(g, h *data.Graph, o Options) (exact.Pair, *data.Graph, error) {
	both, err := newPair(g, h, o)
	if err != nil {
		return both, nil, err
	}
	directed := g.Directed() || h.Directed()
	var edges []data.Edge
	both.EachEntry(func(from, to int, weight float64) {
		if directed || from <= to {
			edges = append(edges, data.Edge{From: from, To: to, Weight: weight})
		}
	})
	newGraph := data.NewGraph
	if directed {
		newGraph = data.NewDirectedGraph
	}
	w, err := newGraph(len(both.S), edges)
	return both, w, err
}

// Product returns the direct product graph, whose adjacency matrix is W. Vertex v of g and vertex i
// of h make its vertex v·c + i, where c is the order of h.
func Product(g, h *data.Graph, o Options) (*data.Graph, error) {
	_, w, err := multiply(g, h, o)
	return w, err
}

// Walks returns qᵀWˡp for l = 0 to longest: the number of common walks of each length, without λ.
func Walks(g, h *data.Graph, longest int, o Options) ([]float64, error) {
	both, w, err := multiply(g, h, o)
	if err != nil {
		return nil, err
	}
	return both.Walks(w, longest), nil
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
	both, w, err := multiply(g, h, o)
	if err != nil {
		return nil, err
	}
	radius := w.SpectralRadius()
	if err := checkLambda(o.Lambda, radius); err != nil {
		return nil, err
	}
	solved, err := both.Solve(w, o.Lambda)
	if err != nil {
		return nil, err
	}
	s := &Solution{Value: solved.Value(), Z: mat.NewDense(n, c, solved.Z), Radius: o.Lambda * radius}
	s.ByLambda, s.BySimilarity, s.ByHidden = solved.Derivatives()
	return s, nil
}
