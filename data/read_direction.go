package data

import (
	"cmp"
	"math"
	"slices"
)

// asymmetry is the relative difference between the weights of a pair's two directions that is more than rounding.
const asymmetry = 1e-3

// findDirections decides for the edges whose file does not say whether they have a direction. An
// undirected list has every pair once, or every pair both ways with one weight. Any other list is directed.
func (d *draft) findDirections() {
	if d.options.Directed || d.options.Undirected {
		return
	}
	at := slices.IndexFunc(d.graphs, (*draftGraph).showsDirections)
	if at < 0 {
		return
	}
	for _, g := range d.graphs {
		for i := range g.edges {
			g.edges[i].direction = cmp.Or(g.edges[i].direction, oneWay)
		}
	}
	d.dataset.remark("the edges are directed, since graph %.40q lists pairs both ways and is not symmetric; ReadOptions.Undirected drops the directions", d.graphs[at].name)
}

// showsDirections sorts the graph's edges, and reports whether those with no stated direction must have one.
func (g *draftGraph) showsDirections() bool {
	slices.SortFunc(g.edges, func(a, b draftEdge) int { return cmp.Or(cmp.Compare(a.arc, b.arc), cmp.Compare(b.weight, a.weight)) })
	var someOneWay, someBothWays bool
	for i, e := range g.edges {
		isRepeat := i > 0 && e.arc == g.edges[i-1].arc
		if e.direction != unstated || e.from() == e.to() || isRepeat {
			continue
		}
		back, found := findArc(g.edges, e.reverse())
		if found && math.Abs(back.weight-e.weight) > asymmetry*e.weight {
			return true
		}
		someOneWay = someOneWay || !found
		someBothWays = someBothWays || found
	}
	return someOneWay && someBothWays
}

// findArc returns the first of the sorted edges that has these ends.
func findArc(edges []draftEdge, ends arc) (e draftEdge, found bool) {
	at, found := slices.BinarySearchFunc(edges, ends, func(e draftEdge, ends arc) int { return cmp.Compare(e.arc, ends) })
	if found {
		e = edges[at]
	}
	return e, found
}
