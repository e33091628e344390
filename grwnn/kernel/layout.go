package kernel

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// layout is the order in which a value for each row, hidden graph and hidden vertex is stored. The
// fastest order depends on the size c of the hidden graphs.
type layout interface {
	// store converts from [n, N, c], and load converts back.
	store(x *Node) *Node
	load(x *Node) *Node
	// storeHidden converts from [N, c, c].
	storeHidden(h *Node) *Node
	// logits returns the dot products of x [n, d] with q [N, c, d].
	logits(x, q *Node) *Node
	// rowAxis is the axis of length n.
	rowAxis() int
	// mix multiplies the c values of each row by their hidden graph's symmetric matrix.
	mix(h, x *Node) *Node
	// fuses tells whether mix is computed within the pass that reads it, at little cost.
	fuses() bool
	// outer sums the outer products of x and y over the rows, and is stored like h.
	outer(x, y *Node) *Node
	// overHidden sums over the hidden vertices: [n, N].
	overHidden(x *Node) *Node
}

// layoutFor returns the faster layout for hidden graphs of c vertices.
func layoutFor(c int) layout {
	if c > batch.SideBySide {
		return large{}
	}
	return small{}
}

// small stores [n, c, N] and [c, c, N], so that each vector instruction serves many hidden graphs.
type small struct{}

func (small) store(x *Node) *Node       { return Transpose(x, 1, 2) }
func (small) load(x *Node) *Node        { return Transpose(x, 1, 2) }
func (small) storeHidden(h *Node) *Node { return TransposeAllAxes(h, 1, 2, 0) }
func (small) rowAxis() int              { return 0 }
func (small) fuses() bool               { return true }
func (small) overHidden(x *Node) *Node  { return ReduceSum(x, 1) }

func (small) logits(x, q *Node) *Node {
	flat := ops.Product(x, Reshape(Transpose(q, 0, 2), x.Shape().Dim(1), -1))
	return IdentityWithCustomGradient(Reshape(flat, -1, q.Shape().Dim(1), q.Shape().Dim(0)),
		func(_, gradient *Node) *Node { return ops.Barrier(gradient) })
}

func (small) mix(h, x *Node) *Node {
	column := func(j int) *Node { return Mul(Slice(x, AxisRange(), AxisElem(j)), Slice(h, AxisElem(j))) }
	sum := column(0)
	for j := 1; j < h.Shape().Dim(0); j++ {
		sum = Add(sum, column(j))
	}
	return sum
}

// outer sums in blocks, because XLA would store all n·c·c·N products of a longer sum.
func (small) outer(x, y *Node) *Node {
	c, count := x.Shape().Dim(1), x.Shape().Dim(2)
	if !ops.Fuses(x.Graph()) {
		return outerByRow(x, y)
	}
	if count%batch.VectorWidth == 0 && !ops.ForGPU(x.Graph()) {
		return outerByVector(x, y)
	}
	products := Mul(Reshape(x, -1, batch.Block, c, 1, count), Reshape(y, -1, batch.Block, 1, c, count))
	return ReduceSum(ops.ShortSum(products, 1), 0)
}

// outerByRow is outer for one row of the result at a time, so that no operation makes a tensor larger than x.
func outerByRow(x, y *Node) *Node {
	var rows []*Node
	for i := range x.Shape().Dim(1) {
		rows = append(rows, ReduceSum(Mul(Slice(x, AxisRange(), AxisElem(i)), y), 0))
	}
	return Stack(rows, 0)
}

// outerByVector is outer for one vector of hidden graphs at a time. A CPU then keeps a block of x in its registers
// while it goes through the c columns of y.
func outerByVector(x, y *Node) *Node {
	const rows = batch.Block / 2 // which leaves registers to spare
	c, count := x.Shape().Dim(1), x.Shape().Dim(2)
	blocks := func(x *Node) *Node { // [blocks, rows, vectors, c, VectorWidth]
		return Transpose(Reshape(x, -1, rows, c, count/batch.VectorWidth, batch.VectorWidth), 2, 3)
	}
	products := Mul(InsertAxes(blocks(x), 4), InsertAxes(blocks(y), 3))
	sums := ops.Barrier(ReduceSum(ops.ShortSum(products, 1), 0)) // [vectors, c, c, VectorWidth]
	return Reshape(TransposeAllAxes(sums, 1, 2, 0, 3), c, c, count)
}

// large stores [N, n, c] and [N, c, c], for one matrix product for each hidden graph.
type large struct{}

func (large) store(x *Node) *Node       { return Transpose(x, 0, 1) }
func (large) load(x *Node) *Node        { return Transpose(x, 0, 1) }
func (large) storeHidden(h *Node) *Node { return h }
func (large) rowAxis() int              { return 1 }
func (large) fuses() bool               { return false }
func (large) overHidden(x *Node) *Node  { return Transpose(ReduceSum(x, 2), 0, 1) }
func (large) mix(h, x *Node) *Node      { return Einsum("gni,gij->gnj", x, h) }
func (large) outer(x, y *Node) *Node    { return Einsum("gni,gnj->gij", x, y) }

func (large) logits(x, q *Node) *Node {
	return ops.Product(BroadcastPrefix(x, q.Shape().Dim(0)), Transpose(q, 1, 2))
}
