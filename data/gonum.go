package data

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding/digraph6"
	"gonum.org/v1/gonum/graph/encoding/graph6"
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
	var edges []Edge
	for v, node := range nodes {
		for ends := g.From(node.ID()); ends.Next(); {
			e := Edge{v, positions[ends.Node().ID()], 1}
			if weighted, has := g.Edge(node.ID(), ends.Node().ID()).(graph.WeightedEdge); has && isWeighted(g) {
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

func isWeighted(g graph.Graph) bool {
	_, is := g.(graph.Weighted)
	return is
}

// readGraph6 reads a graph a line, in graph6 or digraph6.
func (d *draft) readGraph6(files fs.FS, name string) error {
	return readLines(files, name, maxDocument, func(line int, text []byte) error {
		code := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(string(text)), ">>graph6<<"), ">>digraph6<<")
		var decoded graph.Graph
		switch {
		case code == "":
			return nil
		case strings.HasPrefix(code, ":") || strings.HasPrefix(code, ">>sparse6<<"):
			return errors.New("this is sparse6, which is not read: write graph6")
		case strings.HasPrefix(strings.TrimPrefix(code, "&"), "~~"):
			return errors.New("the graph claims more vertices than a line can describe")
		case graph6.IsValid(graph6.Graph(code)):
			decoded = graph6.Graph(code)
		case len(code) > 1 && digraph6.IsValid(digraph6.Graph(code)):
			decoded = digraph6.Graph(code)
		default:
			return errors.New("this is not a graph in graph6 or digraph6")
		}
		own, err := FromGonum(decoded)
		if err != nil {
			return err
		}
		at := place{file: name, line: line}
		g := d.addGraph(at, "")
		for _, vertex := range own.VertexNames {
			d.vertex(g, at, vertex)
		}
		for e := range own.Edges() {
			err = cmp.Or(err, d.addEdge(g, at, own.VertexNames[e.From], own.VertexNames[e.To], "", stated(own.directed)))
		}
		return err
	})
}
