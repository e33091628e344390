package layer

import (
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// blockRows is the number of rows that [productInBlocks] multiplies at once.
const blockRows = 64

// ProductByGraph returns each graph's Sᵀx as [G, k, width], for s [n, k] and x [n, width].
func ProductByGraph(graphs batch.Graphs, s, x *Node) *Node {
	slots, rows := graphs.Member.Shape().Dim(0), x.Shape().Dim(0)
	if rows > slots*blockRows {
		return productInBlocks(graphs, s, x)
	}
	own := Mul(InsertAxes(graphs.Member, 1), InsertAxes(Transpose(s, 0, 1), 0)) // [G, k, n], with zeros for other graphs' rows
	return Reshape(ops.Product(Reshape(own, -1, rows), x), slots, -1, x.Shape().Dim(1))
}

// productInBlocks is the same for large graphs, where multiplying those zeros would be most of the work.
// It moves the graphs a block apart, so that no block has rows of two, and adds up each graph's blocks.
func productInBlocks(graphs batch.Graphs, s, x *Node) *Node {
	g, slots, rows := x.Graph(), graphs.Member.Shape().Dim(0), x.Shape().Dim(0)
	blocks := (rows+blockRows-1)/blockRows + slots
	place := Add(Iota(g, graphs.Owner.Shape(), 0), MulScalar(graphs.Owner, blockRows))
	apart := func(x *Node) *Node { // [blocks, blockRows, ·]
		empty := Zeros(g, shapes.Make(x.DType(), blocks*blockRows, x.Shape().Dim(1)))
		return Reshape(ScatterSum(empty, Column(place), x, true, true), blocks, blockRows, -1)
	}
	products := ops.Product(Transpose(apart(s), 1, 2), apart(x))
	owner := StopGradient(ReduceMax(apart(Transpose(graphs.Member, 0, 1)), 1)) // [blocks, G]
	sums := ops.Product(Transpose(owner, 0, 1), Reshape(products, blocks, -1))
	return Reshape(sums, slots, -1, x.Shape().Dim(1))
}
