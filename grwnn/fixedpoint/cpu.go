package fixedpoint

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// This file is the plain iteration as a CPU runs it best in training, where each pass over memory counts.
// Where M = D·B·D for a diagonal D, the state y = Dz makes an iteration
//
//	y ← D(b + D·By),
//
// which needs no pass to scale z, and keeps no copy of it. The state also holds the costly half of By. So the
// tests can look at the term that would come next, and the product that passes them also serves the gradient.

const (
	// The entries of the sample lie along the longest axis, between narrowestStride and widestStride apart.
	narrowestStride, widestStride = 16, 32
	// smallestSample is the fewest such entries that tell enough about the others.
	smallestSample = 16
	// finestScaled is the finest tolerance that the rounding of y leaves room for.
	finestScaled = 1e-6
	// negligibleScale is about the root of the smallest float32. A saturated sigmoid gives less.
	negligibleScale = 1e-19
)

// scaledSum is the state of that iteration: y = Dz after count steps, and the first half of By.
type scaledSum struct {
	count, y *Node
	half     []*Node
}

func (p *scaledSum) fields() []**Node {
	p.half = slices.Clone(p.half) // so that setting these fields changes no other state
	fields := []**Node{&p.count, &p.y}
	for i := range p.half {
		fields = append(fields, &p.half[i])
	}
	return fields
}

// sumOnCPU is sum in that form.
func (s series) sumOnCPU(b, weight *Node) (Pass, *lastIteration) {
	scale := s.factors.Scale
	weight = normWeight(weight)
	stateOf := func(count, y *Node) scaledSum {
		y = ops.Barrier(y)
		return scaledSum{count, y, s.factors.First(y)}
	}
	next := func(p scaledSum) scaledSum {
		sum := s.ahead(b, p)
		return stateOf(sum.count, Mul(scale, sum.z))
	}
	// until iterates until the tests hold for the chosen entries.
	until := func(p scaledSum, choose func(*Node) *Node) scaledSum {
		again := func(p scaledSum) *Node {
			finished := s.finished(s.aheadAt(choose, b, p), choose(weight))
			return LogicalAnd(LogicalNot(finished), s.belowCap(p.count))
		}
		return loop(p, again, next)
	}

	zero, y := Const(b.Graph(), int32(0)), Mul(scale, b)
	p := stateOf(zero, y)
	if oneForEachRow := b.Rank() > 1 && b.Shape().Size() == b.Shape().Dim(0); oneForEachRow {
		// With one b for each row, y costs a product no more to read than the scale. A loop would need it stored,
		// so the first iteration is taken outside.
		p = next(scaledSum{zero, y, s.factors.First(y)})
	}
	longest := slices.Max(append([]int{1}, s.shape.Dimensions...))
	if stride := min(longest/smallestSample, widestStride); stride >= narrowestStride {
		// The tests of a sample cost almost nothing, and seldom leave the second loop an iteration to take.
		axis := slices.Index(s.shape.Dimensions, longest)
		p = until(p, func(x *Node) *Node {
			if x == nil || x.IsScalar() || x.Shape().Dim(axis) == 1 {
				return x
			}
			return SliceAxis(x, axis, AxisRange().Stride(stride))
		})
	}
	return s.conclude(b, until(p, everyEntry))
}

// ahead returns the state of the plain iteration one step after p.
func (s series) ahead(b *Node, p scaledSum) partialSum { return s.aheadAt(everyEntry, b, p) }

// aheadAt is ahead for the chosen entries alone.
func (s series) aheadAt(choose func(*Node) *Node, b *Node, p scaledSum) partialSum {
	scale := choose(s.factors.Scale)
	z := s.saturate(Add(choose(b), Mul(scale, choose(s.factors.Second(p.half)))))
	term := Sub(z, unscaled(choose(p.y), scale, z))
	return partialSum{count: OnePlus(p.count), z: z, term: term}
}

func everyEntry(x *Node) *Node { return x }

// unscaled divides y by the scale, and has another value where that is negligible. There y may have
// underflowed, and z would seem to change in every iteration.
func unscaled(y, scale, otherwise *Node) *Node {
	return Where(GreaterThan(scale, ConstAs(scale, negligibleScale)), Div(y, scale), otherwise)
}

// conclude reads the last state. A loop that ended at the cap adds no term, and is judged by the one that would come next.
func (s series) conclude(b *Node, end scaledSum) (Pass, *lastIteration) {
	outcome := s.outcome(b, end.count, func() partialSum { return s.ahead(b, end) })
	for _, field := range end.fields() {
		*field = ops.SavedForBackward(*field)
	}
	scale := s.factors.Scale
	before := StopGradient(unscaled(end.y, scale, BroadcastToShape(b, s.shape)))
	if s.factors.Reuse != nil {
		s.factors.Reuse(before, end.y, end.half)
	}
	tested, met := s.ahead(b, end), s.belowCap(end.count)
	pass := Pass{
		Solution:   StopGradient(ops.Barrier(Where(met, tested.z, before))),
		Iterations: Where(met, tested.count, end.count),
		Outcome:    ops.SavedForBackward(outcome),
	}
	change := Where(met, Sub(Mul(scale, tested.z), end.y), ZerosLike(before))
	return pass, &lastIteration{before: before, scale: scale, product: s.factors.Second(end.half), change: change}
}

// lastIteration is the iteration that met the tests. With z before it, and the term r that it added, it holds z, D, BDz and Dr.
type lastIteration struct{ before, scale, product, change *Node }

// reused gives a symmetric series with p = q its value and its gradient from that iteration's product. It returns z
// before the iteration, Mz, and the entries whose sum is k − qᵀq.
//
// After t steps, qᵀMz holds the series up to qᵀMᵗ⁺¹q. Its term is r = Mᵗ⁺¹q, so rᵀMz holds the next t + 1 terms.
// That gives the value twice the digits of z, which the small differences between hidden graphs need.
// The entries are (q + r) ⊙ Mz = (Dq + Dr) ⊙ BDz, which takes no division.
func (t lastIteration) reused(q *Node) (z, later, rest *Node) {
	return t.before, Mul(t.scale, t.product), Mul(Add(Mul(t.scale, q), t.change), t.product)
}
