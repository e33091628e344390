package data

import (
	"cmp"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/graph"
)

// FromGonum copies a gonum graph, with its directions and weights if it has them. The vertices are in
// the order of their IDs, which become their names. An edge of weight 0 is none.
func FromGonum(g graph.Graph) (*Graph, error) {
	nodes := graph.NodesOf(g.Nodes())
	slices.SortFunc(nodes, func(a, b graph.Node) int { return cmp.Compare(a.ID(), b.ID()) })
	positions, names := make(map[int64]int, len(nodes)), make([]string, len(nodes))
	for v, node := range nodes {
		positions[node.ID()], names[v] = v, strconv.FormatInt(node.ID(), 10)
	}
	_, isWeighted := g.(graph.Weighted)
	var edges []Edge
	for v, node := range nodes {
		for ends := g.From(node.ID()); ends.Next(); {
			e := Edge{v, positions[ends.Node().ID()], 1}
			if weighted, has := g.Edge(node.ID(), ends.Node().ID()).(graph.WeightedEdge); has && isWeighted {
				e.Weight = weighted.Weight()
			}
			if e.Weight != 0 {
				edges = append(edges, e)
			}
		}
	}
	_, directed := g.(graph.Directed)
	own, err := newGraph(len(nodes), edges, directed)
	if err != nil {
		return nil, err
	}
	own.VertexNames = names
	return own, nil
}
