package batch

import (
	"math"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// worthwhile is the fraction of vertices that merging must remove, to repay the weights that it puts on edges.
const worthwhile = 0.1

// maxRounds bounds the refinement. A graph that needs more, such as a long path, stays as it is.
const maxRounds = 64

// NewMergingPacker is NewPacker for networks that treat all vertices alike. Vertices that no walk can tell
// apart have the same z, and the same values in a network that sums neighbours, so each class of them becomes
// one row. With that row's Mask the root of the class's size, and the edges scaled to match, kernel values,
// gradients and norms are all unchanged, and a symmetric adjacency stays symmetric.
func NewMergingPacker(graphs []*data.Graph, features [][]float32, batch int, dtype dtypes.DType) *Packer {
	classes, counts, before, after := make([][]int, len(graphs)), make([]int, len(graphs)), 0, 0
	for i, g := range graphs {
		classes[i], counts[i] = stableColouring(g, features[i])
		before, after = before+g.Order(), after+counts[i]
	}
	if float64(after) > (1-worthwhile)*float64(before) {
		return NewPacker(graphs, features, batch, dtype)
	}
	merged, kept, roots := make([]*data.Graph, len(graphs)), make([][]float32, len(graphs)), make([][]float64, len(graphs))
	for i, g := range graphs {
		merged[i], kept[i], roots[i] = quotient(g, features[i], classes[i], counts[i])
	}
	p := NewPacker(merged, kept, batch, dtype)
	p.Merged, p.masks = true, roots
	return p
}

// stableColouring refines the vertices' features by their neighbours' colours until no class splits
// (Weisfeiler and Leman). Colours are 64-bit hashes. Classes are numbered by their first vertex.
func stableColouring(g *data.Graph, features []float32) (classes []int, count int) {
	n, sides := g.Order(), []*data.Graph{g}
	if g.Directed() {
		sides = append(sides, g.Reverse()) // the backward pass walks the other way
	}
	colours, next, classes := make([]uint64, n), make([]uint64, n), make([]int, n)
	for at, x := range features {
		v := at / (len(features) / n)
		colours[v] = graphalg.Scramble(colours[v] + uint64(math.Float32bits(x)))
	}
	seen := make(map[uint64]int)
	for range maxRounds {
		clear(seen)
		for v, colour := range colours {
			class, known := seen[colour]
			if !known {
				class = len(seen)
				seen[colour] = class
			}
			classes[v] = class
		}
		if len(seen) == count || len(seen) == n {
			return classes, len(seen)
		}
		count = len(seen)
		for v, colour := range colours {
			for _, side := range sides {
				colour = graphalg.Scramble(colour)
				for u, weight := range side.Neighbours(v) {
					colour += graphalg.Scramble(colours[u] ^ graphalg.Scramble(math.Float64bits(weight)))
				}
			}
			next[v] = graphalg.Scramble(colour)
		}
		colours, next = next, colours
	}
	return xslices.Iota(0, n), n
}

// quotient returns the graph of the classes, their features, and the roots of their sizes.
func quotient(g *data.Graph, features []float32, classes []int, count int) (merged *data.Graph, kept []float32, roots []float64) {
	width, firsts := len(features)/g.Order(), make([]int, 0, count)
	sizes := make([]float64, count)
	for v, class := range classes {
		sizes[class]++
		if class == len(firsts) {
			firsts, kept = append(firsts, v), append(kept, features[v*width:][:width]...)
		}
	}
	roots = xslices.Map(sizes, math.Sqrt)
	var edges []data.Edge
	into := make([]float64, count)
	for from, v := range firsts {
		for u, weight := range g.Neighbours(v) {
			into[classes[u]] += weight
		}
		for u := range g.Neighbours(v) {
			to := classes[u]
			if into[to] > 0 && (g.Directed() || from <= to) {
				edges = append(edges, data.Edge{From: from, To: to, Weight: into[to] * roots[from] / roots[to]})
			}
			into[to] = 0
		}
	}
	return withEdges(g, count, edges), kept, roots
}
