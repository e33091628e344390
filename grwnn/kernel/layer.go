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
	"cmp"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
)

// Graphs is a batch of G input graphs inside a computation. Their vertices are n rows, graph after
// graph, followed by padding. Its one method, Mask, returns [n] with 1 for a vertex and 0 for padding.
type Graphs = batch.Sealed

// Pack puts graphs into a computation as constants of the given type, Float32 or Float64.
func Pack(g *Graph, dtype dtypes.DType, graphs ...*data.Graph) Graphs {
	packer := batch.NewPacker(graphs, nil, len(graphs), dtype)
	var nodes []*Node
	for _, tensor := range packer.Pack(packer.All()) {
		nodes = append(nodes, ConstTensor(g, tensor))
	}
	return batch.Seal(packer.Read(nodes))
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
	// Similarity is s. Nil means 1, the plain kernel. See [Attributed] and [Labelled].
	Similarity *Node
	// Start is p, and nil means 1. Stop is q, and nil means the same as Start.
	Start, Stop *Node
	// Probabilistic scales p and q to sum to 1 for each pair of graphs.
	Probabilistic bool
	Solver        fixedpoint.Settings
}

// Attributed returns the paper's similarity [n, N, c]: the sigmoid of the dot product of each
// vertex's features x [n, d] with each hidden vertex's features q [N, c, d].
func Attributed(x, q *Node) *Node {
	layout := layoutFor(q.Shape().Dim(1))
	// The logits are made in the order in which Layer stores them. XLA cancels the transposes.
	return layout.load(Sigmoid(layout.logits(x, q)))
}

// Labelled returns [n, N, c] with 1 where a vertex's label [n] equals a hidden vertex's [N, c], and
// otherwise 0. As both Similarity and Start, it counts only the walks whose labels match throughout.
func Labelled(labels, hiddenLabels *Node, dtype dtypes.DType) *Node {
	return ConvertDType(Equal(Reshape(labels, -1, 1, 1), InsertAxes(hiddenLabels, 0)), dtype)
}

// Build adds the kernel to the computation. The result's values and outcomes are [G, N], and its
// Forward.Solution is [n, N, c]. Gradients reach Hidden, Lambda, Similarity, Start and Stop.
func (l Layer) Build() *fixedpoint.Result {
	graphs := batch.Unseal(l.Graphs)
	n, count, c := graphs.Mask.Shape().Dim(0), l.Hidden.Shape().Dim(0), l.Hidden.Shape().Dim(1)
	layout := layoutFor(c)
	stored := func(x *Node) *Node {
		x = cmp.Or(x, Reshape(ConstAs(l.Hidden, 1), 1, 1, 1))
		if rows := x.Shape().Dim(0); rows > 1 && rows < n {
			x = GrowRight(x, 0, n-rows, 0)
		}
		return layout.store(x)
	}
	mask := stored(Reshape(graphs.Mask, n, 1, 1))
	dimensions := layout.store(BroadcastToDims(l.Lambda, n, count, c)).Shape().Dimensions
	product := productGraph{layout, graphs, BroadcastToDims(stored(l.Similarity), dimensions...), compat.Stored(layout.storeHidden(Mul(l.Hidden, l.Lambda))), map[stepKey]step{}}

	problem := fixedpoint.Problem{
		Map:        product.walk(graphs.Adjacency),
		Start:      Mul(mask, stored(l.Start)),
		Dimensions: dimensions,
		Sum:        product.sum,
		Spread:     product.spread,
		Params:     []*Node{product.s, product.h},
		Gradient:   product.gradient,
	}
	if l.Stop != nil && l.Stop != l.Start {
		problem.Stop = Mul(mask, stored(l.Stop))
	}
	if graphs.Reverse != graphs.Adjacency {
		problem.Transpose = product.walk(graphs.Reverse)
	}
	result := fixedpoint.Solve(problem, l.Solver)

	if l.Start == nil && l.Stop == nil { // n·c, with no pass over the large tensors
		vertices := ReduceAndKeep(Mul(graphs.Member, InsertAxes(Square(graphs.Mask), 0)), ReduceSum, 1)
		result.First = BroadcastToShape(MulScalar(vertices, c), result.First.Shape())
	}
	if l.Probabilistic {
		mass := func(x *Node) *Node {
			sum := product.sum(compat.Outside, BroadcastToDims(x, dimensions...))
			return Where(GreaterThan(sum, ZerosLike(sum)), sum, OnesLike(sum)) // an empty slot has none
		}
		startMass := mass(problem.Start)
		both := Mul(startMass, mass(cmp.Or(problem.Stop, problem.Start)))
		result.First, result.Rest = Div(result.First, both), Div(result.Rest, both)
		result.Forward.Solution = Mul(result.Forward.Solution, product.spread(compat.Outside, StopGradient(Reciprocal(startMass))))
	}
	result.Forward.Solution = layout.load(result.Forward.Solution)
	return result
}

// productGraph is the matrix λW of every pair of an input graph and a hidden graph, as its factors.
type productGraph struct {
	layout
	graphs batch.Graphs
	s, h   *Node // h includes λ
	steps  map[stepKey]step
}

// step holds the stages of one product with λW: s ⊙ z, then A times that, then that times λH.
type step struct{ scaled, spread, mixed *Node }

type stepKey struct {
	adjacency *batch.Adjacency
	z         *Node
}

// step builds the stages once for each z, so that the gradient shares those of the last product.
func (p productGraph) step(use fixedpoint.Use, a *batch.Adjacency, z *Node) step {
	st, built := p.steps[stepKey{a, z}]
	if !built {
		st.scaled = compat.Stored(Mul(use(p.s), z))
		st.spread = a.Times(use, st.scaled, p.rowAxis())
		if st.mixed = p.mix(use(p.h), st.spread); use(p.s) == p.s {
			st.mixed = compat.Stored(st.mixed)
		}
		p.steps[stepKey{a, z}] = st
	}
	return st
}

// walk returns the product with z by the paper's Proposition 1: s ⊙ (A (s ⊙ z) H).
func (p productGraph) walk(a *batch.Adjacency) fixedpoint.Func {
	return func(use fixedpoint.Use, z *Node) *Node { return Mul(use(p.s), p.step(use, a, z).mixed) }
}

// gradient differentiates weight·xᵀ(λW)z by s and h. Written out, it is several times as fast as
// the automatic gradient.
func (p productGraph) gradient(weight, x, z *Node) []*Node {
	ahead, behind := p.step(compat.Outside, p.graphs.Adjacency, z), p.step(compat.Outside, p.graphs.Reverse, x)
	return []*Node{
		Mul(weight, Add(Mul(x, ahead.mixed), Mul(z, behind.mixed))),
		p.outer(Mul(weight, behind.scaled), ahead.spread),
	}
}

// sum adds up the entries of each pair of graphs: [G, N].
func (p productGraph) sum(use fixedpoint.Use, x *Node) *Node {
	return compat.Product(use(p.graphs.Member), p.overHidden(x))
}

// spread is the transpose of sum.
func (p productGraph) spread(use fixedpoint.Use, x *Node) *Node {
	return p.store(InsertAxes(Gather(GrowRight(x, 0, 1, 0), InsertAxes(use(p.graphs.Owner), -1)), -1))
}
