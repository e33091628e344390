package nn

import (
	"errors"
	"fmt"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
)

// Batch is some graphs and the architecture's weights, inside a computation.
//
// The vertices of all its graphs are the n rows of one matrix, and the graphs have G slots. Some rows
// and slots are padding, so that batches of about one size share a compiled program. The methods
// ignore what a row of padding holds, as long as it is finite.
type Batch batch.SealedPass

func (b Batch) pass() *batch.Pass    { return batch.Inside(b) }
func (b Batch) graphs() batch.Graphs { return b.pass().Graphs }
func (b Batch) notes() *batch.Notes  { return &b.pass().Notes }

// vouch says that the nodes until end is called keep the graphs apart. Where all of an architecture's do,
// training may split its batches. Merged vertices are allowed for too, unless the notes say otherwise.
func (b Batch) vouch() (end func()) { return b.pass().Vouch() }

// Weight returns the tensor of the [Param] with this name.
func (b Batch) Weight(name string) *Node {
	weight, listed := b.pass().Weights[name]
	if !listed {
		panic(fmt.Errorf("the forward function reads the weight %q, which Params does not list", name))
	}
	return weight
}

// Training is false when the graphs are only scored.
func (b Batch) Training() bool { return b.pass().Training }

// Random returns new values, uniform in [0, 1) and shaped like its argument. Only training has them.
func (b Batch) Random(like *Node) *Node {
	if !b.Training() {
		panic(errors.New("the forward function draws random numbers outside training: ask Batch.Training first"))
	}
	return b.pass().Random(like)
}

// Features returns [n, Shape.Features]: each vertex's attributes and then its labels one-hot,
// or its degree if it has neither. Where Shape.LabelColumns is not zero, read them with [Batch.Embed].
func (b Batch) Features() *Node { return b.graphs().Features }

// VertexMask returns [n], with 1 for a vertex and 0 for padding. If only [Batch.BatchNorm]
// reads it, equivalent vertices may share a row, and it is then their number.
func (b Batch) VertexMask() *Node { return b.graphs().Counts() }

// GraphMask returns [G], with 1 for a graph and 0 for an empty slot.
func (b Batch) GraphMask() *Node { return b.pass().GraphMask() }

// Owners returns [n], the slot of each row's graph as an int32, or G for padding. It never falls from row to row.
func (b Batch) Owners() *Node {
	b.notes().NeedsWholeBatch, b.notes().NeedsOwnRows = true, true
	return b.graphs().Owner
}

// Degrees returns [n, 1], the sum of the weights of the edges that leave each vertex.
func (b Batch) Degrees() *Node {
	defer b.vouch()()
	return b.graphs().Degrees()
}

// SquaredWeights is Degrees with each weight squared. Its sum is the squared Frobenius norm of A.
func (b Batch) SquaredWeights() *Node {
	defer b.vouch()()
	b.notes().NeedsOwnRows = true
	return b.graphs().Adjacency.Squared().Times(column(b.VertexMask()), 0)
}

// SumNeighbours returns A·x for x [n, d]: each vertex gets the sum of the rows that its edges lead to,
// each times the weight of the edge.
func (b Batch) SumNeighbours(x *Node) *Node {
	defer b.vouch()()
	return b.graphs().Propagate(x)
}

// MeanNeighbours is SumNeighbours over Degrees, and zero for a vertex with no neighbours.
func (b Batch) MeanNeighbours(x *Node) *Node { return over(b.SumNeighbours(x), b.Degrees()) }

// MaxNeighbours gives each vertex the largest values among the rows of x [n, d] that its edges lead to, whatever
// those weigh, or zero if it has none. X must not be negative, as after a ReLU. Rows that tie share the gradient.
func (b Batch) MaxNeighbours(x *Node) *Node {
	defer b.vouch()()
	return b.graphs().Adjacency.Max(Mul(x, column(Sign(b.VertexMask()))))
}
