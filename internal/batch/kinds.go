package batch

import (
	"slices"

	"github.com/grwnn/grwnn/data"
)

// MaxKinds bounds the kinds of edge, each of which costs a product in every iteration of a solve.
const MaxKinds = 8

// Kind is the edges of one kind inside a computation.
type Kind struct{ Adjacency, Reverse *Adjacency }

// AddKinds makes a new packer of whole batches pack an adjacency for each of so many kinds of edge as well.
// Its vertices must not be merged. KindOf takes the position of an edge among its graph's Edges.
func (p *Packer) AddKinds(graphs []*data.Graph, kinds int, kindOf func(g *data.Graph, edge int) int) {
	for kind := range kinds {
		subgraphs := make([]*data.Graph, len(graphs))
		for i, g := range graphs {
			var edges []data.Edge
			for position, edge := range slices.Collect(g.Edges()) {
				if kindOf(g, position) == kind {
					edges = append(edges, edge)
				}
			}
			subgraphs[i] = withEdges(g, g.Order(), edges)
		}
		p.Kinds[kind] = p.addBothWays(subgraphs)
	}
	p.planWhole()
}

// withEdges returns a graph that is directed if like is. Each edge must be valid and listed once.
func withEdges(like *data.Graph, vertices int, edges []data.Edge) *data.Graph {
	build := data.NewGraph
	if like.Directed() {
		build = data.NewDirectedGraph
	}
	g, _ := build(vertices, edges)
	return g
}
