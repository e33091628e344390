package batch

import (
	"cmp"
	"math"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// size counts the items on each axis of the tables. The first is the vertices.
type size []int

// holds reports whether a and b fit into s together, with an item of padding left over on each axis.
func (s size) holds(a, b size) bool {
	for axis := range s {
		if a[axis]+b[axis] >= s[axis] {
			return false
		}
	}
	return true
}

func (s size) add(other size) {
	for axis := range s {
		s[axis] += other[axis]
	}
}

// Each padded size costs a compilation, about a second. They depend on nothing but the collection
// and the batch size, so folds and seeds share their programs.
const (
	// wholeGrowth is the ratio of one padded size to the next, for batches that stay whole.
	wholeGrowth = 1.5
	// microGrowth bounds that ratio for micro-batches. Smaller graphs fill the space beside a large one.
	microGrowth = 6
	// microOverhead is the time of running an empty micro-batch, in rows.
	microOverhead = 200
)

// sum returns the mean and the deviation of the size of so many graphs on an axis, and the largest graph's.
func (p *Packer) sum(axis int, graphs float64) (mean, deviation, largest float64) {
	sizes := xslices.Map(p.sizes, func(s size) float64 { return float64(s[axis]) })
	mean, variance := stat.PopMeanVariance(sizes, nil)
	all := float64(len(sizes))
	graphs = min(graphs, all)
	return graphs * mean, math.Sqrt(graphs * variance * (all - graphs) / all), slices.Max(sizes)
}

// planWhole pads most batches to one size. Where they are large enough to repay compiling it, there
// is a smaller one for an epoch's last.
func (p *Packer) planWhole() {
	p.slots, p.smallest, p.growth = p.batch, nil, slices.Repeat([]float64{wholeGrowth}, len(p.sizes[0]))
	for axis := range p.sizes[0] {
		mean, deviation, _ := p.sum(axis, float64(p.batch))
		if axis > 0 {
			deviation *= 2 // the other axes are cheap, and should seldom decide
		}
		p.smallest = append(p.smallest, mean+2*deviation+1)
	}
	if p.smallest[0] > 4096 {
		floats.Scale(1/wholeGrowth, p.smallest)
	}
}

// InMicroBatches returns a packer that splits a batch into micro-batches of about so many rows or fewer. They stay
// in a processor's cache, can run on a core each, and nearly all have one shape.
func (p *Packer) InMicroBatches(rows int) *Packer {
	total, deviation, _ := p.sum(0, float64(p.batch))
	rows = bestRows(total, deviation, rows)
	graphs := float64(min(p.batch, len(p.sizes))) * min(1, float64(rows)/total) // in a micro-batch, on average

	micro := *p
	micro.split = true
	micro.slots = min(p.batch, max(32, int(2*graphs)))
	micro.smallest = nil
	var reach []float64 // the largest graph's size on each axis, in micro-batches
	for axis := range p.sizes[0] {
		mean, deviation, largest := p.sum(axis, graphs)
		usual := float64(rows)
		if axis > 0 {
			usual = mean + min(deviation, mean/4) + float64(rows)/Block
		}
		if largest+1 <= max(1.5*usual, float64(rows)/4) { // not worth a shape of its own
			usual = max(usual, largest+1)
		}
		micro.smallest = append(micro.smallest, usual)
		reach = append(reach, max(1.01, (largest+1)/usual))
	}
	steps := math.Ceil(math.Log(slices.Max(reach)) / math.Log(microGrowth))
	micro.growth = xslices.Map(reach, func(r float64) float64 { return math.Pow(max(r, reach[0]), 1/steps) })
	micro.fractions = xslices.Map(p.sizes, micro.fraction)
	return &micro
}

// fraction returns how much of a usual micro-batch a graph takes, on the axis where that is most.
func (p *Packer) fraction(s size) (largest float64) {
	for axis, smallest := range p.smallest {
		largest = max(largest, float64(s[axis])/smallest)
	}
	return largest
}

// bestRows returns the size of a micro-batch with which two cores finish a batch soonest on average.
// The true number of cores is left out of it, so that results do not depend on that.
func bestRows(mean, deviation float64, limit int) (best int) {
	const quantiles = 50
	lowest := math.Inf(1)
	for rows := Block; rows <= max(limit, Block); rows += Block {
		cost := 0.0
		for q := range quantiles {
			total := mean + deviation*distuv.UnitNormal.Quantile((float64(q)+0.5)/quantiles)
			cost += math.Ceil(max(1, total)/(2*0.98*float64(rows))) * float64(rows+microOverhead) // no micro-batch is quite full
		}
		if cost < lowest {
			best, lowest = rows, cost
		}
	}
	return best
}

func (p *Packer) need(picked []int) size {
	need := make(size, len(p.smallest))
	for _, i := range picked {
		need.add(p.sizes[i])
	}
	return need
}

// capacity returns the smallest padded size that holds need.
func (p *Packer) capacity(need size) size {
	capacity, _ := p.climbTo(need)
	return capacity
}

// PaddedSize returns a number for the shapes in which a micro-batch is packed. Those of one number have the same shapes.
func (p *Packer) PaddedSize(picked []int) int {
	_, step := p.climbTo(p.need(picked))
	return step
}

// climbTo goes through the padded sizes until one holds need.
func (p *Packer) climbTo(need size) (capacity size, step int) {
	capacity, nothing := make(size, len(need)), make(size, len(need))
	for ; ; step++ {
		for axis, smallest := range p.smallest {
			capacity[axis] = int(math.Ceil(math.Pow(p.growth[axis], float64(step)) * smallest))
		}
		capacity[0] = (capacity[0] + Block - 1) / Block * Block
		if capacity.holds(need, nothing) {
			return capacity, step
		}
	}
}

// Split divides a batch into the lists of graphs that Pack takes, the largest first. Each graph, in
// order of size, goes into the first micro-batch that it fits into.
func (p *Packer) Split(picked []int) (microBatches [][]int) {
	if !p.split {
		return slices.Collect(slices.Chunk(picked, p.slots))
	}
	type bin struct {
		graphs         []int
		used, capacity size
	}
	var bins []bin
	largestFirst := func(a, b int) int { return cmp.Compare(p.fractions[b], p.fractions[a]) }
	for _, i := range slices.SortedStableFunc(slices.Values(picked), largestFirst) {
		fits := func(b bin) bool { return len(b.graphs) < p.slots && b.capacity.holds(b.used, p.sizes[i]) }
		at := slices.IndexFunc(bins, fits)
		if at < 0 {
			at = len(bins)
			bins = append(bins, bin{used: p.need(nil), capacity: p.capacity(p.sizes[i])})
		}
		bins[at].graphs = append(bins[at].graphs, i)
		bins[at].used.add(p.sizes[i])
	}
	return xslices.Map(bins, func(b bin) []int { return b.graphs })
}

// InStandardMicroBatches is InMicroBatches for graphs that are only scored. All its sizes are powers of two, so that
// other files, and other parts of a file, find their programs compiled.
func (p *Packer) InStandardMicroBatches(rows int) *Packer {
	rows = powerOfTwo(float64(rows)/2 + 1)
	meanOrder, _, _ := p.sum(0, 1)
	graphs := float64(rows) / meanOrder // in a micro-batch, on average

	micro := *p
	micro.split, micro.growth = true, slices.Repeat([]float64{2}, len(p.smallest))
	micro.slots = min(max(powerOfTwo(1.25*graphs), 32), 512)
	micro.batch = 8 * micro.slots
	micro.smallest = []float64{float64(rows)}
	for axis := 1; axis < len(p.smallest); axis++ {
		mean, _, _ := p.sum(axis, 1)
		micro.smallest = append(micro.smallest, float64(powerOfTwo(max(1.25*graphs*mean, float64(rows)/8))))
	}
	micro.fractions = xslices.Map(p.sizes, micro.fraction)
	return &micro
}

// powerOfTwo returns the least that is not below x.
func powerOfTwo(x float64) int { return 1 << int(math.Ceil(math.Log2(max(x, 1)))) }
