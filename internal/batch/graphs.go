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
	// Labels [n, 1] is nil unless the Features are one-hot. It is then the position of each 1, or d where there is none.
	Labels *Node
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
	if f.Categories > 0 {
		isVertex := InsertAxes(GreaterThan(b.Mask, ZerosLike(b.Mask)), -1)
		b.Labels = ConvertDType(Where(isVertex, b.Features, ConstAs(b.Mask, f.Categories)), dtypes.Int32)
		b.Features = OneHot(Reshape(b.Labels, -1), f.Categories, b.Mask.DType())
	}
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
