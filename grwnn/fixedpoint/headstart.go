package fixedpoint

import (
	"cmp"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
)

// This file is a fast path for the first turns of the iteration, in which its tests cannot hold yet.
// Where M = D·B·D for a diagonal D, the state y = Dz makes a turn
//
//	y ← D(b + D·By),
//
// which needs no pass to scale z, keeps no copy of it, and tests nothing. That halves its time on a CPU.
// A sample of the entries tells when to hand over to the plain loop, which alone decides when to stop.

// sampleStride is the distance between two entries of the sample, along the first axis.
const sampleStride = 16

// scaledSum is the state of the head start: y = Dz after count steps, and what the sample has shown.
type scaledSum struct {
	count, y *Node
	// sample holds some entries of z. Last and expected are the squared norms, relative to theirs,
	// of the last term and of the next one if it falls at the same rate.
	sample, last, expected *Node
}

func (p *scaledSum) fields() []**Node {
	return []**Node{&p.count, &p.y, &p.sample, &p.last, &p.expected}
}

// wantsHeadStart holds in training on a CPU. The head start now and then takes a turn more than the tests
// ask for, so it is not used where iterations are counted as the paper does, or systems are judged alone.
func (s series) wantsHeadStart() bool {
	return s.factors != nil && s.OneNorm && !s.BackwardSolve && s.MaxIterations != 1
}

// headStart returns the state of the plain iteration at about the turn in which its tests first hold.
func (s series) headStart(b *Node) partialSum {
	scale, inner := s.factors.Scale, s.factors.Inner
	tolerance := cmp.Or(s.Tolerance, DefaultTolerance)
	sampled := func(x *Node) *Node { return Slice(BroadcastToShape(x, s.shape), AxisRange().Stride(sampleStride)) }
	unscaled := func(y, scale, b *Node) *Node { // where D is zero, z is b
		return Where(GreaterThan(scale, ConstAs(scale, 0)), Div(y, scale), BroadcastToShape(b, y.Shape()))
	}
	nextZ := func(use Use, y *Node) *Node { return s.saturate(Add(use(b), Mul(use(scale), inner(use, y)))) }

	one := ConstAs(b, 1)
	start := scaledSum{count: Const(b.Graph(), int32(0)), y: Mul(scale, b), sample: sampled(b), last: one, expected: one}
	again := func(_ Use, p scaledSum) *Node {
		return LogicalAnd(GreaterThan(p.expected, ConstAs(p.expected, tolerance*tolerance)), s.belowCap(OnePlus(p.count)))
	}
	next := func(use Use, p scaledSum) scaledSum {
		y := compat.Stored(Mul(use(scale), nextZ(use, p.y)))
		sample := compat.Stored(unscaled(sampled(y), sampled(use(scale)), sampled(use(b))))
		last := Div(compat.Total(Square(Sub(sample, p.sample))), compat.Total(Square(sample)))
		return scaledSum{count: OnePlus(p.count), y: y, sample: sample, last: last, expected: Div(Square(last), p.last)}
	}
	end := loop(start, again, next)
	return partialSum{count: OnePlus(end.count), z: StopGradient(nextZ(compat.Outside, end.y)), before: unscaled(end.y, scale, b)}
}
