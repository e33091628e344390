package course

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

const plantedName = "planted motif"

var (
	motifEdges = [][2]int{{0, 1}, {0, 4}, {1, 4}, {1, 2}, {3, 4}}
	// Motif is the pattern that PlantedMotif hides: a triangle with two horns.
	Motif = labelled([]int{0, 1, 2, 3, 4}, motifEdges)
	// motifNames names the labels of PlantedMotif's graphs: the motif's vertices, then all others.
	motifNames = []string{"A", "B", "C", "D", "E", "·"}
)

// PlantedMotif generates graphs that each hang five vertices labelled A to E on a random tree.
// In class 1 the five are joined as in Motif, and in class 0 by as many edges drawn at random.
func PlantedMotif(graphs int, seed uint64) *data.Dataset {
	random, pairs := rand.New(rand.NewPCG(seed, 0)), slices.Collect(Complete(5).Edges())
	d := &data.Dataset{Name: plantedName, ClassNames: []string{"random", "motif"}}
	for i := range graphs {
		ends, labels := slices.Clone(motifEdges), []int{0, 1, 2, 3, 4, 5}
		for at, pair := range random.Perm(len(pairs))[:len(ends)] {
			if i%2 == 0 {
				ends[at] = [2]int{pairs[pair].From, pairs[pair].To}
			}
		}
		for range 5 + random.IntN(6) {
			ends, labels = append(ends, [2]int{len(labels), 5 + random.IntN(len(labels)-5)}), append(labels, 5)
		}
		for range 2 {
			ends = append(ends, [2]int{random.IntN(5), 5 + random.IntN(len(labels)-5)})
		}
		d.Graphs, d.Classes = append(d.Graphs, labelled(labels, ends)), append(d.Classes, i%2)
	}
	return d
}

// DrawPlanted draws a graph of PlantedMotif, with the five special vertices coloured.
func DrawPlanted(title string, g *data.Graph) plots.Drawing {
	d := plots.Drawing{Title: title, Graph: g, Range: [2]float64{0, 2}}
	for _, label := range g.Labels[0] {
		d.Labels, d.Values = append(d.Labels, motifNames[label]), append(d.Values, float64(1-label/5))
	}
	return d
}

// DrawLabelWeights shows a weight for each pair of the labels A to E, rounded to one decimal.
func DrawLabelWeights(title string, weights *mat.Dense) plots.Heat {
	var rounded mat.Dense
	rounded.Apply(func(_, _ int, w float64) float64 { return math.Round(10*w) / 10 }, weights)
	return plots.Heat{Title: title, Values: &rounded, Rows: motifNames[:5], Columns: motifNames[:5]}
}

// Recovery compares a hidden graph H with Motif, given its similarity S to the labels A to E. The
// entries of S·H·Sᵀ are the weights that it gives to an edge between two labels. Recovery returns
// them, and their correlation with Motif's adjacency over the ten pairs of different labels.
func Recovery(h *data.Graph, similarity *mat.Dense) (weights *mat.Dense, correlation float64) {
	weights = &mat.Dense{}
	weights.Product(similarity, h.Adjacency(), similarity.T())
	var got, want []float64
	for e := range Complete(5).Edges() {
		got, want = append(got, weights.At(e.From, e.To)), append(want, Motif.Adjacency().At(e.From, e.To))
	}
	if correlation = stat.Correlation(got, want, nil); math.IsNaN(correlation) { // no edges
		correlation = 0
	}
	return weights, correlation
}

// MarkedCycles returns two cycles of n vertices as one graph, and one cycle of 2n. In both, vertex 0
// has the label 1, vertex n has the label 2, and all others have the label 0.
func MarkedCycles(n int) (two, one *data.Graph) {
	labels := make([]int, 2*n)
	labels[0], labels[n] = 1, 2
	return labelled(labels, append(cycleEdges(0, n), cycleEdges(n, n)...)), labelled(labels, cycleEdges(0, 2*n))
}

// DrawMarkedCycles draws both graphs of MarkedCycles.
func DrawMarkedCycles(n int) plots.Figure {
	two, one := MarkedCycles(n)
	apart, names, values := append(plots.Ring(n), plots.Ring(n)...), make([]string, 2*n), make([]float64, 2*n)
	for v := range n {
		apart[n+v][0] += 2.9
	}
	names[0], names[n], values[0], values[n] = "X", "Y", 1, -1
	return plots.Row(plots.Drawing{Title: "two small cycles", Graph: two, Positions: apart, Labels: names, Values: values},
		plots.Drawing{Title: "one large cycle", Graph: one, Positions: plots.Ring(2 * n), Labels: names, Values: values})
}

// DrawSignal draws a cycle whose vertices have these weights, from 0 to 1. X is the first, and Y lies opposite.
func DrawSignal(title string, weights []float64) plots.Drawing {
	n := len(weights)
	names := make([]string, n)
	names[0], names[n/2] = "X", "Y"
	return plots.Drawing{Title: title, Graph: Cycle(n), Positions: plots.Ring(n), Labels: names, Values: weights, Range: [2]float64{0, 1}}
}

// CycleTask is a dataset of copies of the two graphs of MarkedCycles, to be told apart, with 16 each
// for training, validation and test. Each copy numbers its vertices anew, so that a model cannot
// succeed by rounding errors.
func CycleTask(n int) (*data.Dataset, data.Fold) {
	two, one := MarkedCycles(n)
	d, fold := &data.Dataset{Name: "marked cycles", ClassNames: []string{"two", "one"}}, data.Fold{}
	random := rand.New(rand.NewPCG(uint64(n), 0))
	for i := range 48 {
		position := random.Perm(2 * n)
		byPosition := slices.SortedFunc(slices.Values(position), func(u, v int) int { return position[u] - position[v] })
		g := subgraph([]*data.Graph{two, one}[i%2], byPosition)
		d.Graphs, d.Classes = append(d.Graphs, g), append(d.Classes, i%2)
		split := []*[]int{&fold.Train, &fold.Validation, &fold.Test}[i/16]
		*split = append(*split, i)
	}
	return d, fold
}
