// Package course holds what the lessons share: their example graphs, a few small experiments, and
// the checkers of the exercises. Its functions panic on impossible input, such as a graph with no
// vertices.
package course

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// The example that runs through the lessons.
var (
	// G is the triangle a, b, c with the tail c–d.
	G = Graph(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}})
	// H is the path 1–2–3.
	H = Graph(3, [][2]int{{0, 1}, {1, 2}})
	// S is a similarity of each vertex of G with each of H.
	S = mat.NewDense(4, 3, []float64{0.9, 0.2, 0.5, 0.9, 0.2, 0.5, 0.3, 1, 0.3, 0.1, 0.4, 0.8})

	// NamesG and Pairs name the vertices of G and of its product with H.
	NamesG = []string{"a", "b", "c", "d"}
	Pairs  = []string{"a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2", "c3", "d1", "d2", "d3"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Graph returns the graph whose edges have these ends. Its vertices are numbered from 0.
func Graph(vertices int, ends [][2]int) *data.Graph {
	var edges []data.Edge
	for _, e := range ends {
		edges = append(edges, data.Edge{From: e[0], To: e[1]})
	}
	return must(data.NewGraph(vertices, edges))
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
func Path(n int) *data.Graph {
	var ends [][2]int
	for v := 1; v < n; v++ {
		ends = append(ends, [2]int{v - 1, v})
	}
	return Graph(n, ends)
}

func cycleEdges(first, n int) (ends [][2]int) {
	for v := range n {
		ends = append(ends, [2]int{first + v, first + (v+1)%n})
	}
	return ends
}

// DrawG is [Pair.DrawG] for the example.
func DrawG(walk ...int) plots.Drawing { return Pair{G, H}.DrawG(walk...) }

// DrawH is [Pair.DrawH] for the example.
func DrawH(walk ...int) plots.Drawing { return Pair{G, H}.DrawH(walk...) }

// DrawProduct is [Pair.DrawProduct] for the example.
func DrawProduct(walk ...int) plots.Drawing { return Pair{G, H}.DrawProduct(walk...) }

// DrawTable is [Pair.DrawTable] for the example.
func DrawTable(title string, m mat.Matrix) plots.Heat { return Pair{G, H}.DrawTable(title, m) }

// DrawZ writes a value on each vertex of the example's product graph, with colours from 1 to largest.
func DrawZ(z mat.Matrix, largest float64) plots.Drawing {
	d := DrawProduct()
	d.Title, d.Scale = fmt.Sprintf("z, which adds up to %.2f", mat.Sum(z)), "weighted walks from here"
	d.Values, d.Range, d.Labels = mat.DenseCopyOf(z).RawMatrix().Data, [2]float64{1, largest}, nil
	for _, value := range d.Values {
		d.Labels = append(d.Labels, fmt.Sprintf("%.1f", value))
	}
	return d
}
