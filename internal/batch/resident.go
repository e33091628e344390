package batch

import (
	"fmt"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
)

// A collection can stay on a GPU, packed as one large batch. The host then sends only where a batch's
// graphs lie in it, and the GPU cuts the batch out. Edge lists and coarsenings cannot be cut so.

// Resident is a collection that is packed whole.
type Resident struct {
	// Format is that of the batches that Cut returns.
	Format
	packer *Packer
	starts []size // of each graph on each axis
	total  size   // with one item of padding
}

// Resident returns where the packer's graphs lie when they are packed whole.
func (p *Packer) Resident() *Resident {
	r := &Resident{Format: p.Format, packer: p, total: p.need(nil)}
	for _, s := range p.sizes {
		r.starts = append(r.starts, append(size(nil), r.total...))
		r.total.add(s)
	}
	for axis := range r.total {
		r.total[axis]++
	}
	return r
}

// Shapes is equal for packers of one Format whose resident tensors, and those of Locate, have equal shapes.
func (p *Packer) Shapes() string {
	widths := xslices.Map(p.tables, func(t *table) int { return t.width })
	return fmt.Sprint(p.slots, p.need(p.All()), widths, p.featureWidth())
}

// Tensors returns the whole collection: the mask, the features and the tables.
func (r *Resident) Tensors() []*tensors.Tensor {
	whole := *r.packer
	whole.Format, whole.slots = r.Format, len(whole.sizes)
	var buffers Buffers
	whole.putInto(&buffers, whole.All(), r.total)
	packed := buffers.Tensors()
	return append([]*tensors.Tensor{packed[1]}, packed[3:]...)
}

// Locate returns the three tensors that stand for a batch. The first marks the slots that hold a graph.
// The others are [axes, slots]: where each graph ends in the batch, and how much further on it lies in the collection.
func (r *Resident) Locate(picked []int) []*tensors.Tensor {
	p, axes := r.packer, len(r.total)
	present := make([]float32, p.slots)
	ends, shifts := make([]int32, axes*p.slots), make([]int32, axes*p.slots)
	for axis := range axes {
		end := 0
		for slot := range p.slots {
			if slot < len(picked) {
				present[slot] = 1
				shifts[axis*p.slots+slot] = int32(r.starts[picked[slot]][axis] - end)
				end += p.sizes[picked[slot]][axis]
			}
			ends[axis*p.slots+slot] = int32(end)
		}
	}
	return []*tensors.Tensor{
		tensors.FromFlatDataAndDimensions(present, p.slots),
		tensors.FromFlatDataAndDimensions(ends, axes, p.slots),
		tensors.FromFlatDataAndDimensions(shifts, axes, p.slots),
	}
}

// Cut turns the nodes of Tensors and of Locate into those of Pack, padded up to a capacity.
func (r *Resident) Cut(whole, located []*Node, capacity []int) []*Node {
	present, ends, shifts := ConvertDType(located[0], r.packer.dtype), located[1], located[2]
	g, slots := present.Graph(), r.packer.slots
	number := func(n int) *Node { return Scalar(g, dtypes.Int32, n) }
	count := func(n int) *Node { return Iota(g, shapes.Make(dtypes.Int32, 1, n), 1) }
	ofAxis := func(x *Node, axis int) *Node { return Reshape(Slice(x, AxisElem(axis)), slots, 1) }
	lookUp := func(list, places *Node) *Node { return Gather(Reshape(list, -1), InsertAxes(places, -1)) }

	// For each item of each axis of the batch: its graph's slot, and its place in the collection.
	var owners, sources []*Node
	for axis, items := range capacity {
		owner := ReduceSum(ConvertDType(LessOrEqual(ofAxis(ends, axis), count(items)), dtypes.Int32), 0)
		source := Add(Reshape(count(items), -1), lookUp(ofAxis(shifts, axis), Min(owner, number(slots-1))))
		owners = append(owners, owner)
		sources = append(sources, Where(LessThan(owner, number(slots)), source, number(r.total[axis]-1)))
	}

	cut := []*Node{owners[0], lookUp(whole[0], sources[0]), present, Gather(whole[1], InsertAxes(sources[0], -1))}
	whole = whole[2:]
	for _, t := range r.packer.tables {
		places := Add(Mul(Transpose(count(t.width), 0, 1), number(r.total[t.axis])), InsertAxes(sources[t.axis], 0))
		entries := lookUp(whole[0], places)
		shift := lookUp(ofAxis(shifts, t.target), Min(owners[t.axis], number(slots-1)))
		isPadding := Equal(entries, number(r.total[t.target]-1))
		cut = append(cut, Where(isPadding, number(capacity[t.target]-1), Sub(entries, InsertAxes(shift, 0))))
		whole = whole[1:]
		if t.weighted {
			cut = append(cut, lookUp(whole[0], places))
			whole = whole[1:]
		}
	}
	return cut
}

// Widen returns a capacity that is at least the given one, which may be nil, and holds the picked graphs.
func (r *Resident) Widen(capacity, picked []int) []int {
	wider := r.packer.capacity(r.packer.need(picked))
	for axis, items := range capacity {
		wider[axis] = max(wider[axis], items)
	}
	return wider
}
