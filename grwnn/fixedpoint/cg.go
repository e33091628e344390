package fixedpoint

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
)

// conjugateGradients solves (I − M)z = b from z = 0, with its own step lengths for each system.
// A system whose matrix shows itself not positive definite has no sum, and stops.
func (s series) conjugateGradients(b *Node) (count, z *Node) {
	// The state is the count, z, the residual, the direction, and each system's squared residual.
	state := compat.Loop([]*Node{Const(b.Graph(), int32(0)), ZerosLike(b), b, b, s.dot(compat.Outside, b, b)},
		func(use Use, state []*Node) *Node { return s.unmet(state[0], s.shortfall(use, state[2], state[1])) },
		func(use Use, state []*Node) []*Node {
			z, residual, direction, squared := state[1], state[2], state[3], state[4]
			applied := Sub(direction, s.apply(use, direction))
			step := s.spread(use, bounded(ratio(squared, s.dot(use, direction, applied))))
			residual = bounded(Mul(Sub(residual, Mul(step, applied)), Sign(step)))
			next := s.dot(use, residual, residual)
			turned := bounded(Add(residual, Mul(s.spread(use, bounded(ratio(next, squared))), direction)))
			return []*Node{OnePlus(state[0]), bounded(Add(z, Mul(step, direction))), residual, turned, next}
		})
	return state[0], state[1]
}
