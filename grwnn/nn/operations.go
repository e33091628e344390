package nn

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// ReLU is max(x, 0).
func ReLU(x *Node) *Node { return MaxScalar(x, 0) }

// Product is the matrix product of a [m, k] and b [k, n], or of two equally long stacks of them.
func Product(a, b *Node) *Node { return ops.Product(a, b) }

// Largest is the maximum over one axis. Values that tie share the gradient, where GoMLX's ReduceMax gives each
// the whole of it. Vertices that look alike tie all the time.
func Largest(x *Node, axis int) *Node { return ops.Largest(x, axis) }

// Barrier changes no value. On a CPU it makes XLA store x, and its gradient, where it would otherwise compute
// them again in each operation that reads them. Try it on a cheap tensor that is gathered, scattered or broadcast.
func Barrier(x *Node) *Node { return ops.Barrier(x) }

// Lookup returns [n, d], the rows of a short table [rows, d] at the integer indices [n, 1].
// Unlike that of GoMLX's Gather, its gradient repeats exactly on a GPU.
func Lookup(table, indices *Node) *Node {
	rows := table.Shape().Dim(0)
	return ops.CustomGradient(Barrier(Gather(table, indices)), []*Node{table}, func(upstream *Node) []*Node {
		if ops.ForGPU(table.Graph()) { // where a scatter adds in no fixed order
			return []*Node{Einsum("nr,nd->rd", OneHot(Reshape(indices, -1), rows, upstream.DType()), upstream)}
		}
		return []*Node{ops.SumByGroup(Barrier(upstream), indices, rows)}
	})
}

// column turns [n] into [n, 1].
func column(x *Node) *Node { return InsertAxes(x, -1) }

// over divides x by a count that may be zero, where x is too.
func over(x, count *Node) *Node {
	divisor := Where(GreaterThan(count, ZerosLike(count)), count, OnesLike(count))
	return Mul(x, Barrier(Reciprocal(divisor)))
}
