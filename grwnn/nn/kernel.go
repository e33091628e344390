package nn

import (
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// KernelByGraph returns [G, N], the geometric random walk kernel of each graph with each hidden graph.
// It leaves out the walks of length 0, which only count the pairs of vertices and would drown the rest.
// Reports and predictions tell how the series ended.
func (b Batch) KernelByGraph(walks kernel.Layer) *Node {
	defer b.vouchFor(walks)()
	return b.pooled(b.report(walks.Build())).Rest
}

// KernelByVertex returns [n, N], what the walks that stop at each vertex add to KernelByGraph.
// It has a gradient, so further layers can follow it.
func (b Batch) KernelByVertex(walks kernel.Layer) *Node {
	defer b.vouchFor(walks)()
	return b.report(walks.BuildByVertex()).Rest
}

// Outcomes returns how each series so far has ended, as the int32 of a [fixedpoint.Outcome]: [G, N], with
// further columns for each further kernel.
func (b Batch) Outcomes() *Node { return b.pass().Outcomes() }

func (b Batch) report(solve *fixedpoint.Result) *fixedpoint.Result {
	b.pass().Solves = append(b.pass().Solves, solve)
	return solve
}

// contractionCost is the number of a plain solve's values that one of a contraction counts as, in the size of a micro-batch.
const contractionCost = 4

// vouchFor is vouch for a solve.
func (b Batch) vouchFor(walks kernel.Layer) (end func()) {
	notes := b.notes()
	values := walks.Hidden.Shape().Dim(0) * walks.Hidden.Shape().Dim(1)
	if walks.Solver.Contraction { // conjugate gradients keep more tensors, and go over them far more often
		values *= contractionCost
	}
	notes.KernelValues = max(notes.KernelValues, values)
	countsAsThePaper := walks.Solver.BackwardSolve // under one norm over the whole batch
	hasOtherGraphs := batch.Unseal(walks.Graphs).Mask != b.graphs().Mask
	if countsAsThePaper || hasOtherGraphs {
		notes.NeedsWholeBatch = true
	}
	return b.vouch()
}

// pooled gives a result the values of the whole batch.
func (b Batch) pooled(solve *fixedpoint.Result) *fixedpoint.Result {
	solve.First, solve.Rest = b.pass().Pooled(solve.First), b.pass().Pooled(solve.Rest)
	return solve
}

// Kernel is KernelByGraph for many hidden graphs. The result's Rest is that value, and its First counts the
// walks of length 0. Its Solution may be nil.
//
// The hidden vertices have the features q, whose first axis goes through the hidden graphs. Similarity turns the
// features of some hidden graphs into their [n, ·, c], which multiplies any Similarity that the walks have. So Kernel
// can choose how many to solve for at once: a number that fills a CPU's vectors or, outside training, one that fits into memory.
func (b Batch) Kernel(walks kernel.Layer, q *Node, similarity func(q *Node) *Node) *fixedpoint.Result {
	defer b.vouchFor(walks)()
	s := splittable{walks, q, func(q *Node) *Node {
		defer b.pass().Disown()()
		return similarity(q)
	}}
	rows, c := b.VertexMask().Shape().Dim(0), walks.Hidden.Shape().Dim(1)
	chunk := max(1, chunkValues/(rows*c))
	fits := func(count int) bool { return b.Training() || count <= chunk }
	switch filled := s.vectorCount(); {
	case filled > s.count() && fits(filled):
		return b.pooled(b.report(s.withRepeats(filled)))
	case fits(s.count()):
		return b.pooled(b.report(s.solve()))
	}
	return b.pooled(b.report(s.inChunks(chunk)))
}

// splittable is the arguments of Kernel.
type splittable struct {
	walks      kernel.Layer
	q          *Node
	similarity func(q *Node) *Node
}

func (s splittable) count() int { return s.walks.Hidden.Shape().Dim(0) }

// solve is the plain form. The rest of this file has the same values and gradients.
func (s splittable) solve() *fixedpoint.Result {
	s.walks.Similarity = scaled(s.similarity(s.q), s.walks.Similarity)
	return s.walks.Build()
}

// choose applies pick to each tensor that goes through the hidden graphs, which it does along the given axis.
func (s splittable) choose(pick func(x *Node, axis int) *Node) splittable {
	ofPairs := func(x *Node) *Node {
		if x == nil || x.Shape().Dim(1) == 1 { // all hidden graphs share it
			return x
		}
		return pick(x, 1)
	}
	walks := &s.walks
	if walks.Stop == walks.Start {
		walks.Stop = nil
	}
	walks.Start, walks.Stop, walks.Similarity = ofPairs(walks.Start), ofPairs(walks.Stop), ofPairs(walks.Similarity)
	walks.Preferences = xslices.Map(walks.Preferences, func(x *Node) *Node { return pick(x, 0) })
	walks.Hidden, s.q = pick(walks.Hidden, 0), pick(s.q, 0)
	return s
}

// between returns what x has for the hidden graphs from one position up to another.
func (s splittable) between(x *Node, axis, from, to int) *Node {
	each := x.Shape().Dim(axis) / s.count()
	return SliceAxis(x, axis, AxisRange(from*each, to*each))
}

// chunkValues bounds a tensor of a solve outside training. Tests lower it.
var chunkValues = 1 << 25

// inChunks solves for so many hidden graphs at a time. The result has only values and outcomes.
func (s splittable) inChunks(size int) *fixedpoint.Result {
	var firsts, rests, outcomes []*Node
	for from := 0; from < s.count(); from += size {
		to := min(from+size, s.count())
		chunk := s.choose(func(x *Node, axis int) *Node { return s.between(x, axis, from, to) })
		if from > 0 { // the condition always holds, and keeps XLA from starting this chunk before the last one ends
			last := ReduceAllMin(xslices.Last(outcomes))
			chunk.q = Where(GreaterOrEqual(last, ZerosLike(last)), chunk.q, ZerosLike(chunk.q))
		}
		solved := chunk.solve()
		firsts = append(firsts, solved.First)
		rests = append(rests, solved.Rest)
		outcomes = append(outcomes, solved.Forward.Outcome)
	}
	forward := fixedpoint.Pass{Outcome: Concatenate(outcomes, 1)}
	return &fixedpoint.Result{First: Concatenate(firsts, 1), Rest: Concatenate(rests, 1), Forward: forward}
}

// cheapRemainder is the most values that cost no more one at a time than as one more vector.
const cheapRemainder = 4

// vectorCount returns the number of hidden graphs that is fastest to solve for, and no fewer than there are. A CPU
// computes the remainder of a vector one value at a time, which makes 45 hidden graphs slower than 64.
// It adds none where there is a backward loop, whose report would count them.
func (s splittable) vectorCount() int {
	walks, graphs := s.walks, batch.Unseal(s.walks.Graphs)
	directed := graphs.Reverse != graphs.Adjacency
	ownStop := walks.Stop != nil && walks.Stop != walks.Start
	backwardLoop := walks.Solver.BackwardSolve || directed || ownStop
	small := walks.Hidden.Shape().Dim(1) <= batch.SideBySide
	inVectors := small && s.count() > batch.VectorWidth/2 && !ops.ForGPU(s.q.Graph())
	remainder := s.count() % batch.VectorWidth
	if backwardLoop || !inVectors || remainder <= cheapRemainder {
		return s.count()
	}
	return s.count() + batch.VectorWidth - remainder
}

// withRepeats repeats the first hidden graphs until there are so many, and drops the results of the repeats.
func (s splittable) withRepeats(count int) *fixedpoint.Result {
	solved := s.choose(func(x *Node, axis int) *Node {
		repeats := StopGradient(s.between(x, axis, 0, count-s.count()))
		return Concatenate([]*Node{x, repeats}, axis)
	}).solve()
	own := func(x *Node) *Node { return SliceAxis(x, 1, AxisRange(0, s.count())) }
	forward := fixedpoint.Pass{Iterations: solved.Forward.Iterations, Outcome: own(solved.Forward.Outcome)}
	return &fixedpoint.Result{First: own(solved.First), Rest: own(solved.Rest), Forward: forward}
}
