package ops

import (
	"slices"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
)

// ShortSum sums x over an axis of at most 32 entries, as the first stage of a longer sum.
//
// XLA's CPU backend stores the whole operand of a sum over more than 32 entries, and would merge a
// sum of sums into one.
func ShortSum(x *Node, axis int) *Node { return Barrier(ReduceSum(x, axis)) }

// SumByGroup adds each row of x [n, d] to that of its group [n, 1]: [groups, d].
func SumByGroup(x, group *Node, groups int) *Node {
	zeros := Zeros(x.Graph(), shapes.Make(x.DType(), groups, x.Shape().Dim(1)))
	return ScatterSum(zeros, group, x, false, false)
}

// Total is ReduceAllSum for the result of a long elementwise computation.
func Total(x *Node) *Node {
	if dims := x.Shape().Dimensions; len(dims) == 3 {
		x = ShortSum(ShortSum(x, slices.Index(dims, min(dims[0], dims[1]))), 0)
	}
	return ReduceAllSum(x)
}
