package batch

import (
	"math"
	"slices"

	"github.com/grwnn/grwnn/data"
)

// Adjacency is laid out so that its cost follows the number of edges, and needs no scatter, which
// is slower on a CPU and does not repeat exactly on a GPU.
//
// A vertex's first neighbours stand in a table of fixed width, which XLA sums in one fused pass.
// Any further ones are cut into chunks of fixed width. Adding up each hub's chunks is then the same
// problem on fewer and shorter lists, and is the next level.

// maxWidth is the longest sum of gathered rows that XLA's CPU backend vectorises.
const maxWidth = 16

// level holds the widths of one level's tables. The last level has no chunks.
type level struct{ width, chunkWidth int }

func (l level) chunks(length int) int {
	if length <= l.width {
		return 0
	}
	return (length - l.width + l.chunkWidth - 1) / l.chunkWidth
}

// chooseLevels takes the widths that read the fewest entries, given how many lists have each length.
func chooseLevels(lists map[int]int) []level {
	const (
		write   = 2   // the cost of storing a sum, in entries read
		padding = 2   // chunks vary from batch to batch, and their sums are read again
		deeper  = 1.5 // what a further level adds to each row
	)
	longest, count := 1, 0
	for length, n := range lists {
		longest, count = max(longest, length), count+n
	}
	best, lowest := level{width: longest}, math.Inf(1)
	if longest <= maxWidth {
		lowest = float64(count * longest)
	}
	for width := 1; width < min(longest, maxWidth+1); width++ {
		for chunkWidth := 4; chunkWidth <= maxWidth; chunkWidth *= 2 {
			l, chunks := level{width, chunkWidth}, 0
			for length, n := range lists {
				chunks += n * l.chunks(length)
			}
			if cost := float64(count)*(float64(width)+deeper) + float64(padding*chunks*(chunkWidth+write)); cost < lowest {
				best, lowest = l, cost
			}
		}
	}
	if best.chunkWidth == 0 {
		return []level{best}
	}
	hubs := map[int]int{}
	for length, n := range lists {
		if length > best.width {
			hubs[best.chunks(length)] += n
		}
	}
	return append([]level{best}, chooseLevels(hubs)...)
}

// table has a list of at most width entries for each item of one axis. The entries are items of
// another. Axis 0 is the vertices, and each level adds one of chunks and one of hubs.
type table struct {
	width, axis, target int
	weighted            bool
}

// block is what one graph has in all tables, each as [width, items], in their order. They lie side by side
// because packing spends its time waiting for memory.
type block struct {
	entries []int32
	weights []float64
}

// absent is an entry that lists nothing. It stays above every item when a batch adds an offset to it.
const absent = math.MaxInt32 / 2

type entry struct {
	item   int
	weight float64
}

// add appends what the graph has in the next table.
func (b *block) add(t *table, lists [][]entry) {
	entries := slices.Repeat([]int32{absent}, t.width*len(lists))
	var weights []float64
	if t.weighted {
		weights = make([]float64, len(entries))
	}
	for item, list := range lists {
		for position, e := range list[:min(len(list), t.width)] {
			entries[position*len(lists)+item] = int32(e.item)
			if t.weighted {
				weights[position*len(lists)+item] = e.weight
			}
		}
	}
	b.entries, b.weights = slices.Concat(b.entries, entries), slices.Concat(b.weights, weights)
}

// addAdjacency appends the tables of the graphs, in the order in which Format.Read takes them, and
// returns the number of levels.
func (p *Packer) addAdjacency(graphs []*data.Graph) int {
	degrees := map[int]int{}
	for _, g := range graphs {
		for v := range g.Order() {
			degrees[g.Degree(v)]++
		}
	}
	levels, first := chooseLevels(degrees), len(p.tables)
	axis, target := 0, 0
	for depth, l := range levels {
		weighted := p.Weighted && depth == 0
		p.tables = append(p.tables, &table{width: l.width, axis: axis, target: target, weighted: weighted})
		if l.chunkWidth > 0 {
			chunks, hubs := len(p.sizes[0])+2*depth, len(p.sizes[0])+2*depth+1
			p.tables = append(p.tables, &table{width: l.chunkWidth, axis: chunks, target: target, weighted: weighted}, &table{width: 1, axis: axis, target: hubs})
			axis, target = hubs, chunks
		}
	}
	var neighbours []entry
	for i, g := range graphs {
		lists := make([][]entry, g.Order())
		neighbours = neighbours[:0]
		for v := range lists {
			for u, weight := range g.Neighbours(v) {
				neighbours = append(neighbours, entry{u, weight})
			}
			lists[v] = neighbours[len(neighbours)-g.Degree(v):]
		}
		for depth, l := range levels {
			tables := p.tables[first+3*depth:]
			p.blocks[i].add(tables[0], lists)
			if l.chunkWidth > 0 {
				chunks, hubOf, hubs := l.cut(lists)
				p.blocks[i].add(tables[1], chunks)
				p.blocks[i].add(tables[2], hubOf)
				p.sizes[i], lists = append(p.sizes[i], len(chunks), len(hubs)), hubs
			}
		}
	}
	return len(levels)
}

// cut returns the chunks of the lists that are too long, the hub of each list that has one, and the
// chunks of each hub.
func (l level) cut(lists [][]entry) (chunks, hubOf, hubs [][]entry) {
	hubOf = make([][]entry, len(lists))
	for item, list := range lists {
		if len(list) <= l.width {
			continue
		}
		var own []entry
		for chunk := range slices.Chunk(list[l.width:], l.chunkWidth) {
			own, chunks = append(own, entry{item: len(chunks)}), append(chunks, chunk)
		}
		hubOf[item], hubs = []entry{{item: len(hubs)}}, append(hubs, own)
	}
	return chunks, hubOf, hubs
}

// putTables joins the blocks of the picked graphs. Absent entries point to the target's last item, which
// is always padding, and so zero.
func putTables[F float](p *Packer, buffers *Buffers, picked []int, capacity size) {
	entries, weights := make([][]int32, len(p.tables)), make([][]F, len(p.tables))
	for k, t := range p.tables {
		entries[k] = overwrite[int32](buffers, t.width, capacity[t.axis])
		fill(entries[k], int32(capacity[t.target]-1))
		if t.weighted {
			weights[k] = Next[F](buffers, t.width, capacity[t.axis])
		}
	}
	before := p.need(nil) // the items of the graphs so far
	for _, i := range picked {
		rest := p.blocks[i]
		for k, t := range p.tables {
			n, offset, padding := p.sizes[i][t.axis], int32(before[t.target]), int32(capacity[t.target]-1)
			for position := range t.width {
				at := position*capacity[t.axis] + before[t.axis]
				to := entries[k][at:][:n]
				for item, e := range rest.entries[:n] {
					to[item] = min(offset+e, padding)
				}
				rest.entries = rest.entries[n:]
				if t.weighted {
					copyAs(weights[k][at:], rest.weights[:n])
					rest.weights = rest.weights[n:]
				}
			}
		}
		before.add(p.sizes[i])
	}
}
