package fixedpoint

import (
	"cmp"

	. "github.com/gomlx/gomlx/core/graph"
)

// Method is a way of finding the fixed point.
type Method string

const (
	// Iteration is the paper's method: z ← p + Mz.
	Iteration Method = "iteration"
	// Anderson mixes the last four iterates so as to make the residual smallest.
	Anderson Method = "anderson"
	// ConjugateGradients solves (I − M)z = p for a symmetric M.
	ConjugateGradients Method = "cg"
)

// accelerated finds z = b + Mz by a faster method than iterating.
//
// Anderson and ConjugateGradients solve the linear system, which has a solution even where the
// series has no sum. So their answer counts only with a proof: if z ≥ 0 and the residual b + Mz − z
// is at most b/2, then Mz < z, and the series converges. The systems without one are iterated
// plainly afterwards, which also gives them their outcome and a saturated partial sum.
func (s series) accelerated(method func(b *Node) (count, z *Node), iterate func(b, weight *Node) Pass, b, weight *Node) Pass {
	count, z := method(BroadcastToShape(b, s.shape))
	residual := Sub(Add(b, s.apply(z)), z)
	proved := s.proved
	if !s.signed() {
		passes := LogicalAnd(GreaterOrEqual(z, ZerosLike(z)), LessOrEqual(residual, MulScalar(b, 0.5)))
		proved = atMostZero(s.perSystem(ConvertDType(LogicalNot(passes), z.DType())))
	}
	// A loop that ended before the cap has met the tolerance, in the norm that the settings ask for.
	unfinished := LogicalNot(atMostZero(s.shortfall(residual, z)))
	unproved := LogicalOr(LogicalNot(proved), LogicalAnd(unfinished, LogicalNot(s.belowCap(count))))
	again := BroadcastToShape(s.spread(ConvertDType(unproved, z.DType())), s.shape)

	pass := iterate(Mul(b, again), weight)
	pass.Solution = StopGradient(Add(pass.Solution, Mul(z, OneMinus(again))))
	pass.Iterations = Add(pass.Iterations, OnePlus(count))
	return pass
}

// dot is the inner product within each system.
func (s series) dot(x, y *Node) *Node { return s.perSystem(Mul(x, y)) }

// shortfall is positive for each system whose residual is above the tolerance.
func (s series) shortfall(residual, z *Node) *Node {
	tolerance := cmp.Or(s.Tolerance, DefaultTolerance)
	return s.perSystem(Sub(Square(residual), MulScalar(Square(z), tolerance*tolerance)))
}

// unmet reports whether another step is needed and allowed.
func (s series) unmet(count, shortfall *Node) *Node {
	worst := ReduceAllMax(shortfall)
	if s.OneNorm {
		worst = ReduceAllSum(shortfall)
	}
	return LogicalAnd(LogicalNot(atMostZero(worst)), s.belowCap(count))
}

// ratio is x/y where y is positive, and otherwise 0.
func ratio(x, y *Node) *Node {
	usable := GreaterThan(y, ZerosLike(y))
	return Where(usable, Div(x, Where(usable, y, OnesLike(y))), ZerosLike(x))
}

// bounded keeps a system that breaks down from spoiling the sums of the others with NaN.
func bounded(x *Node) *Node {
	bound, _ := limits(x.DType())
	return Where(LessThan(Abs(x), ConstAs(x, bound)), x, ZerosLike(x))
}
