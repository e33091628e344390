package batch

import (
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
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

// AddMeasures makes the packer pack, beside the lists of AddEdges, so many further numbers for each edge of each graph.
func (p *Packer) AddMeasures(count int, measures [][]float32) {
	p.EdgeMeasures, p.measures = count, measures
}

// putEdges fills up with loops at the last row, which is padding. Their features and measures are zero.
func putEdges[F float](p *Packer, buffers *Buffers, picked []int, capacity size) {
	count, offset := capacity[len(capacity)-1], int32(0)
	from, to, features := overwrite[int32](buffers, count, 1), overwrite[int32](buffers, count, 1), Next[F](buffers, count, p.EdgeWidth)
	for _, i := range picked {
		list := p.edges(i)
		for e := range list.From {
			from[e], to[e] = offset+list.From[e], offset+list.To[e]
		}
		copyAs(features, list.Features)
		n := len(list.From)
		from, to, features = from[n:], to[n:], features[n*p.EdgeWidth:]
		offset += int32(p.sizes[i][0])
	}
	fill(from, int32(capacity[0]-1))
	fill(to, int32(capacity[0]-1))
	if p.EdgeMeasures > 0 {
		measures := Next[F](buffers, count, p.EdgeMeasures)
		for _, i := range picked {
			measures = copyAs(measures, p.measures[i])
		}
	}
}

// Edges is the edge lists of a batch inside a computation.
type Edges struct {
	// From and To [edges, 1] are rows. Features and Measures are [edges, ·], or nil.
	From, To, Features, Measures *Node
	// Rows counts the rows to which they can lead.
	Rows int
	// DType is that of the batch's real numbers.
	DType dtypes.DType
}

// edges returns a list that leads to the batch's rows.
func (b Graphs) edges(from, to *Node) *Edges {
	return &Edges{From: from, To: to, Rows: b.Mask.Shape().Dim(0), DType: b.Mask.DType()}
}
