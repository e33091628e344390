package fixedpoint

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// descent is the state of conjugate gradients. Squared is each system's squared residual.
type descent struct{ count, z, residual, direction, squared *Node }

func (d *descent) fields() []**Node {
	return []**Node{&d.count, &d.z, &d.residual, &d.direction, &d.squared}
}

// conjugateGradients solves (I − M)z = b from z = 0, with its own step lengths for each system.
// A system whose matrix shows itself not positive definite has no sum, and stops.
func (s series) conjugateGradients(b *Node) (count, z *Node) {
	start := descent{count: Const(b.Graph(), int32(0)), z: ZerosLike(b), residual: b, direction: b, squared: s.dot(ops.Outside, b, b)}
	again := func(use Use, d descent) *Node { return s.unmet(d.count, s.shortfall(use, d.residual, d.z)) }
	next := func(use Use, d descent) descent {
		applied := Sub(d.direction, s.apply(use, d.direction))
		step := s.spread(use, bounded(ratio(d.squared, s.dot(use, d.direction, applied))))
		residual := bounded(Mul(Sub(d.residual, Mul(step, applied)), Sign(step)))
		squared := s.dot(use, residual, residual)
		turn := s.spread(use, bounded(ratio(squared, d.squared)))
		return descent{
			count:     OnePlus(d.count),
			z:         bounded(Add(d.z, Mul(step, d.direction))),
			residual:  residual,
			direction: bounded(Add(residual, Mul(turn, d.direction))),
			squared:   squared,
		}
	}
	end := loop(start, again, next)
	return end.count, end.z
}
