package fixedpoint

import (
	"cmp"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// This file has the tests that stop a loop and judge its end. All forms of the loop share them.

func (s series) goesOn(p partialSum, weight *Node) *Node {
	return LogicalAnd(LogicalNot(s.finished(p, weight)), s.belowCap(p.count))
}

func (s series) belowCap(count *Node) *Node {
	return LessThan(count, Const(count.Graph(), int32(cmp.Or(s.MaxIterations, DefaultMaxIterations))))
}

// finished tells whether the stopping tests hold, for every system or for all of them together.
func (s series) finished(p partialSum, weight *Node) *Node {
	if s.OneNorm {
		return atMostZero(ops.Total(s.excess(p, weight)))
	}
	return atMostZero(ReduceAllMax(s.perSystem(s.excess(p, nil))))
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
func (s series) outcome(b, iterations *Node, end func() partialSum) *Node {
	_, overwhelming := limits(b.DType())
	systems := s.perSystem(Zeros(b.Graph(), s.shape))
	all := func(o Outcome) *Node { return forEverySystem(o, systems) }
	return ops.When(LogicalNot(s.belowCap(iterations)), all(Converged), func() *Node {
		p := end()
		// If zᵀ(last term − b) ≥ 0, then M's Rayleigh quotient at z is at least 1.
		growth := s.perSystem(Where(s.unsaturated(p.z), Mul(p.z, Sub(p.lastTerm(), b)), ConstAs(p.z, overwhelming)))
		unfinished := Where(LessThan(growth, ConstAs(p.z, 0)), all(Capped), all(Diverged))
		return Where(atMostZero(s.perSystem(s.excess(p, nil))), all(Converged), unfinished)
	})
}

// forEverySystem returns one outcome in the shape of a tensor that has a value for each system.
func forEverySystem(o Outcome, like *Node) *Node {
	return BroadcastToDims(Const(like.Graph(), int32(o)), like.Shape().Dimensions...)
}

// saturate keeps a series that diverges finite.
func (s series) saturate(z *Node) *Node {
	bound, _ := limits(z.DType())
	if s.signed() {
		z = Where(LessThan(z, ConstAs(z, -bound)), ConstAs(z, -bound), z)
	}
	if !ops.Fuses(z.Graph()) {
		return MinScalar(z, bound)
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
