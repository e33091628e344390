package batch

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/xla/ops"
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
	// Kinds divide the edges by their labels, if the model tells those apart in its walks.
	Kinds []Kind
	// Clusters is nil unless the model finds any.
	Clusters *Clusters
	// Edges is nil unless the model reads edge features.
	Edges *Edges

	merged bool
}

// Read takes the nodes of the tensors that Pack returned.
func (f Format) Read(nodes []*Node) Graphs {
	next := func() *Node {
		n := nodes[0]
		nodes = nodes[1:]
		return n
	}
	table := func(weighted bool) (t tableNodes) {
		t.entries = next()
		if weighted {
			t.weights = next()
		}
		return t
	}
	var adjacency func(levels int, weighted bool) *Adjacency
	adjacency = func(levels int, weighted bool) *Adjacency {
		a := &Adjacency{first: table(weighted)}
		if levels > 1 {
			a.chunks, a.hubOf, a.hubs = table(weighted), table(false), adjacency(levels-1, false)
		}
		return a
	}

	bothWays := func(d depth) (forward, reverse *Adjacency) {
		forward = adjacency(d.Levels, f.Weighted)
		if !f.Directed {
			return forward, forward
		}
		return forward, adjacency(d.ReverseLevels, f.Weighted)
	}

	b := Graphs{Owner: next(), Mask: next(), Present: next(), Features: next()}
	b.Adjacency, b.Reverse = bothWays(f.depth)
	for _, d := range f.Kinds {
		if d.Levels > 0 {
			forward, reverse := bothWays(d)
			b.Kinds = append(b.Kinds, Kind{Adjacency: forward, Reverse: reverse})
		}
	}
	b.Member, b.merged = b.members(), f.Merged
	if f.Clustered {
		b.Clusters = readClusters(b, next)
	}
	if f.EdgeWidth > 0 {
		b.Edges = b.edges(next(), next())
		b.Edges.Features = next()
		if f.EdgeMeasures > 0 {
			b.Edges.Measures = next()
		}
	}
	return b
}

// AsConstants puts all the packer's graphs into a computation, as one batch.
func (p *Packer) AsConstants(g *Graph) Graphs {
	return p.Read(xslices.Map(p.Pack(p.All()), func(t *tensors.Tensor) *Node { return ConstTensor(g, t) }))
}

func (b Graphs) members() *Node {
	slot := Iota(b.Owner.Graph(), shapes.Make(dtypes.Int32, b.Present.Shape().Dim(0), b.Owner.Shape().Dim(0)), 0)
	return ConvertDType(Equal(slot, InsertAxes(b.Owner, 0)), b.Present.DType())
}

// Counts returns [n], the number of vertices that each row stands for.
func (b Graphs) Counts() *Node {
	if !b.merged {
		return b.Mask
	}
	return Square(b.Mask)
}

// Degrees returns [n, 1], the sum of the weights of the edges that leave each vertex.
func (b Graphs) Degrees() *Node { return b.Propagate(OnesLike(InsertAxes(b.Mask, -1))) }

// Orders returns [G, 1], the number of each graph's vertices.
func (b Graphs) Orders() *Node { return b.SumByGraph(InsertAxes(b.Counts(), -1)) }

// Propagate returns A·x for x [n, d], with zero in the rows of padding. It has a gradient by x.
//
// The adjacency of merged rows is scaled by the roots of their counts, which this undoes.
func (b Graphs) Propagate(x *Node) *Node {
	roots := InsertAxes(b.Mask, -1)
	if !b.merged {
		return b.scaledProduct(Mul(x, roots), roots)
	}
	inverse := ops.Barrier(Div(Sign(roots), MaxScalar(roots, 1)))
	return Mul(b.scaledProduct(Mul(x, roots), Sign(roots)), inverse)
}

// scaledProduct multiplies x by the adjacency as it is packed. Real [n, 1] is 0 for padding and otherwise 1.
func (b Graphs) scaledProduct(x, real *Node) *Node {
	return ops.CustomGradient(b.Adjacency.Times(ops.Barrier(x), 0), []*Node{x}, func(upstream *Node) []*Node {
		return []*Node{b.Reverse.Times(ops.Barrier(Mul(upstream, real)), 0)}
	})
}

// Adjacency is a sparse matrix [n, n] inside a computation.
type Adjacency struct {
	first, chunks, hubOf tableNodes
	hubs                 *Adjacency // adds up the chunks; nil if there are none
}

type tableNodes struct{ entries, weights *Node }

// Times multiplies x by the matrix along the given axis of x, 0 or 1. The rows of padding
// in x must be zero, and x should have passed an ops.Barrier.
func (a *Adjacency) Times(x *Node, axis int) *Node {
	dims, copies := x.Shape().Dimensions, 1
	if axis == 1 {
		copies = dims[0]
	}
	return Reshape(a.times(Reshape(x, copies*dims[axis], -1), copies), dims...)
}

// times multiplies each of the copies in x [copies·items, ·].
func (a *Adjacency) times(x *Node, copies int) *Node {
	sum := ReduceSum(a.first.gather(x, copies), 0)
	if a.hubs != nil {
		hubs := ops.Barrier(ReduceSum(a.chunks.gather(x, copies), 0))
		if !a.hubs.isIdentity() {
			hubs = a.hubs.times(hubs, copies)
		}
		sum = Add(sum, Squeeze(a.hubOf.gather(hubs, copies), 0))
	}
	return ops.Barrier(sum)
}

// isIdentity holds for the hubs' level if each hub has one chunk. Hubs and chunks then have the same numbers.
func (a *Adjacency) isIdentity() bool { return a.hubs == nil && a.first.entries.Shape().Dim(0) == 1 }

// Max returns the largest value among each row's neighbours in x [n, d], whatever the edges weigh.
// X must not be negative, and its rows of padding must be zero. It has a gradient by x.
func (a *Adjacency) Max(x *Node) *Node {
	rows := func(t tableNodes, x *Node) *Node { return Gather(x, InsertAxes(t.entries, -1)) }
	candidates := rows(a.first, x)
	if a.hubs != nil {
		candidates = Concatenate([]*Node{candidates, rows(a.hubOf, a.hubs.Max(ops.Largest(rows(a.chunks, x), 0)))}, 0)
	}
	return ops.Largest(candidates, 0)
}

// Squared returns the matrix with each entry squared.
func (a *Adjacency) Squared() *Adjacency {
	squared := *a
	for _, t := range []*tableNodes{&squared.first, &squared.chunks} {
		if t.weights != nil {
			t.weights = Square(t.weights)
		}
	}
	return &squared
}

// gather returns the weighted rows of x that the table lists: [width, copies·items, ·].
func (t tableNodes) gather(x *Node, copies int) *Node {
	width, items := t.entries.Shape().Dim(0), t.entries.Shape().Dim(1)
	repeat := func(table *Node) *Node {
		return BroadcastToDims(Reshape(table, width, 1, items), width, copies, items)
	}
	entries := repeat(t.entries)
	if copies > 1 {
		entries = Add(entries, MulScalar(Iota(x.Graph(), entries.Shape(), 1), x.Shape().Dim(0)/copies))
	}
	rows := Gather(x, Reshape(entries, width, -1, 1))
	if t.weights != nil {
		rows = Mul(rows, Reshape(repeat(t.weights), width, -1, 1))
	}
	return rows
}
