package format

import (
	"errors"
	"strings"

	"gonum.org/v1/gonum/graph"
	"gonum.org/v1/gonum/graph/encoding/digraph6"
	"gonum.org/v1/gonum/graph/encoding/graph6"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

// readGraph6 reads a graph a line, in graph6 or digraph6.
func (r *Reader) readGraph6(name string) error {
	return text.ReadLines(r.files, name, text.MaxFileBytes, func(line int, content []byte) error {
		code := strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(string(content)), ">>graph6<<"), ">>digraph6<<")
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
		return r.addDecoded(text.Place{File: name, Line: line}, code, decoded)
	})
}

// addDecoded adds the graph of a valid code.
func (r *Reader) addDecoded(at text.Place, code string, decoded graph.Graph) error {
	g, n := r.AddGraph(at, ""), decoded.Nodes().Len()
	if err := r.NumberVertices(g, at, 0, n, n); err != nil {
		return err
	}
	_, directed := decoded.(graph.Directed)
	var arcs []sparse.Arc
	if directed {
		arcs = loopsOfDigraph6(code, n)
	}
	for from := range n {
		for ends := decoded.From(int64(from)); ends.Next(); {
			if to := int(ends.Node().ID()); directed || from < to {
				arcs = append(arcs, sparse.NewArc(from, to))
			}
		}
	}
	for _, a := range arcs {
		if err := r.AddEdge(g, at, a, nil, draft.Stated(directed)); err != nil {
			return err
		}
	}
	return nil
}

// loopsOfDigraph6 reads the diagonal of a valid code, which gonum leaves out. The code ends in the
// n×n matrix, row by row, with six bits to a character and 63 added.
func loopsOfDigraph6(code string, n int) (loops []sparse.Arc) {
	matrix := code[len(code)-(n*n+5)/6:]
	for v := range n {
		bit := v*n + v
		if (matrix[bit/6]-63)>>(5-bit%6)&1 == 1 {
			loops = append(loops, sparse.NewArc(v, v))
		}
	}
	return loops
}
