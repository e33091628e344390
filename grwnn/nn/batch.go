package nn

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
)

// Batch is some graphs and the architecture's weights, inside a computation.
//
// The vertices of all its graphs are the n rows of one matrix, and the graphs have G slots. Some rows
// and slots are padding, so that batches of about one size share a compiled program. The methods
// ignore what a row of padding holds, as long as it is finite.
type Batch batch.SealedPass

func (b Batch) pass() *batch.Pass    { return batch.Inside(b) }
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

// Unpool turns x [G, d] into [n, d] by giving each vertex the row of its graph.
func (b Batch) Unpool(x *Node) *Node { return Product(Transpose(b.graphs().Member, 0, 1), x) }
