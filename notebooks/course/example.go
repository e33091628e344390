// Package course holds what the lessons share: their example graphs, a few small experiments, and
// the checkers of the exercises. Its functions panic on input that no lesson gives them.
package course

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/plots"
)

// The example that runs through the lessons.
var (
	// G is the triangle a, b, c with the tail c–d.
	G = graph(4, [][2]int{{0, 1}, {0, 2}, {1, 2}, {2, 3}})
	// H is the path 1–2–3.
	H = graph(3, [][2]int{{0, 1}, {1, 2}})
	// S is a similarity of each vertex of G with each of H.
	S = mat.NewDense(4, 3, []float64{0.9, 0.2, 0.5, 0.9, 0.2, 0.5, 0.3, 1, 0.3, 0.1, 0.4, 0.8})

	// NamesG and Pairs name the vertices of G and of its product with H.
	NamesG = []string{"a", "b", "c", "d"}
	namesH = []string{"1", "2", "3"}
	Pairs  = []string{"a1", "a2", "a3", "b1", "b2", "b3", "c1", "c2", "c3", "d1", "d2", "d3"}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func graph(vertices int, ends [][2]int) *data.Graph {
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
	return graph(n, ends)
}

// Cycle returns the cycle of n vertices.
func Cycle(n int) *data.Graph { return graph(n, cycleEdges(0, n)) }

func cycleEdges(first, n int) (ends [][2]int) {
	for v := range n {
		ends = append(ends, [2]int{first + v, first + (v+1)%n})
	}
	return ends
}

// DrawG draws G, with a walk if one is given.
func DrawG(walk ...int) plots.Drawing {
	return plots.Drawing{Title: "G", Graph: G, Labels: NamesG, Walk: walk, Positions: [][2]float64{{-0.55, 1.9}, {0.55, 1.9}, {0, 1}, {0, 0}}}
}

// DrawH draws H, with a walk if one is given.
func DrawH(walk ...int) plots.Drawing {
	return plots.Drawing{Title: "H", Graph: H, Labels: namesH, Walk: walk, Positions: [][2]float64{{0, 0}, {1, 0}, {2, 0}}}
}

// DrawTable shows a value for each pair of a vertex of G and one of H, given as 4×3 or as a column of 12.
func DrawTable(title string, m mat.Matrix) plots.Heat {
	return plots.Heat{Title: title, Values: mat.NewDense(4, 3, mat.DenseCopyOf(m).RawMatrix().Data), Rows: NamesG, Columns: namesH}
}

// DrawZ writes a value on each vertex of the product graph, with colours from 1 to largest.
func DrawZ(z mat.Matrix, largest float64) plots.Drawing {
	d := DrawProduct()
	d.Title, d.Scale = fmt.Sprintf("z, which adds up to %.2f", mat.Sum(z)), "weighted walks from here"
	d.Values, d.Range, d.Labels = mat.DenseCopyOf(z).RawMatrix().Data, [2]float64{1, largest}, nil
	for _, value := range d.Values {
		d.Labels = append(d.Labels, fmt.Sprintf("%.1f", value))
	}
	return d
}

// DrawProduct draws the product of G and H, with a row for each vertex of G and a column for each of H.
func DrawProduct(walk ...int) plots.Drawing {
	d := plots.Drawing{Title: "G × H", Graph: must(kernel.Product(G, H, kernel.Options{})), Labels: Pairs, Walk: walk}
	for v := range Pairs {
		d.Positions = append(d.Positions, [2]float64{1.45 * float64(v%3), -float64(v / 3)})
	}
	return d
}
