package course

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// Elements names MUTAG's vertex labels.
var Elements = []string{"C", "N", "O", "F", "I", "Cl", "Br"}

// DrawMolecule draws a graph of MUTAG with its elements.
func DrawMolecule(title string, g *data.Graph) plots.Drawing {
	d := plots.Drawing{Title: title, Graph: g}
	for _, label := range g.Labels[0] {
		d.Labels = append(d.Labels, Elements[label])
	}
	return d
}

// OneOfEach returns a graph with no edges and one vertex of each of the labels 0 to n − 1.
func OneOfEach(n int) *data.Graph {
	g := graph(n, nil)
	g.Labels = [][]int{make([]int, n)}
	for v := range n {
		g.Labels[0][v] = v
	}
	return g
}

// DrawHidden draws a hidden graph. Each vertex is named after the label that it is most similar
// to, and coloured by that similarity, which has a row for each name.
func DrawHidden(title string, h *data.Graph, similarity *mat.Dense, names []string) plots.Drawing {
	d := plots.Drawing{Title: title, Graph: h, Positions: plots.Ring(h.Order()), Range: [2]float64{0, 1}}
	for i := range h.Order() {
		column := mat.Col(nil, i, similarity)
		d.Labels, d.Values = append(d.Labels, names[floats.MaxIdx(column)]), append(d.Values, floats.Max(column))
	}
	return d
}

// CountWalks returns the number of walks of a length in g, and of those that never step straight back.
func CountWalks(g *data.Graph, length int) (all, forward float64) {
	var extend func(from, at, left int, tottered bool)
	extend = func(from, at, left int, tottered bool) {
		if left == 0 {
			if all++; !tottered {
				forward++
			}
			return
		}
		for next := range g.Neighbours(at) {
			extend(at, next, left-1, tottered || next == from)
		}
	}
	for v := range g.Order() {
		extend(-1, v, length, false)
	}
	return all, forward
}

// without returns a labelled, undirected graph less some of its vertices.
func without(g *data.Graph, removed []int) *data.Graph {
	position, labels := map[int]int{}, []int{}
	for v, label := range g.Labels[0] {
		if !slices.Contains(removed, v) {
			position[v], labels = len(labels), append(labels, label)
		}
	}
	var ends [][2]int
	for e := range g.Edges() {
		if !slices.Contains(removed, e.From) && !slices.Contains(removed, e.To) {
			ends = append(ends, [2]int{position[e.From], position[e.To]})
		}
	}
	smaller := graph(len(labels), ends)
	smaller.Labels = [][]int{labels}
	return smaller
}

// WithoutTop returns g less the count vertices with the highest scores.
func WithoutTop(g *data.Graph, scores []float64, count int) *data.Graph {
	ascending := make([]int, len(scores))
	floats.ArgsortStable(slices.Clone(scores), ascending)
	return without(g, ascending[len(scores)-count:])
}

// WithoutRandom returns g less count vertices drawn with the seed.
func WithoutRandom(g *data.Graph, count, seed int) *data.Graph {
	return without(g, rand.New(rand.NewPCG(uint64(seed), 0)).Perm(g.Order())[:count])
}

// Pick returns the graphs at the positions in a dataset.
func Pick(d *data.Dataset, positions ...[]int) (graphs []*data.Graph) {
	for _, i := range slices.Concat(positions...) {
		graphs = append(graphs, d.Graphs[i])
	}
	return graphs
}
