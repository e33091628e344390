// Package batch packs graphs into tensors of the few shapes that get compiled.
//
// A batch is one large graph with no edges between its parts. Its vertices are rows, graph after
// graph, followed by padding. There is always a row of padding, which absent neighbours point to.
package batch

import (
	"math"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
)

// Block divides the number of rows of every batch.
const Block = 32

// growth is the ratio of one padded size to the next. A new size costs a compilation, about a second.
const growth = 1.5

// Format is what a program must know, beyond the shapes, to read the tensors of a batch.
type Format struct {
	Directed, Weighted, Overflow bool
}

// Packer packs batches of one collection of graphs. It is safe for concurrent use.
type Packer struct {
	Format
	dtype    dtypes.DType
	slots    int
	graphs   []*data.Graph
	features [][]float32
	masks    [][]float64 // each vertex's entry in Mask; nil means 1
	tables   []*tables   // of the graphs and, if they are directed, of their reverses

	usualRows, usualChunks float64 // most full batches fit these
}

// Packing is NewPacker or NewMergingPacker.
type Packing func(graphs []*data.Graph, features [][]float32, slots int, dtype dtypes.DType) *Packer

// NewPacker prepares batches of up to slots graphs. Features holds each graph's rows of vertex
// features, or is nil. Weights and features are packed as dtype.
func NewPacker(graphs []*data.Graph, features [][]float32, slots int, dtype dtypes.DType) *Packer {
	p := &Packer{dtype: dtype, slots: slots, graphs: graphs, features: features}
	for _, g := range graphs {
		p.Directed, p.Weighted = p.Directed || g.Directed(), p.Weighted || g.Weighted()
	}
	p.tables = []*tables{newTables(graphs)}
	if p.Directed {
		reverses := make([]*data.Graph, len(graphs))
		for i, g := range graphs {
			reverses[i] = g.Reverse()
		}
		p.tables = append(p.tables, newTables(reverses))
	}

	rows, chunks := make([]float64, len(graphs)), make([]float64, len(graphs))
	for i := range graphs {
		r, c := p.need([]int{i})
		rows[i], chunks[i], p.Overflow = float64(r), float64(c), p.Overflow || c > 0
	}
	p.usualRows, p.usualChunks = p.usual(rows, 2), p.usual(chunks, 4)
	return p
}

// usual is the mean of a full batch's sum of sizes, plus so many standard deviations.
func (p *Packer) usual(sizes []float64, deviations float64) float64 {
	mean, variance := stat.PopMeanVariance(sizes, nil)
	all, drawn := float64(len(sizes)), float64(min(p.slots, len(sizes)))
	return drawn*mean + deviations*math.Sqrt(drawn*variance*(all-drawn)/all) + 1
}

func (p *Packer) need(picked []int) (rows, chunks int) {
	for _, t := range p.tables {
		sum := 0
		for _, i := range picked {
			sum += t.chunks[i]
		}
		chunks = max(chunks, sum)
	}
	for _, i := range picked {
		rows += p.graphs[i].Order()
	}
	return rows, chunks
}

// capacity returns the smallest padded size that holds the graphs. The sizes grow geometrically,
// and depend on nothing but the collection, so folds and seeds share their programs.
func (p *Packer) capacity(picked []int) (rows, chunks int) {
	needRows, needChunks := p.need(picked)
	for scale := 1 / growth; ; scale *= growth {
		rows, chunks = int(math.Ceil(scale*p.usualRows/Block))*Block, int(math.Ceil(scale*p.usualChunks))
		if rows > needRows && chunks >= needChunks {
			return rows, chunks
		}
	}
}

// Pack returns the tensors of the picked graphs, in the order that Format.Read takes them.
func (p *Packer) Pack(picked []int) []*tensors.Tensor {
	rows, chunks := p.capacity(picked)
	width := 1
	if p.features != nil {
		width = len(p.features[0]) / p.graphs[0].Order()
	}
	owner, mask, features := make([]int32, 0, rows), make([]float64, rows), make([]float32, rows*width)
	for slot, i := range picked {
		if p.features != nil {
			copy(features[len(owner)*width:], p.features[i])
		}
		for v := range p.graphs[i].Order() {
			if mask[len(owner)] = 1; p.masks != nil {
				mask[len(owner)] = p.masks[i][v]
			}
			owner = append(owner, int32(slot))
		}
	}
	for len(owner) < rows {
		owner = append(owner, int32(p.slots))
	}
	present := make([]float32, p.slots)
	for slot := range picked {
		present[slot] = 1
	}

	packed := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(owner, rows), reals(p.dtype, mask, rows), reals(p.dtype, present, p.slots), reals(p.dtype, features, rows, width)}
	for _, t := range p.tables {
		packed = append(packed, t.pack(picked, rows, chunks, p.Format, p.dtype)...)
	}
	return packed
}

// reals returns a float32 or float64 tensor.
func reals[T float32 | float64](dtype dtypes.DType, values []T, dimensions ...int) *tensors.Tensor {
	if dtype == dtypes.Float64 {
		return tensors.FromFlatDataAndDimensions(converted[float64](values), dimensions...)
	}
	return tensors.FromFlatDataAndDimensions(converted[float32](values), dimensions...)
}

func converted[To, From float32 | float64](values []From) []To {
	if same, ok := any(values).([]To); ok {
		return same
	}
	out := make([]To, len(values))
	for i, v := range values {
		out[i] = To(v)
	}
	return out
}

// Slots returns the most graphs in a batch.
func (p *Packer) Slots() int { return p.slots }

// All returns the positions of all graphs.
func (p *Packer) All() []int {
	all := make([]int, len(p.graphs))
	for i := range all {
		all[i] = i
	}
	return all
}
