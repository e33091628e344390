package draft

import (
	"cmp"
	"slices"
)

// merge decides whether the graph is directed, and leaves it each of its edges once.
func (d *Draft) merge(g *Graph) {
	g.Directed = d.Options.Directed || slices.ContainsFunc(g.Edges, func(e Edge) bool { return e.Direction == OneWay })
	if g.Directed && d.Options.Undirected {
		g.Directed = false
		d.count.undirected++
	}
	g.Edges = d.distinctEdges(g.Edges, g.Directed)
	// PyTorch Geometric writes an undirected graph as a directed one with every edge both ways.
	if g.Directed && !d.Options.Directed && isSymmetric(g.Edges, d.EdgeLabels) {
		g.Directed = false
		g.Edges = slices.DeleteFunc(g.Edges, func(e Edge) bool { return e.From() > e.To() })
	}
}

// distinctEdges returns each edge once, in ascending order. Of an edge's several listings the heaviest
// stays, and of those the first.
func (d *Draft) distinctEdges(edges []Edge, directed bool) []Edge {
	slices.SortFunc(edges, func(a, b Edge) int { return cmp.Compare(a.Arc, b.Arc) })
	for i := 1; i < len(edges); i++ {
		if edges[i].Arc == edges[i-1].Arc {
			d.count.repeats++
		}
	}
	for i, e := range edges {
		if !directed {
			edges[i].Arc = e.Key(false)
		} else if e.Direction == BothWays || e.Direction == Unstated && !d.Options.Directed {
			e.Arc = e.Reverse()
			edges = append(edges, e)
		}
	}
	slices.SortFunc(edges, func(a, b Edge) int {
		return cmp.Or(cmp.Compare(a.Arc, b.Arc), cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.row, b.row))
	})
	for i := 1; i < len(edges); i++ {
		switch e, earlier := edges[i], edges[i-1]; {
		case e.Arc != earlier.Arc:
		case e.Weight != earlier.Weight:
			d.count.conflicts++
		case d.EdgeLabels.differ(e, earlier):
			d.count.relabelled++
		}
	}
	return slices.CompactFunc(edges, func(a, b Edge) bool { return a.Arc == b.Arc })
}

// isSymmetric reports whether each of the sorted edges has a reverse with the same weight and labels.
func isSymmetric(edges []Edge, labels EdgeLabels) bool {
	for _, e := range edges {
		back, found := findArc(edges, e.Reverse())
		if !found || back.Weight != e.Weight || labels.differ(back, e) {
			return false
		}
	}
	return true
}
