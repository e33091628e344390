package fixedpoint

import (
	"cmp"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// series is the plain iteration z ← b + Mz from z = b. After t steps z is the sum of the terms
// b, Mb, …, Mᵗb, and its last change is the last term.
type series struct {
	apply, perSystem, spread Func
	factors                  *Factors // of apply, or nil
	shape                    shapes.Shape
	Settings
	// proved is nil if b is not negative, and the series then proves its own convergence. A b of
	// both signs cannot, so proved says for each system whether the forward pass did.
	proved *Node
}

func (s series) signed() bool { return s.proved != nil }

// partialSum is the state of the iteration: z after count steps, and z one step earlier.
type partialSum struct {
	count, z, before *Node
	term             *Node // z − before, where that is known in place of before
}

func (p *partialSum) fields() []**Node { return []**Node{&p.count, &p.z, &p.before} }

// inside returns the state as a loop reads it.
func (p partialSum) inside(use Use) partialSum {
	return partialSum{count: use(p.count), z: use(p.z), before: use(p.before)}
}

func (p partialSum) lastTerm() *Node {
	if p.term != nil {
		return p.term
	}
	return Sub(p.z, p.before)
}

// run solves for z. The last turn is nil unless its product can be used again.
func (s series) run(b, weight *Node) (Pass, *lastTurn) {
	if s.runsScaled(b.Graph()) {
		return s.sumScaled(b, weight)
	}
	return s.solve(b, weight).kept(), nil
}

// sum runs the loop. Under OneNorm, a weight scales each system in the norms.
func (s series) sum(b, weight *Node) Pass {
	weight = normWeight(weight)
	if ops.ForGPU(b.Graph()) {
		return s.sumInPlace(b, weight)
	}
	start := partialSum{count: Const(b.Graph(), int32(0)), z: BroadcastToShape(b, s.shape), before: Zeros(b.Graph(), s.shape)}
	again := func(use Use, p partialSum) *Node { return s.goesOn(use, p, weight) }
	next := func(use Use, p partialSum) partialSum {
		z := Add(use(b), s.apply(use, p.z))
		return partialSum{count: OnePlus(p.count), z: s.saturate(z), before: p.z}
	}
	end := loop(start, again, next)
	return Pass{Solution: end.z, Iterations: end.count, Outcome: s.outcome(b, end.count, end.inside)}
}

// normWeight turns a system's weight, if there is one, into that of its squares.
func normWeight(weight *Node) *Node {
	if weight == nil {
		return nil
	}
	return Square(Div(weight, largest(weight)))
}

func (s series) goesOn(use Use, p partialSum, weight *Node) *Node {
	return LogicalAnd(LogicalNot(s.finished(use, p, weight)), s.belowCap(p.count))
}

func (s series) belowCap(count *Node) *Node {
	return LessThan(count, Const(count.Graph(), int32(cmp.Or(s.MaxIterations, DefaultMaxIterations))))
}

// finished tells whether the stopping tests hold, for every system or for all of them together.
func (s series) finished(use Use, p partialSum, weight *Node) *Node {
	if s.OneNorm {
		return atMostZero(ops.Total(s.weighedExcess(use, p, weight)))
	}
	return atMostZero(ReduceAllMax(s.perSystem(use, s.excess(p, nil))))
}

// weighedExcess is excess with a weight from outside the loop.
func (s series) weighedExcess(use Use, p partialSum, weight *Node) *Node {
	if weight != nil {
		weight = use(weight)
	}
	return s.excess(p, weight)
}

// excess folds both stopping tests into one tensor, so that one pass over memory decides them. Its sum
// is at most zero if the last term is within the tolerance, ‖term‖ ≤ tolerance·‖z‖, and every entry
// passes the proof of convergence. An entry that fails the proof outweighs all the others.
func (s series) excess(p partialSum, weight *Node) *Node {
	_, overwhelming := limits(p.z.DType())
	term, tolerance := p.lastTerm(), cmp.Or(s.Tolerance, DefaultTolerance)
	change := Sub(Square(term), MulScalar(Square(p.z), tolerance*tolerance))
	if weight != nil {
		change = Mul(change, weight)
	}
	passes := s.unsaturated(p.z)
	if !s.signed() {
		// z has count+1 terms. Dividing by one more makes "below the mean" strict, except at zero.
		belowMean := LessOrEqual(Mul(term, AddScalar(ConvertDType(p.count, p.z.DType()), 2)), p.z)
		passes = LogicalAnd(belowMean, passes)
	}
	return Where(passes, change, ConstAs(p.z, overwhelming))
}

// outcome judges each system. A loop that ended before the cap has proved them all, so the two
// passes over memory that this takes are made only at the cap.
func (s series) outcome(b, turns *Node, end func(Use) partialSum) *Node {
	_, overwhelming := limits(b.DType())
	systems := s.perSystem(ops.Outside, Zeros(b.Graph(), s.shape)).Shape().Dimensions
	all := func(o Outcome) *Node { return BroadcastToDims(Const(b.Graph(), int32(o)), systems...) }
	return ops.When(LogicalNot(s.belowCap(turns)), all(Converged), b, func(use Use, one *Node) *Node {
		p := end(func(outer *Node) *Node { // tied to one, or XLA would compute what it can ahead of the condition
			if outer.DType() != one.DType() {
				return use(outer)
			}
			return Mul(use(outer), one)
		})
		// If zᵀ(last term − b) ≥ 0, then M's Rayleigh quotient at z is at least 1.
		growth := s.perSystem(use, Where(s.unsaturated(p.z), Mul(p.z, Sub(p.lastTerm(), use(b))), ConstAs(p.z, overwhelming)))
		unfinished := Where(LessThan(growth, ConstAs(p.z, 0)), all(Capped), all(Diverged))
		return Where(atMostZero(s.perSystem(use, s.excess(p, nil))), all(Converged), unfinished)
	})
}

// saturate keeps a series that diverges finite.
func (s series) saturate(z *Node) *Node {
	bound, _ := limits(z.DType())
	if s.signed() {
		z = Where(LessThan(z, ConstAs(z, -bound)), ConstAs(z, -bound), z)
	}
	return Where(GreaterThan(z, ConstAs(z, bound)), ConstAs(z, bound), z) // one instruction, where Min takes four
}

func (s series) unsaturated(z *Node) *Node {
	bound, _ := limits(z.DType())
	if s.signed() {
		z = Abs(z)
	}
	return LessThan(z, ConstAs(z, bound))
}

// limits returns the bound at which z saturates, and a number above any sum of its squares.
// Both leave room for the sums and squares that follow, such as a LayerNorm's variance.
func limits(dtype dtypes.DType) (bound, overwhelming float64) {
	if dtype == dtypes.Float64 {
		return 1e100, 1e250
	}
	return 1e10, 1e28
}

// largest returns the largest magnitude in x, raised a little so that it can divide.
func largest(x *Node) *Node { return AddScalar(ReduceAllMax(Abs(x)), 1e-30) }

func atMostZero(x *Node) *Node { return LessOrEqual(x, ConstAs(x, 0)) }
