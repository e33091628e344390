package nn

import (
	"errors"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Edges lists the m edges of a batch, each in both directions, for messages that depend on the edge.
// The padding is loops at a row of padding.
type Edges struct {
	batch Batch
	list  *batch.Edges
}

// Edges returns the batch's edges. The architecture must have been registered with EdgeFeatures.
func (b Batch) Edges() Edges {
	list := b.graphs().Edges
	if list == nil {
		panic(errors.New("the forward function reads the edges, so it must be registered with EdgeFeatures"))
	}
	return Edges{b, list}
}

// Features returns [m, Shape.EdgeFeatures]: each edge's labels one-hot, its weight, whether it leads to the
// next token of a syntax tree, and whether it runs against its direction. Those that the dataset lacks are left out.
func (e Edges) Features() *Node { return e.list.Features }

// From returns [m, d], the row of x [n, d] at which each edge starts.
func (e Edges) From(x *Node) *Node {
	defer e.batch.vouch()()
	return Gather(x, e.list.From)
}

// To returns [m, d], the row of x [n, d] at which each edge ends.
func (e Edges) To(x *Node) *Node {
	defer e.batch.vouch()()
	return Gather(x, e.list.To)
}

// Sum turns messages [m, d] into [n, d] by adding up those that arrive at each vertex.
func (e Edges) Sum(messages *Node) *Node {
	defer e.batch.vouch()()
	return ops.Kept(ops.SumByGroup(messages, e.list.To, e.list.Rows))
}

// Degrees returns [n, 1], the number of edges that arrive at each vertex.
func (e Edges) Degrees() *Node {
	return StopGradient(e.Sum(OnesLike(ConvertDType(e.list.To, e.list.DType))))
}

// Mean turns messages [m, d] into [n, d] by the mean of those that arrive at each vertex, or zero if none do.
func (e Edges) Mean(messages *Node) *Node { return over(e.Sum(messages), e.Degrees()) }

// Max is Mean with the largest values in place of the mean. Messages that tie share the gradient.
func (e Edges) Max(messages *Node) *Node {
	defer e.batch.vouch()()
	return largestByGroup(messages, e.list.To, e.list.Rows, e.Sum)
}

// EdgeMeasurer is an [Architecture] that computes numbers for the edges from each graph's shape, such as the
// cycles that an edge lies on. That happens once, before any training. It must be registered with EdgeFeatures.
type EdgeMeasurer interface {
	// EdgeMeasures counts the numbers of one edge.
	EdgeMeasures() int
	// MeasureEdges returns those of the edge from[0] → to[0], then those of from[1] → to[1], and so on.
	MeasureEdges(g *data.Graph, from, to []int32) ([]float32, error)
}

// Measures returns [m, EdgeMeasures]. The architecture must be an [EdgeMeasurer].
func (e Edges) Measures() *Node {
	if e.list.Measures == nil {
		panic(errors.New("the forward function reads the edges' measures, so the architecture must be an nn.EdgeMeasurer"))
	}
	return e.list.Measures
}
