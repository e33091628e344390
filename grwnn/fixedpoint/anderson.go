package fixedpoint

import . "github.com/gomlx/gomlx/core/graph"

// depth is the number of differences between iterates that Anderson's method keeps.
const depth = 3

// mixture is the state of Anderson's method, which iterates g(z) = b + Mz with the residual f = g − z.
type mixture struct {
	count, z, g  *Node
	lastF, lastG *Node
	again        *Node
	// The older changes of f and of g, newest first, and the inner products among those of f.
	changesOfF, changesOfG [depth - 1]*Node
	products               [depth - 1][depth - 1]*Node
}

func (m *mixture) fields() []**Node {
	fields := []**Node{&m.count, &m.z, &m.g, &m.lastF, &m.lastG, &m.again}
	for i := range depth - 1 {
		fields = append(fields, &m.changesOfF[i], &m.changesOfG[i])
		for j := range depth - 1 {
			fields = append(fields, &m.products[i][j])
		}
	}
	return fields
}

// anderson corrects each new g by the mix of its latest changes whose changes of f best cancel f
// (Walker and Ni, 2011). It starts one step after z = 0.
func (s series) anderson(b *Node) (count, z *Node) {
	start := mixture{count: Const(b.Graph(), int32(1)), z: b, g: bounded(Add(b, s.apply(b))), lastF: b, lastG: b}
	noChange, noProduct := ZerosLike(b), ZerosLike(s.perSystem(b))
	for i := range depth - 1 {
		start.changesOfF[i], start.changesOfG[i] = noChange, noChange
		for j := range depth - 1 {
			start.products[i][j] = noProduct
		}
	}
	tested := func(m mixture) mixture {
		m.again = s.unmet(m.count, s.shortfall(Sub(m.g, m.z), m.z))
		return m
	}
	again := func(m mixture) *Node { return m.again }
	end := loop(tested(start), again, func(m mixture) mixture { return tested(s.mix(b, m)) })
	return end.count, end.z
}

// mix is one step of Anderson's method.
func (s series) mix(b *Node, m mixture) mixture {
	f := Sub(m.g, m.z)
	changesOfF := append([]*Node{Sub(f, m.lastF)}, m.changesOfF[:]...)
	changesOfG := append([]*Node{Sub(m.g, m.lastG)}, m.changesOfG[:]...)

	// The normal equations. Only their first row and column are new.
	var products [depth][depth]*Node
	var target [depth]*Node
	for i := range depth {
		products[0][i] = s.dot(changesOfF[0], changesOfF[i])
		products[i][0] = products[0][i]
		target[i] = s.dot(changesOfF[i], f)
	}
	for i := range depth - 1 {
		copy(products[i+1][1:], m.products[i][:])
	}

	z := m.g
	for i, coefficient := range leastSquares(products, target) {
		z = Sub(z, Mul(s.spread(bounded(coefficient)), changesOfG[i]))
	}
	z = bounded(z)

	next := mixture{count: OnePlus(m.count), z: z, g: bounded(Add(b, s.apply(z))), lastF: f, lastG: m.g}
	copy(next.changesOfF[:], changesOfF)
	copy(next.changesOfG[:], changesOfG)
	for i := range depth - 1 {
		copy(next.products[i][:], products[i][:])
	}
	return next
}

// leastSquares solves each system's normal equations by elimination. A little more on the diagonal
// keeps nearly parallel changes apart, and a change that is not there yet gets the coefficient 0.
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
