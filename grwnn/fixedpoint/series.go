package fixedpoint

import (
	"cmp"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/internal/compat"
)

// series is the plain iteration z ← b + Mz from z = b. After t steps z is the sum of the terms
// b, Mb, …, Mᵗb, and its last change is the last term.
type series struct {
	apply, perSystem, spread Func
	shape                    shapes.Shape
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
	state := compat.Loop([]*Node{Const(b.Graph(), int32(0)), BroadcastToShape(b, s.shape), Zeros(b.Graph(), s.shape)}, again, func(use Use, state []*Node) []*Node {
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

// outcome judges each system. A loop that ended before the cap has proved them all, so the two
// passes over memory that this takes are made only at the cap.
func (s series) outcome(b *Node, state []*Node) *Node {
	bound, veto := limits(b.DType())
	systems := s.perSystem(compat.Outside, state[1]).Shape().Dimensions
	all := func(o Outcome) *Node { return BroadcastToDims(Const(b.Graph(), int32(o)), systems...) }
	return compat.When(LogicalNot(s.belowCap(state[0])), all(Converged), b, func(use Use, one *Node) *Node {
		count, z, before := use(state[0]), Mul(use(state[1]), one), use(state[2])
		// If zᵀ(last term − b) ≥ 0, then M's Rayleigh quotient at z is at least 1.
		growth := s.perSystem(use, Where(LessThan(z, ConstAs(z, bound)), Mul(z, Sub(Sub(z, before), use(b))), ConstAs(z, veto)))
		return Where(atMostZero(s.perSystem(use, s.excess([]*Node{count, z, before}, nil))), all(Converged),
			Where(LessThan(growth, ConstAs(z, 0)), all(Capped), all(Diverged)))
	})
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
