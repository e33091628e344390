package layer

import (
	"math"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Column turns [n] into [n, 1].
func Column(x *Node) *Node { return InsertAxes(x, -1) }

// Masked zeroes the rows of padding.
func Masked(graphs batch.Graphs, x *Node) *Node { return Mul(x, Column(Sign(graphs.Mask))) }

// Degrees returns each row's sum of edge weights: [n, 1].
func Degrees(graphs batch.Graphs) *Node { return graphs.Propagate(OnesLike(Column(graphs.Mask))) }

// Over divides x by a count that may be zero, where x is too.
func Over(x, count *Node) *Node {
	divisor := Where(GreaterThan(count, ZerosLike(count)), count, OnesLike(count))
	return Mul(x, ops.Barrier(Reciprocal(divisor)))
}

// counted returns [G, n], the number of each graph's vertices that a row stands for.
func counted(graphs batch.Graphs) *Node { return Mul(graphs.Member, InsertAxes(graphs.Counts(), 0)) }

// SumByGraph adds up the rows of each graph's vertices.
func SumByGraph(graphs batch.Graphs, x *Node) *Node { return ops.Product(counted(graphs), x) }

// MeanByGraph returns the mean of each graph's rows, and zero for an empty slot.
func MeanByGraph(graphs batch.Graphs, x *Node) *Node {
	return Over(SumByGraph(graphs, x), ReduceAndKeep(counted(graphs), ReduceSum, 1))
}

// MaxByGraph returns each graph's largest values, and zero for an empty slot.
func MaxByGraph(graphs batch.Graphs, x *Node) *Node {
	winners := Winners(x, Column(graphs.Owner), graphs.Member.Shape().Dim(0)+1)
	return Over(SumByGraph(graphs, Mul(x, winners)), StopGradient(SumByGraph(graphs, winners)))
}

// Winners is 1 where a row of x holds the largest value of its group [n, 1]. A mean over them is a
// maximum whose gradient is shared among ties. GoMLX's own would give each the whole of it.
func Winners(x, group *Node, groups int) *Node {
	x = ops.Barrier(StopGradient(x))
	lowest := BroadcastToDims(ConstAs(x, math.Inf(-1)), groups, x.Shape().Dim(1))
	largest := Gather(ScatterMax(lowest, group, x, false, false), group)
	return StopGradient(ConvertDType(Equal(x, largest), x.DType()))
}
