package fixedpoint

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// descent is the state of conjugate gradients. Squared is each system's squared residual.
type descent struct{ count, z, residual, direction, squared, again *Node }

func (d *descent) fields() []**Node {
	return []**Node{&d.count, &d.z, &d.residual, &d.direction, &d.squared, &d.again}
}

func (d descent) goesOn() *Node { return d.again }

// conjugateGradients solves (I − M)z = b from z = 0, with its own step lengths for each system.
func (s series) conjugateGradients(b *Node) (count, z *Node) {
	tested := func(d descent) descent {
		d.again = s.unmet(d.count, s.shortfall(d.residual, d.z))
		return d
	}
	end := loop(tested(s.firstDescent(b)), descent.goesOn, func(d descent) descent { return tested(s.descend(d)) })
	return end.count, end.z
}

func (s series) firstDescent(b *Node) descent {
	return descent{count: Const(b.Graph(), int32(0)), z: ZerosLike(b), residual: b, direction: b, squared: s.dot(b, b)}
}

// descend is one step of conjugate gradients. A system whose matrix shows itself not positive definite has
// no sum, and stops. So does one whose squared residual is given as zero.
func (s series) descend(d descent) descent {
	quotient := func(x, y *Node) *Node { return s.spread(ops.Barrier(bounded(ratio(x, y)))) }
	applied := ops.Barrier(Sub(d.direction, s.apply(d.direction)))
	step := quotient(d.squared, s.dot(d.direction, applied))
	residual := ops.Barrier(bounded(Mul(Sub(d.residual, Mul(step, applied)), Sign(step))))
	squared := s.dot(residual, residual)
	beta := quotient(squared, d.squared)
	return descent{
		count:     OnePlus(d.count),
		z:         bounded(Add(d.z, Mul(step, d.direction))),
		residual:  residual,
		direction: bounded(Add(residual, Mul(beta, d.direction))),
		squared:   squared,
	}
}
