// Package course holds what the lessons share: their example graphs, a few small experiments, and
// the checkers of the exercises. Its functions panic on impossible input, such as a graph with no
// vertices.
package course

import (
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
)

// The example that runs through the lessons.
var (
	// G is the triangle a, b, c with the tail c–d.
	G = Graph(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}})
	// H is the path 1–2–3.
	H = Graph(3, [][2]int{{0, 1}, {1, 2}})
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Graph returns the graph whose edges have these ends. Its vertices are numbered from 0.
func Graph(vertices int, ends [][2]int) *data.Graph {
	edges := xslices.Map(ends, func(e [2]int) data.Edge { return data.Edge{From: e[0], To: e[1]} })
	return must(data.NewGraph(vertices, edges))
}

// labelled returns a graph with a vertex for each label.
func labelled(labels []int, ends [][2]int) *data.Graph {
	g := Graph(len(labels), ends)
	g.Labels = [][]int{labels}
	return g
}

// Complete returns the graph in which all n vertices are joined.
func Complete(n int) *data.Graph {
	var ends [][2]int
	for v := range n {
		for u := range v {
			ends = append(ends, [2]int{u, v})
		}
	}
	return Graph(n, ends)
}

// Cycle returns the cycle of n vertices.
func Cycle(n int) *data.Graph { return Graph(n, cycleEdges(0, n)) }

// Path returns n vertices in a line.
func Path(n int) *data.Graph { return Graph(n, cycleEdges(0, n)[:max(0, n-1)]) }

func cycleEdges(first, n int) (ends [][2]int) {
	for v := range n {
		ends = append(ends, [2]int{first + v, first + (v+1)%n})
	}
	return ends
}
