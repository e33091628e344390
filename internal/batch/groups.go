package batch

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Adding up the rows of each graph is a product with a one-hot matrix, whose cost grows with the number of graphs.
// A CPU is quicker to add each row to its graph's sum. On a GPU such a scatter would not repeat exactly.

// longestRun is the most rows whose values are added one by one. A product adds in blocks, and so rounds a longer sum less.
const longestRun = 2048

// SumByGraph turns x [n, d] into [G, d]. It has a gradient by x.
func (b Graphs) SumByGraph(x *Node) *Node {
	if ops.ForGPU(x.Graph()) || x.Shape().Dim(0) > longestRun {
		return ops.Product(b.Member, x)
	}
	slots := b.Present.Shape().Dim(0)
	withPadding := ops.SumByGroup(ops.Barrier(x), InsertAxes(b.Owner, -1), slots+1)
	return Slice(withPadding, AxisRange(0, slots))
}

// SumOverVertices is SumByGraph with a row counted once for each vertex that it stands for.
func (b Graphs) SumOverVertices(x *Node) *Node {
	if b.merged {
		x = Mul(x, InsertAxes(b.Counts(), -1))
	}
	return b.SumByGraph(x)
}

// SpreadByGraph is the transpose of SumByGraph: it gives each row its graph's values in x [G, d].
func (b Graphs) SpreadByGraph(x *Node) *Node {
	return Gather(GrowRight(x, 0, 1, 0), InsertAxes(b.Owner, -1))
}
