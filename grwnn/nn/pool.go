package nn

import (
	"math"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
)

// SumPool turns x [n, d] into [G, d] by adding up the rows of each graph.
func (b Batch) SumPool(x *Node) *Node {
	defer b.vouch()()
	return b.pass().Pooled(b.graphs().SumOverVertices(x))
}

// MeanPool turns x [n, d] into [G, d] by the mean of the rows of each graph.
func (b Batch) MeanPool(x *Node) *Node { return b.meanOver(b.graphs(), x) }

func (b Batch) meanOver(rows batch.Graphs, x *Node) *Node {
	defer b.vouch()()
	return b.pass().Pooled(over(rows.SumOverVertices(x), rows.Orders()))
}

// MaxPool turns x [n, d] into [G, d] by each graph's largest values. Rows that tie share the gradient.
func (b Batch) MaxPool(x *Node) *Node {
	defer b.vouch()()
	graphs, slots := b.graphs(), b.GraphMask().Shape().Dim(0)
	return b.pass().Pooled(largestByGroup(x, column(graphs.Owner), slots+1, graphs.SumOverVertices))
}

// Unpool turns x [G, d] into [n, d] by giving each vertex the row of its graph.
func (b Batch) Unpool(x *Node) *Node {
	defer b.vouch()()
	return Product(Transpose(b.graphs().Member, 0, 1), b.pass().Spread(x))
}

// blockRows is the number of rows that productInBlocks multiplies at once.
const blockRows = 64

// ProductByGraph returns each graph's Sᵀx as [G, k, d], for s [n, k] and x [n, d]. That pools x into
// k soft clusters, to which s assigns the vertices.
func (b Batch) ProductByGraph(s, x *Node) *Node {
	defer b.vouch()()
	b.notes().NeedsOwnRows = true
	member := b.graphs().Member
	slots, rows := member.Shape().Dim(0), x.Shape().Dim(0)
	if rows > slots*blockRows {
		return b.pass().Pooled(b.productInBlocks(s, x))
	}
	own := Mul(InsertAxes(member, 1), InsertAxes(Transpose(s, 0, 1), 0)) // [G, k, n], with zeros for other graphs' rows
	return b.pass().Pooled(Reshape(Product(Reshape(own, -1, rows), x), slots, -1, x.Shape().Dim(1)))
}

// productInBlocks is the same for large graphs, where multiplying those zeros would be most of the work.
// It moves the graphs a block apart, so that no block has rows of two, and adds up each graph's blocks.
func (b Batch) productInBlocks(s, x *Node) *Node {
	g, member, owners := x.Graph(), b.graphs().Member, b.graphs().Owner
	slots, rows := member.Shape().Dim(0), x.Shape().Dim(0)
	blocks := (rows+blockRows-1)/blockRows + slots
	place := Add(Iota(g, owners.Shape(), 0), MulScalar(owners, blockRows))
	apart := func(x *Node) *Node { // [blocks, blockRows, ·]
		empty := Zeros(g, shapes.Make(x.DType(), blocks*blockRows, x.Shape().Dim(1)))
		return Reshape(ScatterSum(empty, column(place), x, true, true), blocks, blockRows, -1)
	}
	products := Product(Transpose(apart(s), 1, 2), apart(x))
	owner := StopGradient(ReduceMax(apart(Transpose(member, 0, 1)), 1)) // [blocks, G]
	sums := Product(Transpose(owner, 0, 1), Reshape(products, blocks, -1))
	return Reshape(sums, slots, -1, x.Shape().Dim(1))
}

// largestByGroup returns the largest values of x in each group, given each row's group [rows, 1] and the function
// that adds rows up by group. It takes the mean of the rows that tie, so that they share the gradient.
func largestByGroup(x, group *Node, groups int, sum func(*Node) *Node) *Node {
	held := Barrier(StopGradient(x))
	lowest := BroadcastToDims(ConstAs(x, math.Inf(-1)), groups, x.Shape().Dim(1))
	largest := Gather(ScatterMax(lowest, group, held, false, false), group)
	winners := StopGradient(ConvertDType(Equal(held, largest), x.DType()))
	return over(sum(Mul(x, winners)), StopGradient(sum(winners)))
}
