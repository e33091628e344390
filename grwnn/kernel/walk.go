package kernel

import (
	"cmp"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// productGraph is the matrix λW of every pair of an input graph and a hidden graph, as its factors.
type productGraph struct {
	layout
	graphs batch.Graphs
	s, h   *Node // h includes λ
	// hBack is hᵀ, which goes with the reversed edges. It is h unless the walks go both ways.
	hBack *Node
	// similarity is s before it is stored. The gradient goes there, and so can fuse with what made it.
	similarity *Node
	steps      map[stepKey]step
}

func newProductGraph(l Layer) productGraph {
	count, c := l.Hidden.Shape().Dim(0), l.Hidden.Shape().Dim(1)
	p := productGraph{layout: layoutFor(c), graphs: batch.Unseal(l.Graphs), steps: map[stepKey]step{}}
	p.h = ops.BarrierInOrder(p.storeHidden(Mul(l.Hidden, l.Lambda)))
	p.hBack = p.h
	whole := p.store(BroadcastToDims(l.Lambda, p.graphs.Mask.Shape().Dim(0), count, c))
	p.similarity = BroadcastToDims(p.stored(l.Similarity), whole.Shape().Dimensions...)
	p.s = ops.SavedForBackward(ops.Barrier(p.similarity))
	return p
}

// transposed returns the product graph with all its edges reversed.
func (p productGraph) transposed() productGraph {
	p.graphs.Adjacency, p.graphs.Reverse = p.graphs.Reverse, p.graphs.Adjacency
	p.h, p.hBack = p.hBack, p.h
	return p
}

// walk returns the product λWz by the paper's Proposition 1, which never forms W:
//
//	λWz = s ⊙ (A (s ⊙ z) λH)
func (p productGraph) walk(z *Node) *Node { return Mul(p.s, p.step(z).mixed) }

// step holds the stages inside that bracket: s ⊙ z, then A times that, then that times λH.
type step struct{ scaled, spread, mixed *Node }

type stepKey struct {
	adjacency *batch.Adjacency
	z         *Node
}

// step builds the stages once for each z, so that the gradient shares those of the last product.
// ops.Barrier changes no value: it tells XLA which tensors to keep in memory.
func (p productGraph) step(z *Node) step {
	a := p.graphs.Adjacency
	if built, found := p.steps[stepKey{a, z}]; found {
		return built
	}
	scaled := ops.Barrier(Mul(p.s, z))
	spread := a.Times(scaled, p.rowAxis())
	mixed := p.mix(p.h, spread)
	p.steps[stepKey{a, z}] = step{scaled, spread, mixed}
	return step{scaled, spread, mixed}
}

// gradient differentiates weight·xᵀ(λW)z by s and hBack. It equals the automatic gradient of walk, and is
// several times as fast.
func (p productGraph) gradient(weight, x, z *Node) []*Node {
	ahead := p.step(z)
	behind := p.transposed().step(x)
	byS := Mul(weight, Add(Mul(x, ahead.mixed), Mul(z, behind.mixed)))
	byH := p.outer(Mul(weight, behind.scaled), ahead.spread)
	return []*Node{byS, byH}
}

// sum adds up the entries of each pair of graphs: [G, N].
func (p productGraph) sum(x *Node) *Node {
	return p.graphs.SumByGraph(p.overHidden(x))
}

// spread is the transpose of sum.
func (p productGraph) spread(x *Node) *Node {
	return p.store(InsertAxes(p.graphs.SpreadByGraph(x), -1))
}

// stored puts one of a Layer's tensors [n, N, c] into the layout's order. Nil means 1, and rows of
// padding that were left out are added.
func (p productGraph) stored(x *Node) *Node {
	if x == nil {
		x = Reshape(ConstAs(p.h, 1), 1, 1, 1)
	}
	rows, n := x.Shape().Dim(0), p.graphs.Mask.Shape().Dim(0)
	if rows > 1 && rows < n {
		x = GrowRight(x, 0, n-rows, 0)
	}
	return p.store(x)
}

// toProbabilities scales the result's solution as if p summed to 1 for each pair of graphs. It returns
// what the values must be divided by, the sum of p times the sum of q: [G, N].
func (p productGraph) toProbabilities(problem fixedpoint.Problem, result *fixedpoint.Result) *Node {
	mass := func(x *Node) *Node {
		sum := p.sum(BroadcastToDims(x, problem.Dimensions...))
		return Where(GreaterThan(sum, ZerosLike(sum)), sum, OnesLike(sum)) // an empty slot has none
	}
	start, stop := mass(problem.Start), mass(cmp.Or(problem.Stop, problem.Start))
	result.Forward.Solution = Mul(result.Forward.Solution, p.spread(StopGradient(Reciprocal(start))))
	return Mul(start, stop)
}
