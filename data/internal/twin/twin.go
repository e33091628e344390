// Package twin finds the graphs that are identical but for the numbering of their vertices.
//
// Colour refinement sorts the graphs into candidates. It cannot tell all graphs apart, such as decalin
// and bicyclopentyl, so a pair counts as twins only once a map between their vertices has been found.
package twin

import (
	"cmp"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// Graph has a colour for all that describes each vertex and each edge.
type Graph struct {
	Colours []uint64
	// Arcs has an undirected edge both ways.
	Arcs []Arc
}

// Arc is a directed edge.
type Arc struct {
	From, To int32
	Colour   uint64
}

// These bound the search among graphs that refinement cannot tell apart, such as regular ones with no
// labels. Past them, two graphs that number their vertices differently count as different.
const (
	maxCandidates = 32
	maxGuesses    = 256
)

// First returns, for each of count graphs, the position of the first that is identical to it.
// It asks for a graph whenever it needs one, and keeps none.
func First(count int, graph func(i int) Graph) []int {
	first := make([]int, count)
	asWritten, candidates := map[uint64]int{}, map[uint64][]int{}
	for i := range first {
		first[i] = i
		g := graph(i)
		written := g.digest()
		if copied, met := asWritten[written]; met && g.equal(graph(copied)) {
			first[i] = first[copied]
			continue
		}
		asWritten[written] = i
		key := sum(g.refine(g.refine(g.refine(g.Colours))))
		if at := slices.IndexFunc(candidates[key], func(other int) bool { return identical(g, graph(other)) }); at >= 0 {
			first[i] = candidates[key][at]
		} else if len(candidates[key]) < maxCandidates {
			candidates[key] = append(candidates[key], i)
		}
	}
	return first
}

// Mix returns a colour for a colour followed by a value.
func Mix(colour, value uint64) uint64 { return graphalg.Scramble(graphalg.Scramble(colour) + value) }

// sum names a set of colours, in whatever order.
func sum(colours []uint64) (total uint64) {
	for _, colour := range colours {
		total += graphalg.Scramble(colour)
	}
	return total
}

func (g Graph) digest() (digest uint64) {
	for _, colour := range g.Colours {
		digest = Mix(digest, colour)
	}
	for _, a := range g.Arcs {
		digest = Mix(Mix(digest, uint64(a.From)<<32|uint64(a.To)), a.Colour)
	}
	return digest
}

func (g Graph) equal(other Graph) bool {
	return slices.Equal(g.Colours, other.Colours) && slices.Equal(g.Arcs, other.Arcs)
}

// refine joins each vertex's colour with those of its edges and neighbours.
func (g Graph) refine(colours []uint64) []uint64 {
	next := make([]uint64, len(colours))
	for _, a := range g.Arcs {
		next[a.From] += graphalg.Scramble(colours[a.To] + a.Colour)
		next[a.To] += graphalg.Scramble(^colours[a.From] + a.Colour)
	}
	for v := range next {
		next[v] = Mix(colours[v], next[v])
	}
	return next
}

// settle refines until no class of vertices divides.
func (g Graph) settle(colours []uint64) []uint64 {
	for classes := 0; ; colours = g.refine(colours) {
		now := len(slices.Compact(slices.Sorted(slices.Values(colours))))
		if now <= classes {
			return colours
		}
		classes = now
	}
}

// byColour lists the vertices in the order of their colours.
func byColour(colours []uint64) []int32 {
	order := xslices.Iota[int32](0, len(colours))
	slices.SortStableFunc(order, func(u, v int32) int { return cmp.Compare(colours[u], colours[v]) })
	return order
}

// renumbered returns the graph with its vertices in that order, and its arcs sorted.
func (g Graph) renumbered(order []int32) Graph {
	number, colours := make([]int32, len(order)), make([]uint64, len(order))
	for at, v := range order {
		number[v], colours[at] = int32(at), g.Colours[v]
	}
	arcs := xslices.Map(g.Arcs, func(a Arc) Arc { return Arc{number[a.From], number[a.To], a.Colour} })
	slices.SortFunc(arcs, func(a, b Arc) int { return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To)) })
	return Graph{colours, arcs}
}

func identical(a, b Graph) bool {
	s := search{a: a, b: b}
	return len(a.Colours) == len(b.Colours) && len(a.Arcs) == len(b.Arcs) && s.match(a.Colours, b.Colours)
}

// search looks for a map from the vertices of a to those of b.
type search struct {
	a, b    Graph
	guesses int
}

// match reports whether there is a map that keeps these colours. Where vertices share a colour, it
// gives one of a's a new colour, and tries each of b's as its image.
func (s *search) match(ofA, ofB []uint64) bool {
	ofA, ofB = s.a.settle(ofA), s.b.settle(ofB)
	if sum(ofA) != sum(ofB) {
		return false
	}
	orderA, orderB := byColour(ofA), byColour(ofB)
	if s.a.renumbered(orderA).equal(s.b.renumbered(orderB)) {
		return true
	}
	shared := 0
	for shared+1 < len(orderA) && ofA[orderA[shared]] != ofA[orderA[shared+1]] {
		shared++
	}
	v := orderA[shared]
	for _, image := range orderB {
		if ofB[image] != ofA[v] || s.guesses == maxGuesses {
			continue
		}
		s.guesses++
		if s.match(marked(ofA, v), marked(ofB, image)) {
			return true
		}
	}
	return false
}

func marked(colours []uint64, v int32) []uint64 {
	colours = slices.Clone(colours)
	colours[v] = Mix(colours[v], 1)
	return colours
}
