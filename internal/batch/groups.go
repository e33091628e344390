package batch

import (
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// A step adds up the rows of each graph and, where a vertex's only feature is the number of its label, those
// of each label. That is a product with a one-hot matrix, whose cost grows with the number of groups. A CPU is
// quicker to add each row to its group's sum. On a card such a scatter would not repeat exactly.

// longestRun is the most rows whose values are added one by one. A product adds in blocks, and so rounds a longer sum less.
const longestRun = 2048

// Label returns [n, 1], each row's label, where that is its only feature.
func (b Graphs) Label() *Node { return ConvertDType(b.Features, dtypes.Int32) }

// SumByLabel turns x [n, d], whose rows of padding must be zero, into [labels, d].
func (b Graphs) SumByLabel(x *Node, labels int) *Node {
	if ops.ForGPU(x.Graph()) {
		return Einsum("nl,nd->ld", OneHot(Reshape(b.Label(), -1), labels, x.DType()), x)
	}
	return ops.SumByGroup(ops.Barrier(x), b.Label(), labels)
}

// SumByGraph turns x [n, d] into [G, d]. It has a gradient by x.
func (b Graphs) SumByGraph(x *Node) *Node {
	if ops.ForGPU(x.Graph()) || x.Shape().Dim(0) > longestRun {
		return ops.Product(b.Member, x)
	}
	slots := b.Present.Shape().Dim(0)
	withPadding := ops.SumByGroup(ops.Barrier(x), InsertAxes(b.Owner, -1), slots+1)
	return Slice(withPadding, AxisRange(0, slots))
}

// SpreadByGraph is the transpose of SumByGraph: it gives each row its graph's values in x [G, d].
func (b Graphs) SpreadByGraph(x *Node) *Node {
	return Gather(GrowRight(x, 0, 1, 0), InsertAxes(b.Owner, -1))
}
