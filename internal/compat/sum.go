package compat

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// ShortSum sums x over an axis of at most 32 entries, as the first stage of a longer sum.
//
// XLA's CPU backend stores the whole operand of a sum over more than 32 entries, and it merges a sum
// of sums into one. The minimum changes no finite value, and keeps the stages apart.
func ShortSum(x *Node, axis int) *Node {
	if x.DType() == dtypes.Float64 {
		return MinScalar(ReduceSum(x, axis), math.MaxFloat64)
	}
	return MinScalar(ReduceSum(x, axis), math.MaxFloat32)
}

// Total is ReduceAllSum for the result of a long elementwise computation.
func Total(x *Node) *Node {
	if dims := x.Shape().Dimensions; len(dims) == 3 {
		x = ShortSum(ShortSum(x, slices.Index(dims, min(dims[0], dims[1]))), 0)
	}
	return ReduceAllSum(x)
}

// Stored returns x, computed into memory in its own shape. It has no gradient. Without it XLA fuses
// a computation into a reshape that follows, and then does not vectorise it.
// It is a loop that never runs, on a condition that XLA cannot foresee.
func Stored(x *Node) *Node {
	return Loop([]*Node{x}, func(_ func(*Node) *Node, state []*Node) *Node {
		first := Reshape(Slice(Reshape(state[0], -1), AxisElem(0)))
		return LessThan(Abs(first), ConstAs(first, -1))
	}, func(_ func(*Node) *Node, state []*Node) []*Node { return []*Node{Neg(state[0])} })[0]
}
