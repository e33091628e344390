package nn

import (
	"errors"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
)

// Batch is some graphs and the architecture's weights, inside a computation.
//
// The vertices of all its graphs are the n rows of one matrix, and the graphs have G slots. Some rows
// and slots are padding, so that batches of about one size share a compiled program. The methods
// ignore what a row of padding holds, as long as it is finite.
type Batch layer.Sealed

func (b Batch) pass() *layer.Pass    { return layer.Inside(b) }
func (b Batch) graphs() batch.Graphs { return b.pass().Graphs }

// Weight returns the tensor of the [Param] with this name.
func (b Batch) Weight(name string) *Node { return b.pass().Weight(name) }

// Training is false when the graphs are only scored.
func (b Batch) Training() bool { return b.pass().Training }

// Features returns [n, Shape.Features]: each vertex's attributes and then its labels one-hot,
// or its degree if it has neither.
func (b Batch) Features() *Node { return b.graphs().Features }

// VertexMask returns [n], with 1 for a vertex and 0 for padding.
func (b Batch) VertexMask() *Node { return b.graphs().Mask }

// GraphMask returns [G], with 1 for a graph and 0 for an empty slot.
func (b Batch) GraphMask() *Node { return b.graphs().Present }

// Degrees returns [n, 1], the sum of the weights of the edges that leave each vertex.
func (b Batch) Degrees() *Node { return layer.Degrees(b.graphs()) }

// SumNeighbours returns A·x for x [n, d]: each vertex gets the sum of the rows that its edges lead to,
// each times the weight of the edge.
func (b Batch) SumNeighbours(x *Node) *Node { return b.graphs().Propagate(x) }

// MeanNeighbours is SumNeighbours over Degrees, and zero for a vertex with no neighbours.
func (b Batch) MeanNeighbours(x *Node) *Node { return layer.Over(b.SumNeighbours(x), b.Degrees()) }

// SumPool turns x [n, d] into [G, d] by adding up the rows of each graph.
func (b Batch) SumPool(x *Node) *Node { return layer.SumByGraph(b.graphs(), x) }

// MeanPool turns x [n, d] into [G, d] by the mean of the rows of each graph.
func (b Batch) MeanPool(x *Node) *Node { return layer.MeanByGraph(b.graphs(), x) }

// MaxPool turns x [n, d] into [G, d] by each graph's largest values. Rows that tie share the gradient.
func (b Batch) MaxPool(x *Node) *Node { return layer.MaxByGraph(b.graphs(), x) }

// Edges lists the m edges of a batch, each in both directions, for messages that depend on the edge.
// The padding is loops at a row of padding.
type Edges struct{ list *batch.Edges }

// Edges returns the batch's edges. The architecture must have been registered with EdgeFeatures.
func (b Batch) Edges() Edges {
	list := b.graphs().Edges
	if list == nil {
		panic(errors.New("the forward function reads the edges, so it must be registered with EdgeFeatures"))
	}
	return Edges{list}
}

// Features returns [m, Shape.EdgeFeatures]: each edge's labels one-hot, its weight, whether it leads to the
// next token of a syntax tree, and whether it runs against its direction. Those that the dataset lacks are left out.
func (e Edges) Features() *Node { return e.list.Features }

// From returns [m, d], the row of x [n, d] at which each edge starts.
func (e Edges) From(x *Node) *Node { return Gather(x, e.list.From) }

// To returns [m, d], the row of x [n, d] at which each edge ends.
func (e Edges) To(x *Node) *Node { return Gather(x, e.list.To) }

// Sum turns messages [m, d] into [n, d] by adding up those that arrive at each vertex.
func (e Edges) Sum(messages *Node) *Node { return e.list.Collect(messages) }
