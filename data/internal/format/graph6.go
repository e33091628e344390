package format

import (
	"errors"
	"strings"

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
		at := text.Place{File: name, Line: line}
		switch {
		case code == "":
			return nil
		case strings.HasPrefix(code, ":") || strings.HasPrefix(code, ">>sparse6<<"):
			return unread[".s6"]
		case strings.HasPrefix(strings.TrimPrefix(code, "&"), "~~"):
			return errors.New("the graph claims more vertices than a line can describe")
		case graph6.IsValid(graph6.Graph(code)):
			return r.addGraph6(at, graph6.Graph(code))
		case len(code) > 1 && digraph6.IsValid(digraph6.Graph(code)):
			return r.addDigraph6(at, digraph6.Graph(code))
		}
		return errors.New("this is not a graph in graph6 or digraph6")
	})
}

func (r *Reader) addGraph6(at text.Place, code graph6.Graph) error {
	return r.addJoined(at, code.Nodes().Len(), draft.BothWays, func(from, to int) bool {
		return from < to && code.HasEdgeBetween(int64(from), int64(to))
	})
}

// addDigraph6 reads the bits itself, since gonum leaves the diagonal out. The code ends in the
// n×n matrix, row by row, with six bits to a character and 63 added.
func (r *Reader) addDigraph6(at text.Place, code digraph6.Graph) error {
	n := code.Nodes().Len()
	matrix := code[len(code)-(n*n+5)/6:]
	return r.addJoined(at, n, draft.OneWay, func(from, to int) bool {
		bit := from*n + to
		return (matrix[bit/6]-63)>>(5-bit%6)&1 == 1
	})
}

// addJoined adds a graph of n vertices, with an edge wherever joins holds.
func (r *Reader) addJoined(at text.Place, n int, way draft.Direction, joins func(from, to int) bool) error {
	g := r.AddGraph(at, "")
	err := r.NumberVertices(g, at, 0, n, n)
	for from := range n {
		for to := range n {
			if err == nil && joins(from, to) {
				err = r.AddEdge(g, at, sparse.NewArc(from, to), nil, way)
			}
		}
	}
	return err
}
