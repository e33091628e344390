package fixedpoint

import (
	"cmp"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
)

// series is the plain iteration z ← b + Mz from z = b. After t steps z is the sum of the terms
// b, Mb, …, Mᵗb, and its last change is the last term.
type series struct {
	apply, perSystem Func
	Settings
}

// sum runs the loop. Under OneNorm, a weight scales each system in the norms.
func (s series) sum(b, weight *Node) Pass {
	bound, _ := limits(b.DType())
	if weight != nil {
		weight = Square(Div(weight, AddScalar(ReduceAllMax(Abs(weight)), 1e-30)))
	}
	again := func(use Use, state []*Node) *Node {
		var excess *Node
		switch {
		case !s.OneNorm:
			excess = ReduceAllMax(s.perSystem(use, s.excess(state, nil)))
		case weight == nil:
			excess = compat.Total(s.excess(state, nil))
		default:
			excess = compat.Total(s.excess(state, use(weight)))
		}
		return LogicalAnd(LogicalNot(atMostZero(excess)), s.belowCap(state[0]))
	}
	// The state is the count, z, and the z before it.
	state := compat.Loop([]*Node{Const(b.Graph(), int32(0)), b, ZerosLike(b)}, again, func(use Use, state []*Node) []*Node {
		return []*Node{OnePlus(state[0]), MinScalar(Add(use(b), s.apply(use, state[1])), bound), state[1]}
	})
	return Pass{Solution: state[1], Iterations: state[0], Outcome: s.outcome(b, state)}
}

func (s series) belowCap(count *Node) *Node {
	return LessThan(count, Const(count.Graph(), int32(cmp.Or(s.MaxIterations, DefaultMaxIterations))))
}

// excess folds both stopping tests into one tensor, so that one pass over memory decides them:
// they hold where its sum is at most zero. An entry that fails the proof outweighs all the others.
func (s series) excess(state []*Node, weight *Node) *Node {
	count, z, term := state[0], state[1], Sub(state[1], state[2])
	bound, veto := limits(z.DType())
	tolerance := cmp.Or(s.Tolerance, DefaultTolerance)
	change := Sub(Square(term), MulScalar(Square(z), tolerance*tolerance))
	if weight != nil {
		change = Mul(change, weight)
	}
	// z has count+1 terms. Dividing by one more makes "below the mean" strict, except at zero.
	belowMean := LessOrEqual(Mul(term, AddScalar(ConvertDType(count, z.DType()), 2)), z)
	return Where(LogicalAnd(belowMean, LessThan(z, ConstAs(z, bound))), change, ConstAs(z, veto))
}

// outcome judges each system. A loop that ended before the cap has proved them all.
func (s series) outcome(b *Node, state []*Node) *Node {
	count, z, term := state[0], state[1], Sub(state[1], state[2])
	bound, veto := limits(b.DType())
	// If zᵀ(term − b) ≥ 0, then M's Rayleigh quotient at z is at least 1.
	growth := s.perSystem(outside, Where(LessThan(z, ConstAs(z, bound)), Mul(z, Sub(term, b)), ConstAs(z, veto)))
	all := func(o Outcome) *Node {
		return BroadcastToDims(Const(b.Graph(), int32(o)), growth.Shape().Dimensions...)
	}
	atCap := Where(atMostZero(s.perSystem(outside, s.excess(state, nil))), all(Converged),
		Where(LessThan(growth, ConstAs(z, 0)), all(Capped), all(Diverged)))
	return StopGradient(Where(s.belowCap(count), all(Converged), atCap))
}

// limits returns the bound at which z saturates, and a number above any sum of its squares.
// Both leave room for the sums and squares that follow, such as a LayerNorm's variance.
func limits(dtype dtypes.DType) (bound, veto float64) {
	if dtype == dtypes.Float64 {
		return 1e100, 1e250
	}
	return 1e10, 1e28
}

func atMostZero(x *Node) *Node { return LessOrEqual(x, ConstAs(x, 0)) }
