package batch

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/data"
)

// tables lays adjacency out so that its cost follows the number of edges. A vertex's first
// neighbours stand in a table of fixed width, which XLA sums in one fused pass. Any further ones are
// cut into chunks of fixed width, whose sums are then added to their vertex's row.
type tables struct {
	graphs            []*data.Graph
	width, chunkWidth int
	chunks            []int // for each graph
}

const (
	// maxWidth is the longest sum that XLA's CPU backend fuses with its gather.
	maxWidth = 32
	// scatterCost is the cost of adding one chunk to its row, in neighbours read.
	scatterCost = 16
)

// newTables chooses the widths that read the fewest entries.
func newTables(graphs []*data.Graph) *tables {
	withDegree := map[int]int{}
	for _, g := range graphs {
		for v := range g.Order() {
			withDegree[g.Degree(v)]++
		}
	}
	best, lowest := tables{}, math.MaxInt
	for width := 1; width <= maxWidth; width++ {
		for chunkWidth := 2; chunkWidth <= maxWidth; chunkWidth *= 2 {
			t, cost := tables{graphs: graphs, width: width, chunkWidth: chunkWidth}, 0
			for degree, vertices := range withDegree {
				cost += vertices * (width + t.chunksOf(degree)*(chunkWidth+scatterCost))
			}
			if cost < lowest {
				best, lowest = t, cost
			}
		}
	}
	best.chunks = make([]int, len(graphs))
	for i, g := range graphs {
		for v := range g.Order() {
			best.chunks[i] += best.chunksOf(g.Degree(v))
		}
	}
	return &best
}

func (t *tables) chunksOf(degree int) int {
	return (max(0, degree-t.width) + t.chunkWidth - 1) / t.chunkWidth
}

// table is a [width, rows] array of neighbours and, if they have any, their weights.
type table struct {
	width, rows int
	neighbours  []int32
	weights     []float64
}

func newTable(width, rows int, padding int32, weighted bool) table {
	t := table{width: width, rows: rows, neighbours: slices.Repeat([]int32{padding}, width*rows)}
	if weighted {
		t.weights = make([]float64, width*rows)
	}
	return t
}

func (t table) set(position, row, neighbour int, weight float64) {
	t.neighbours[position*t.rows+row] = int32(neighbour)
	if t.weights != nil {
		t.weights[position*t.rows+row] = weight
	}
}

func (t table) tensors(dtype dtypes.DType) []*tensors.Tensor {
	packed := []*tensors.Tensor{tensors.FromFlatDataAndDimensions(t.neighbours, t.width, t.rows)}
	if t.weights != nil {
		packed = append(packed, reals(dtype, t.weights, t.width, t.rows))
	}
	return packed
}

func (t *tables) pack(picked []int, rows, chunks int, format Format, dtype dtypes.DType) []*tensors.Tensor {
	padding := int32(rows - 1)
	first, further := newTable(t.width, rows, padding, format.Weighted), newTable(t.chunkWidth, chunks, padding, format.Weighted)
	chunkRows := slices.Repeat([]int32{padding}, chunks)
	offset, chunk := 0, -1
	for _, i := range picked {
		g := t.graphs[i]
		for v := range g.Order() {
			seen := 0
			for u, weight := range g.Neighbours(v) {
				if seen < t.width {
					first.set(seen, offset+v, offset+u, weight)
				} else {
					position := (seen - t.width) % t.chunkWidth
					if position == 0 {
						chunk++
						chunkRows[chunk] = int32(offset + v)
					}
					further.set(position, chunk, offset+u, weight)
				}
				seen++
			}
		}
		offset += g.Order()
	}
	if !format.Overflow {
		return first.tensors(dtype)
	}
	return append(append(first.tensors(dtype), further.tensors(dtype)...), tensors.FromFlatDataAndDimensions(chunkRows, chunks))
}
