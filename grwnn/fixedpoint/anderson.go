package fixedpoint

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
)

// depth is the number of differences between iterates that Anderson's method keeps.
const depth = 3

// anderson iterates g(z) = b + Mz, and corrects each new g by the mix of its latest changes whose
// changes of the residual f = g − z best cancel f (Walker and Ni, 2011).
func (s series) anderson(b *Node) (count, z *Node) {
	// The state is the count, z, g(z), the last f and g, the older changes of f and of g, newest
	// first, and the inner products among those of f. It starts one step after z = 0.
	const older = depth - 1
	zero, noProduct := ZerosLike(b), ZerosLike(s.perSystem(compat.Outside, b))
	start := slices.Concat([]*Node{Const(b.Graph(), int32(1)), b, bounded(Add(b, s.apply(compat.Outside, b))), b, b},
		slices.Repeat([]*Node{zero}, 2*older), slices.Repeat([]*Node{noProduct}, older*older))
	state := compat.Loop(start,
		func(use Use, state []*Node) *Node {
			return s.unmet(state[0], s.shortfall(use, Sub(state[2], state[1]), state[1]))
		},
		func(use Use, state []*Node) []*Node {
			g, f, history := state[2], Sub(state[2], state[1]), state[5:]
			df := append([]*Node{Sub(f, state[3])}, history[:older]...)
			dg := append([]*Node{Sub(g, state[4])}, history[older:2*older]...)
			var gram [depth][depth]*Node
			var target [depth]*Node
			var kept []*Node
			for i := range depth {
				gram[0][i], target[i] = s.dot(use, df[0], df[i]), s.dot(use, df[i], f)
				gram[i][0] = gram[0][i]
			}
			for at := range older * older {
				gram[1+at/older][1+at%older] = history[2*older+at]
				kept = append(kept, gram[at/older][at%older])
			}
			z := g
			for i, share := range leastSquares(gram, target) {
				z = Sub(z, Mul(s.spread(use, bounded(share)), dg[i]))
			}
			z = bounded(z)
			return slices.Concat([]*Node{OnePlus(state[0]), z, bounded(Add(use(b), s.apply(use, z))), f, g}, df[:older], dg[:older], kept)
		})
	return state[0], state[1]
}

// leastSquares solves each system's normal equations by elimination. A little more on the diagonal
// keeps nearly parallel changes apart, and a change that is not there yet gets the share 0.
func leastSquares(a [depth][depth]*Node, x [depth]*Node) [depth]*Node {
	for i := range depth {
		a[i][i] = MulScalar(a[i][i], 1+1e-5)
	}
	for i := range depth {
		for row := i + 1; row < depth; row++ {
			factor := ratio(a[row][i], a[i][i])
			for j := i + 1; j < depth; j++ {
				a[row][j] = Sub(a[row][j], Mul(factor, a[i][j]))
			}
			x[row] = Sub(x[row], Mul(factor, x[i]))
		}
	}
	for i := depth - 1; i >= 0; i-- {
		for j := i + 1; j < depth; j++ {
			x[i] = Sub(x[i], Mul(a[i][j], x[j]))
		}
		x[i] = ratio(x[i], a[i][i])
	}
	return x
}
