// Package kernel computes the geometric random walk kernel, which counts the walks of every length
// that two graphs have in common, a walk of length l with weight λˡ.
//
// With A and H the adjacency matrices of the two graphs, s the similarity of each pair of their
// vertices, and p and q the weights with which a walk starts and stops at each pair,
//
//	W = (s sᵀ) ⊙ (A ⊗ H),   k = Σₗ λˡ qᵀWˡp = qᵀ(I − λW)⁻¹p.
//
// The sum exists only while λ is below one over the spectral radius of W.
//
// [Layer] is the kernel as a differentiable GoMLX function of many graphs and many hidden graphs.
// It never forms W. [Exact] and [Matrix] compute in float64 with no backend.
package kernel

import (
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Graphs is a batch of G input graphs inside a computation. Their vertices are n rows, graph after
// graph, followed by padding. They come from [Pack], or in training from nn.Batch.Walks.
type Graphs = batch.Sealed

// Pack puts graphs into a computation as constants of the given type, Float32 or Float64. Other graphs
// then need another compilation, so to train on minibatches, write an architecture with package nn.
func Pack(g *Graph, dtype dtypes.DType, graphs ...*data.Graph) Graphs {
	return batch.Seal(batch.NewPacker(graphs, nil, len(graphs), dtype).AsConstants(g))
}

// Layer compares G input graphs with N hidden graphs of c vertices.
//
// Similarity, Start and Stop have a value for each row, hidden graph and hidden vertex: [n, N, c].
// An axis of length 1 is broadcast, and rows of padding may be left out.
type Layer struct {
	Graphs Graphs
	// Hidden [N, c, c] holds the symmetric, non-negative adjacency matrices of the hidden graphs.
	Hidden *Node
	// Lambda is the decay, a scalar.
	Lambda *Node
	// Similarity is s. Nil means 1, the plain kernel. See [Attributed].
	Similarity *Node
	// Start is p, and nil means 1. Stop is q, and nil means the same as Start.
	Start, Stop *Node
	// Preferences may have a symmetric [N, c, c] for each of a batch's nn.Shape.EdgeKinds, with values from 0 to 1.
	// It scales each hidden edge where that meets an edge of this kind.
	Preferences []*Node
	// BothWays also lets a walk go against an edge, if it does so in both graphs: A ⊗ H becomes the mean of itself and
	// its transpose. The Preferences then need not be symmetric, and so give the hidden edges their directions.
	// A batch with no kinds of edge takes one.
	BothWays bool
	// Probabilistic scales p and q to sum to 1 for each pair of graphs.
	Probabilistic bool
	Solver        fixedpoint.Settings
}

// Attributed returns the paper's similarity [n, N, c]: the sigmoid of the dot product of each
// vertex's features x [n, d] with each hidden vertex's features q [N, c, d].
func Attributed(x, q *Node) *Node {
	layout := layoutFor(q.Shape().Dim(1))
	// The logits are made in the order in which Layer stores them. XLA cancels the transposes.
	logits := layout.logits(x, q)
	s := ops.SavedForBackward(Sigmoid(logits))
	return layout.load(ops.CustomGradient(s, []*Node{logits}, func(upstream *Node) []*Node {
		return []*Node{Mul(upstream, Mul(s, OneMinus(s)))}
	}))
}

// Build adds the kernel to the computation. The result's values and outcomes are [G, N].
// Gradients reach Hidden, Lambda, Similarity, Start and Stop from First, Rest and Value.
//
// Forward.Solution [n, N, c] is there to be looked at, and has no gradient: whatever comes before a layer
// that reads it would silently learn nothing. To feed a further layer, use [Layer.BuildByVertex].
func (l Layer) Build() *fixedpoint.Result {
	product, problem := l.problem()
	result := fixedpoint.Solve(problem, l.Solver)
	if l.Start == nil && l.Stop == nil { // qᵀp is n·c, which needs no pass over the large tensors
		vertices := product.graphs.Orders()
		result.First = BroadcastToShape(MulScalar(vertices, l.Hidden.Shape().Dim(1)), result.First.Shape())
	}
	if l.Probabilistic {
		mass := product.toProbabilities(problem, result)
		result.First, result.Rest = Div(result.First, mass), Div(result.Rest, mass)
	}
	result.Forward.Solution = product.load(result.Forward.Solution)
	return result
}

// BuildByVertex is Build with a value for each vertex: First and Rest are [n, N], and count the walks that stop
// at that vertex. They add up over a graph's vertices to the values of Build, and rows of padding are zero.
// Outcomes stay [G, N]. The gradient is implicit, and always takes the second loop.
func (l Layer) BuildByVertex() *fixedpoint.Result {
	product, problem := l.problem()
	result := fixedpoint.SolveByEntry(problem, l.Solver)
	// A row of merged vertices holds the sum of their equal values, and its mask is the root of their number.
	divisor := InsertAxes(MaxScalar(product.graphs.Counts(), 1), -1)
	if l.Probabilistic {
		mass := product.toProbabilities(problem, result)
		divisor = Mul(divisor, Gather(GrowRight(mass, 0, 1, 1), InsertAxes(product.graphs.Owner, -1)))
	}
	result.First = Div(product.overHidden(result.First), divisor)
	result.Rest = Div(product.overHidden(result.Rest), divisor)
	result.Forward.Solution = product.load(result.Forward.Solution)
	return result
}

// problem states the kernel as the series z = p + λWz, k = qᵀz.
func (l Layer) problem() (productGraph, fixedpoint.Problem) {
	product := newProductGraph(l)
	mask := product.stored(Reshape(product.graphs.Mask, -1, 1, 1))
	problem := fixedpoint.Problem{
		Map:        product.walk,
		Factors:    byKind{product}.factors(),
		Start:      Mul(mask, product.stored(l.Start)),
		Dimensions: product.s.Shape().Dimensions,
		Sum:        product.sum,
		Spread:     product.spread,
		Params:     []*Node{product.similarity, product.h},
		Gradient:   product.gradient,
	}
	if l.Stop != nil && l.Stop != l.Start {
		problem.Stop = Mul(mask, product.stored(l.Stop))
	}
	if directed := product.graphs.Reverse != product.graphs.Adjacency; directed {
		problem.Transpose = product.transposed().walk
	}
	switch {
	case l.BothWays:
		newBothWays(product, l.Preferences).restate(&problem)
		problem.Transpose = nil
	case len(l.Preferences) > 0:
		newByKind(product, l.Preferences).restate(&problem)
	}
	return product, problem
}
