package data

import (
	"math"
	"slices"

	"github.com/grwnn/grwnn/data/internal/twin"
)

// Twins counts the test graphs of the folds that are identical to a training or validation graph of
// their own fold. A model may merely remember those. Graphs are identical if they have the same
// edges, weights and features, however their vertices are numbered.
func (d *Dataset) Twins(folds ...Fold) int {
	first, leaked := d.firstTwins(), map[int]bool{}
	for _, fold := range folds {
		seen := map[int]bool{}
		for _, i := range slices.Concat(fold.Train, fold.Validation) {
			seen[first[i]] = true
		}
		for _, i := range fold.Test {
			if seen[first[i]] {
				leaked[i] = true
			}
		}
	}
	return len(leaked)
}

// firstTwins returns, for each graph, the position of the first that is identical to it.
func (d *Dataset) firstTwins() []int {
	return twin.First(len(d.Graphs), func(i int) twin.Graph { return d.Graphs[i].coloured() })
}

// coloured gives each vertex and each edge one colour for all its features.
func (g *Graph) coloured() twin.Graph {
	colours := make([]uint64, g.Order())
	for v := range colours {
		for _, column := range g.Labels {
			colours[v] = twin.Mix(colours[v], uint64(column[v]))
		}
		for i := range g.attributeCount() {
			colours[v] = twin.Mix(colours[v], math.Float64bits(g.Attributes.At(v, i)))
		}
	}
	for position, v := range g.Tokens {
		colours[v] = twin.Mix(colours[v], uint64(position))
	}
	arcs, at := make([]twin.Arc, 0, len(g.matrix.Columns)), 0
	for e := range g.Edges() {
		colour := math.Float64bits(e.Weight)
		for _, column := range g.EdgeLabels {
			colour = twin.Mix(colour, uint64(column[at]))
		}
		arcs = append(arcs, twin.Arc{From: int32(e.From), To: int32(e.To), Colour: colour})
		if !g.Directed() && e.From != e.To {
			arcs = append(arcs, twin.Arc{From: int32(e.To), To: int32(e.From), Colour: colour})
		}
		at++
	}
	return twin.Graph{Colours: colours, Arcs: arcs}
}
