package ops

import . "github.com/gomlx/gomlx/core/graph"

// CustomGradient returns value, with backward as its gradient by the inputs. Given the gradient
// of the loss by value, backward returns the gradient by each input. It runs during Gradient.
//
// GoMLX's own custom gradient has one input. So each input is wrapped, tied to the value by a
// branch that is never taken, and the result wrapped again: the outer wrapper runs first and
// leaves the gradients for the inner ones.
func CustomGradient(value *Node, inputs []*Node, backward func(upstream *Node) []*Node) *Node {
	var gradients []*Node
	tied, always := StopGradient(value), Const(value.Graph(), true)
	for i, input := range inputs {
		wrapped := IdentityWithCustomGradient(input, func(_, _ *Node) *Node { return gradients[i] })
		tied = Where(always, tied, ReduceAllSum(wrapped))
	}
	return IdentityWithCustomGradient(tied, func(_, upstream *Node) *Node {
		gradients = backward(upstream)
		return upstream
	})
}

// Product is the matrix product of a [m, k] and b [k, n], or of two equally long stacks of them.
func Product(a, b *Node) *Node {
	equation := "mk,kn->mn"
	if a.Rank() == 3 {
		equation = "smk,skn->smn"
	}
	return Kept(Einsum(equation, KeptGradient(a), b))
}

// Largest is ReduceMax over one axis, with the gradient shared among ties. GoMLX gives each of them
// the whole gradient, and vertices that look alike tie all the time.
func Largest(x *Node, axis int) *Node {
	x = Barrier(x)
	largest := ReduceAndKeep(x, ReduceMax, axis)
	return CustomGradient(Squeeze(largest, axis), []*Node{x}, func(upstream *Node) []*Node {
		winners := ConvertDType(Equal(x, largest), x.DType())
		return []*Node{Mul(winners, Div(InsertAxes(upstream, axis), ReduceAndKeep(winners, ReduceSum, axis)))}
	})
}
