package draft

import (
	"cmp"
	"math"
	"slices"

	"github.com/grwnn/grwnn/data/internal/sparse"
)

// asymmetry is the relative difference between the weights of a pair's two directions that is more than rounding.
const asymmetry = 1e-3

// findDirections decides for the edges whose file does not say whether they have a direction. An
// undirected list has every pair once, or every pair both ways with one weight. Any other list is directed.
func (d *Draft) findDirections() {
	if d.Options.Directed || d.Options.Undirected {
		return
	}
	at := slices.IndexFunc(d.Graphs, (*Graph).showsDirections)
	if at < 0 {
		return
	}
	for _, g := range d.Graphs {
		for i := range g.Edges {
			g.Edges[i].Direction = cmp.Or(g.Edges[i].Direction, OneWay)
		}
	}
	d.Remark("the edges are directed, since graph %.40q lists pairs both ways and is not symmetric; ReadOptions.Undirected drops the directions", d.Graphs[at].Name)
}

// showsDirections sorts the graph's edges, and reports whether those with no stated direction must have one.
func (g *Graph) showsDirections() bool {
	slices.SortFunc(g.Edges, func(a, b Edge) int { return cmp.Or(cmp.Compare(a.Arc, b.Arc), cmp.Compare(b.Weight, a.Weight)) })
	var someOneWay, someBothWays bool
	for i, e := range g.Edges {
		isRepeat := i > 0 && e.Arc == g.Edges[i-1].Arc
		if e.Direction != Unstated || e.From() == e.To() || isRepeat {
			continue
		}
		back, found := findArc(g.Edges, e.Reverse())
		if found && math.Abs(back.Weight-e.Weight) > asymmetry*e.Weight {
			return true
		}
		someOneWay = someOneWay || !found
		someBothWays = someBothWays || found
	}
	return someOneWay && someBothWays
}

// findArc returns the first of the sorted edges that has these ends.
func findArc(edges []Edge, ends sparse.Arc) (e Edge, found bool) {
	at, found := slices.BinarySearchFunc(edges, ends, func(e Edge, ends sparse.Arc) int { return cmp.Compare(e.Arc, ends) })
	if found {
		e = edges[at]
	}
	return e, found
}
