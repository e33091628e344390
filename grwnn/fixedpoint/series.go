package fixedpoint

import (
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
)

// series is the plain iteration z ← b + Mz from z = b. After t steps z is the sum of the terms
// b, Mb, …, Mᵗb, and its last change is the last term.
type series struct {
	apply, perSystem, spread Func
	factors                  *Factors // of apply, or nil
	shape                    shapes.Shape
	Settings
	// proved is nil if b is not negative, and the series then proves its own convergence. A b of
	// both signs cannot, so proved says for each system whether the forward pass did.
	proved *Node
}

func (s series) signed() bool { return s.proved != nil }

// partialSum is the state of the iteration: z after count steps, and z one step earlier.
type partialSum struct {
	count, z, before *Node
	term             *Node // z − before, where that is known in place of before
}

func (p *partialSum) fields() []**Node { return []**Node{&p.count, &p.z, &p.before} }

func (p partialSum) lastTerm() *Node {
	if p.term != nil {
		return p.term
	}
	return Sub(p.z, p.before)
}

// sum is the plain loop: it adds one term after another until the tests hold.
func (s series) sum(b, weight *Node) Pass {
	weight = normWeight(weight)
	start := partialSum{count: Const(b.Graph(), int32(0)), z: BroadcastToShape(b, s.shape), before: Zeros(b.Graph(), s.shape)}
	again := func(p partialSum) *Node { return s.goesOn(p, weight) }
	next := func(p partialSum) partialSum {
		z := Add(b, s.apply(p.z))
		return partialSum{count: OnePlus(p.count), z: s.saturate(z), before: p.z}
	}
	end := loop(start, again, next)
	return Pass{Solution: end.z, Iterations: end.count, Outcome: s.outcome(b, end.count, func() partialSum { return end })}
}

// normWeight turns a system's weight, if there is one, into that of its squares.
func normWeight(weight *Node) *Node {
	if weight == nil {
		return nil
	}
	return Square(Div(weight, largest(weight)))
}
