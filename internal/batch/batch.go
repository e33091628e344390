// Package batch packs graphs into tensors of the few shapes that get compiled.
//
// A batch is one large graph with no edges between its graphs. Its vertices are rows, graph after
// graph, followed by padding. There is always a row of padding, which absent neighbours point to.
package batch

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/tensors"
	"github.com/gomlx/gomlx/support/xslices"

	"github.com/grwnn/grwnn/data"
)

// Block divides the number of rows of every batch.
const Block = 32

// VectorWidth is the number of float32 values in a CPU's widest vector.
const VectorWidth = 16

// SideBySide is the largest size of hidden graphs whose values for a row lie side by side in a vector.
// Larger ones repay a real matrix product.
const SideBySide = 15

// Format is what a program must know, beyond the shapes, to read the tensors of a batch.
type Format struct {
	Directed, Weighted bool
	depth
	// Kinds has the depth of each kind of edge, as far as those are packed apart.
	Kinds [MaxKinds]depth
	// Clustered says that each graph comes with a Clustering.
	Clustered bool
	// EdgeWidth is the number of an edge's features, or zero if no edge lists are packed.
	EdgeWidth int
	// EdgeMeasures counts the numbers that an architecture has computed for each edge.
	EdgeMeasures int
	// Merged says that a row may stand for several vertices.
	Merged bool
	// Categories is zero unless each vertex has only a label, whose number is packed in place of so many one-hot features.
	Categories int
}

// depth counts the levels of an adjacency and, if it is directed, of its transpose.
type depth struct{ Levels, ReverseLevels int }

// Packer packs batches of one collection of graphs. It is safe for concurrent use.
type Packer struct {
	Format
	dtype    dtypes.DType
	features [][]float32
	masks    [][]float64 // each vertex's entry in Mask; nil means 1
	tables   []*table
	blocks   []block // for each graph
	edges    func(graph int) EdgeList
	measures [][]float32
	sizes    []size // for each graph

	batch, slots     int // the most graphs in a batch, and in one of its micro-batches
	split            bool
	smallest, growth []float64 // on each axis: the smallest padded size, and the ratio to the next
	fractions        []float64 // of a micro-batch, for each graph, if batches are split
}

// NewPacker prepares whole batches of up to so many graphs. Features holds each graph's rows of vertex
// features, or is nil. Weights and features are packed as dtype.
func NewPacker(graphs []*data.Graph, features [][]float32, batch int, dtype dtypes.DType) *Packer {
	p := &Packer{dtype: dtype, batch: batch, features: features, blocks: make([]block, len(graphs))}
	for _, g := range graphs {
		p.Directed, p.Weighted = p.Directed || g.Directed(), p.Weighted || g.Weighted()
		p.sizes = append(p.sizes, size{g.Order()})
	}
	p.depth = p.addBothWays(graphs)
	p.planWhole()
	return p
}

// addBothWays appends the tables of the graphs and, if they are directed, of their reverses.
func (p *Packer) addBothWays(graphs []*data.Graph) (d depth) {
	d.Levels = p.addAdjacency(graphs)
	if p.Directed {
		d.ReverseLevels = p.addAdjacency(xslices.Map(graphs, (*data.Graph).Reverse))
	}
	return d
}

// Pack returns the tensors of a batch or a micro-batch, in the order that Format.Read takes them.
func (p *Packer) Pack(picked []int) []*tensors.Tensor {
	var buffers Buffers
	p.Put(&buffers, picked)
	return buffers.Tensors()
}

// Put adds those tensors to the buffers.
func (p *Packer) Put(buffers *Buffers, picked []int) {
	p.putInto(buffers, picked, p.capacity(p.need(picked)))
}

// PutAmong is Put for a micro-batch whose graphs keep their slots in the whole batch. Those must rise.
func (p *Packer) PutAmong(buffers *Buffers, whole, slots []int) {
	picked := xslices.Map(slots, func(slot int) int { return whole[slot] })
	p.putAt(buffers, picked, placement{slots, p.batch}, p.capacity(p.need(picked)))
}

// placement has the slot of each picked graph, and the number of slots.
type placement struct {
	slots []int
	count int
}

func (p *Packer) putInto(buffers *Buffers, picked []int, capacity size) {
	p.putAt(buffers, picked, placement{xslices.Iota(0, len(picked)), p.slots}, capacity)
}

func (p *Packer) putAt(buffers *Buffers, picked []int, places placement, capacity size) {
	if p.dtype == dtypes.Float64 {
		putAs[float64](p, buffers, picked, places, capacity)
	} else {
		putAs[float32](p, buffers, picked, places, capacity)
	}
}

func putAs[F float](p *Packer, buffers *Buffers, picked []int, places placement, capacity size) {
	putVertices[F](p, buffers, picked, places, capacity[0])
	putTables[F](p, buffers, picked, capacity)
	if p.edges != nil {
		putEdges[F](p, buffers, picked, capacity)
	}
}

// putVertices adds the Owner, Mask, Present and Features of Graphs.
func putVertices[F float](p *Packer, buffers *Buffers, picked []int, places placement, rows int) {
	owner, mask, present := overwrite[int32](buffers, rows), Next[F](buffers, rows), Next[F](buffers, places.count)
	features := overwrite[F](buffers, rows, p.featureWidth())
	for k, i := range picked {
		n, slot := p.sizes[i][0], places.slots[k]
		present[slot] = 1
		fill(owner[:n], int32(slot))
		fill(mask[:n], 1)
		if p.masks != nil {
			copyAs(mask, p.masks[i])
		}
		if p.features != nil {
			features = copyAs(features, p.features[i])
		}
		owner, mask = owner[n:], mask[n:]
	}
	fill(owner, int32(places.count))
	clear(features)
}

func (p *Packer) featureWidth() int {
	if p.features == nil {
		return 1
	}
	return len(p.features[0]) / p.sizes[0][0]
}

// Batch returns the most graphs in a batch.
func (p *Packer) Batch() int { return p.batch }

// MeanRows returns the mean number of rows of a whole batch, without padding.
func (p *Packer) MeanRows() int {
	mean, _, _ := p.sum(0, float64(p.batch))
	return int(mean)
}

// Slots returns the most graphs in one micro-batch, or in a batch that stays whole.
func (p *Packer) Slots() int { return p.slots }

// All returns the positions of all graphs.
func (p *Packer) All() []int { return xslices.Iota(0, len(p.sizes)) }
