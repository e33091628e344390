package batch

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"
)

// EdgeList lists the messages that pass in one graph, each with a row of features.
type EdgeList struct {
	From, To []int32
	Features []float32
}

// AddEdges makes a new packer of whole batches pack a list of edges for each graph as well. A list
// is made again whenever it is packed, because all of a large dataset's would not fit into memory.
func (p *Packer) AddEdges(width int, of func(graph int) EdgeList) {
	for i := range p.sizes {
		p.sizes[i] = append(p.sizes[i], len(of(i).From))
	}
	p.EdgeWidth, p.edges = width, of
	p.planWhole()
}

// packEdges fills up with loops at the last row, which is padding.
func (p *Packer) packEdges(picked []int, capacity size) []*tensors.Tensor {
	count, offset := capacity[len(capacity)-1], int32(0)
	from, to, features := make([]int32, 0, count), make([]int32, 0, count), make([]float32, count*p.EdgeWidth)
	for _, i := range picked {
		list := p.edges(i)
		copy(features[len(from)*p.EdgeWidth:], list.Features)
		for e := range list.From {
			from, to = append(from, offset+list.From[e]), append(to, offset+list.To[e])
		}
		offset += int32(p.sizes[i][0])
	}
	for len(from) < count {
		from, to = append(from, int32(capacity[0]-1)), append(to, int32(capacity[0]-1))
	}
	return []*tensors.Tensor{tensors.FromFlatDataAndDimensions(from, count, 1), tensors.FromFlatDataAndDimensions(to, count, 1), reals(p.dtype, features, count, p.EdgeWidth)}
}

// Edges is the edge lists of a batch inside a computation.
type Edges struct {
	// From and To [edges, 1] are rows, and Features is [edges, ·].
	From, To, Features *Node

	rows int
}

// Collect adds up the messages [edges, d] that arrive at each row.
func (e *Edges) Collect(messages *Node) *Node {
	return ScatterSum(Zeros(messages.Graph(), shapes.Make(messages.DType(), e.rows, messages.Shape().Dim(1))), e.To, messages, false, false)
}

// Degrees returns the number of messages that arrive at each row: [n, 1].
func (e *Edges) Degrees() *Node {
	return StopGradient(e.Collect(OnesLike(ConvertDType(e.To, e.Features.DType()))))
}
