package data

import (
	"errors"
	"io/fs"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding/digraph6"
	"gonum.org/v1/gonum/graph/encoding/graph6"
)

// readGraph6 reads a graph a line, in graph6 or digraph6.
func (d *draft) readGraph6(files fs.FS, name string) error {
	return readLines(files, name, maxDocument, func(line int, text []byte) error {
		code := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(string(text)), ">>graph6<<"), ">>digraph6<<")
		var decoded graph.Graph
		switch {
		case code == "":
			return nil
		case strings.HasPrefix(code, ":") || strings.HasPrefix(code, ">>sparse6<<"):
			return unread[".s6"]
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
		var arcs []arc
		for e := range own.Edges() {
			arcs = append(arcs, newArc(e.From, e.To))
		}
		if own.directed {
			arcs = append(arcs, loopsOfDigraph6(code, own.Order())...)
		}
		for _, a := range arcs {
			if err := d.addEdge(g, at, a, nil, stated(own.directed)); err != nil {
				return err
			}
		}
		return nil
	})
}

// loopsOfDigraph6 reads the diagonal of a valid code, which gonum leaves out. The code ends in the
// n×n matrix, row by row, with six bits to a character and 63 added.
func loopsOfDigraph6(code string, n int) (loops []arc) {
	matrix := code[len(code)-(n*n+5)/6:]
	for v := range n {
		bit := v*n + v
		if (matrix[bit/6]-63)>>(5-bit%6)&1 == 1 {
			loops = append(loops, newArc(v, v))
		}
	}
	return loops
}
