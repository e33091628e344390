package fixedpoint

import . "github.com/gomlx/gomlx/core/graph"

// descent is the state of conjugate gradients. Squared is each system's squared residual.
type descent struct{ count, z, residual, direction, squared, again *Node }

func (d *descent) fields() []**Node {
	return []**Node{&d.count, &d.z, &d.residual, &d.direction, &d.squared, &d.again}
}

// conjugateGradients solves (I − M)z = b from z = 0, with its own step lengths for each system.
// A system whose matrix shows itself not positive definite has no sum, and stops.
func (s series) conjugateGradients(b *Node) (count, z *Node) {
	start := descent{count: Const(b.Graph(), int32(0)), z: ZerosLike(b), residual: b, direction: b, squared: s.dot(b, b)}
	tested := func(d descent) descent {
		d.again = s.unmet(d.count, s.shortfall(d.residual, d.z))
		return d
	}
	next := func(d descent) descent {
		applied := Sub(d.direction, s.apply(d.direction))
		step := s.spread(bounded(ratio(d.squared, s.dot(d.direction, applied))))
		residual := bounded(Mul(Sub(d.residual, Mul(step, applied)), Sign(step)))
		squared := s.dot(residual, residual)
		beta := s.spread(bounded(ratio(squared, d.squared)))
		return tested(descent{
			count:     OnePlus(d.count),
			z:         bounded(Add(d.z, Mul(step, d.direction))),
			residual:  residual,
			direction: bounded(Add(residual, Mul(beta, d.direction))),
			squared:   squared,
		})
	}
	end := loop(tested(start), func(d descent) *Node { return d.again }, next)
	return end.count, end.z
}
