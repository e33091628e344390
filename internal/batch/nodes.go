package batch

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/internal/compat"
)

// Graphs is a batch inside a computation: G slots for graphs, and n rows for their vertices.
type Graphs struct {
	// Member [G, n] is 1 where a row is a vertex of a graph, and otherwise 0.
	Member *Node
	// Owner [n] is the slot of each row's graph, or G for padding.
	Owner *Node
	// Mask [n] is 1 for a vertex and 0 for padding. For merged vertices it is the root of their number.
	Mask *Node
	// Present [G] is 1 for a slot that holds a graph.
	Present *Node
	// Features [n, d] describes the vertices.
	Features *Node
	// Adjacency is A, and Reverse is Aᵀ. They are the same pointer if the graphs are undirected.
	Adjacency, Reverse *Adjacency
}

// Read takes the nodes of the tensors that Pack returned.
func (f Format) Read(nodes []*Node) Graphs {
	next := func() *Node {
		n := nodes[0]
		nodes = nodes[1:]
		return n
	}
	table := func() (t tableNodes) {
		if t.neighbours = next(); f.Weighted {
			t.weights = next()
		}
		return t
	}
	adjacency := func() *Adjacency {
		a := &Adjacency{first: table()}
		if f.Overflow {
			a.further, a.chunkRows = table(), next()
		}
		return a
	}

	b := Graphs{Owner: next(), Mask: next(), Present: next(), Features: next(), Adjacency: adjacency()}
	if b.Reverse = b.Adjacency; f.Directed {
		b.Reverse = adjacency()
	}
	g, dtype, slots := b.Owner.Graph(), b.Present.DType(), b.Present.Shape().Dim(0)
	slot := Iota(g, shapes.Make(dtypes.Int32, slots, b.Owner.Shape().Dim(0)), 0)
	b.Member = ConvertDType(Equal(slot, InsertAxes(b.Owner, 0)), dtype)
	return b
}

// Propagate returns A·x for x [n, d], whose rows of padding must be zero. It has a gradient by x.
func (b Graphs) Propagate(x *Node) *Node {
	return compat.CustomGradient(b.Adjacency.Times(compat.Outside, x, 0), []*Node{x}, func(upstream *Node) []*Node {
		return []*Node{b.Reverse.Times(compat.Outside, Mul(upstream, InsertAxes(b.Mask, -1)), 0)}
	})
}

// Adjacency is a sparse matrix [n, n] inside a computation.
type Adjacency struct {
	first, further tableNodes
	chunkRows      *Node
}

type tableNodes struct{ neighbours, weights *Node }

// Times multiplies x by the matrix along the given axis of x, 0 or 1. The rows of padding
// in x must be zero. Every node of the matrix is read through use, so it can run inside a loop.
func (a *Adjacency) Times(use func(*Node) *Node, x *Node, axis int) *Node {
	dims := x.Shape().Dimensions
	copies, n := 1, dims[axis]
	if axis == 1 {
		copies = dims[0]
	}
	flat := Reshape(x, copies*n, -1)
	// spread repeats [k, rows] as [k, copies·rows, 1], adding step for each copy.
	spread := func(table *Node, step int) *Node {
		k, rows := table.Shape().Dim(0), table.Shape().Dim(1)
		repeated := BroadcastToDims(Reshape(table, k, 1, rows), k, copies, rows)
		if step != 0 && copies > 1 {
			repeated = Add(repeated, MulScalar(Iota(x.Graph(), repeated.Shape(), 1), step))
		}
		return Reshape(repeated, k, copies*rows, 1)
	}
	sum := func(t tableNodes) *Node {
		neighbours := Gather(flat, spread(use(t.neighbours), n)) // [width, copies·rows, ·]
		if t.weights != nil {
			neighbours = Mul(neighbours, spread(use(t.weights), 0))
		}
		return ReduceSum(neighbours, 0)
	}
	y := sum(a.first)
	if a.chunkRows != nil {
		y = ScatterSum(y, Reshape(spread(InsertAxes(use(a.chunkRows), 0), n), -1, 1), sum(a.further), false, false)
	}
	return Reshape(y, dims...)
}
