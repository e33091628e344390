package fixedpoint

import (
	"cmp"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
)

// contracted finds z = b + Mz for a symmetric M with ‖M‖₂ < 1, however near 1 that is.
//
// It solves (I − M²)y = b by conjugate gradients, and then z = y + My. So I + M is the preconditioner: an
// iteration takes two steps of the walks, and half as many are needed.
//
// Each system stops by itself, once its residual is below the tolerance relative to b. Relative to z, which can
// be thousands of times as large, it would stop before the long walks were counted.
func (s series) contracted(b *Node) Pass {
	b = BroadcastToShape(b, s.shape)
	length := Sqrt(s.dot(b, b))
	b = Mul(b, s.spread(ratio(OnesLike(length), length))) // so that no system underflows or saturates

	twice := s
	twice.apply = func(x *Node) *Node { return s.apply(s.apply(x)) }
	products := func(count *Node) *Node { return OnePlus(MulScalar(count, 2)) }
	enough := Square(ConstAs(b, cmp.Or(s.Tolerance, DefaultTolerance)))
	tested := func(d descent) descent {
		d.squared = Where(GreaterThan(d.squared, enough), d.squared, ZerosLike(d.squared))
		anyLeft := LogicalNot(atMostZero(ReduceAllMax(d.squared)))
		d.again = LogicalAnd(anyLeft, s.belowCap(OnePlus(products(d.count))))
		return d
	}
	end := loop(tested(twice.firstDescent(b)), descent.goesOn, func(d descent) descent { return tested(twice.descend(d)) })

	y := end.z
	z := Add(y, s.apply(y))
	return Pass{Solution: StopGradient(Mul(z, s.spread(length))), Iterations: products(end.count), Outcome: s.checked(b, y, z, enough)}
}

// checked judges z by its true residual, since a system that is no contraction also stops. That residual may
// be twice as long as the one that the loop carried, and has the rounding of y.
func (s series) checked(b, y, z, enough *Node) *Node {
	rounding := 2e-5
	if b.DType() == dtypes.Float64 {
		rounding = 1e-13
	}
	residual := Sub(Add(b, s.apply(z)), z)
	excess := s.perSystem(Sub(Square(residual), MulScalar(Square(y), rounding*rounding)))
	return Where(LessOrEqual(excess, MulScalar(enough, 4)), forEverySystem(Converged, excess), forEverySystem(Capped, excess))
}
