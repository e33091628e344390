package fixedpoint

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// This file is the plain iteration as a GPU runs it best. It takes the same iterations and the same tests.
// But the body makes the test itself, and adds the new term to z in place, so no earlier z is copied.

// testedSum is its state: z after count steps, and whether another is due.
type testedSum struct{ count, z, again *Node }

func (p *testedSum) fields() []**Node { return []**Node{&p.count, &p.z, &p.again} }

// sumOnGPU is sum in that form. A loop that ends at the cap is judged by the term that would come next.
func (s series) sumOnGPU(b, weight *Node) Pass {
	g := b.Graph()
	nextZ := func(z *Node) *Node { return s.saturate(Add(b, s.apply(z))) }
	start := testedSum{count: Const(g, int32(0)), z: BroadcastToShape(b, s.shape), again: Const(g, true)}
	again := func(p testedSum) *Node { return p.again }
	next := func(p testedSum) testedSum {
		term := ops.BarrierEverywhere(Sub(nextZ(p.z), p.z))
		sum := partialSum{count: OnePlus(p.count), z: Add(p.z, term), term: term}
		return testedSum{sum.count, sum.z, s.goesOn(sum, weight)}
	}
	end := loop(start, again, next)
	further := partialSum{count: OnePlus(end.count), z: StopGradient(nextZ(end.z)), before: end.z}
	return Pass{Solution: end.z, Iterations: end.count, Outcome: s.outcome(b, end.count, func() partialSum { return further })}
}
