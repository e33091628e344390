package course

import (
	"math/rand/v2"
	"slices"
	"strconv"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

// Elements names MUTAG's vertex labels.
var Elements = []string{"C", "N", "O", "F", "I", "Cl", "Br"}

// MUTAGClasses names MUTAG's classes, which its files call −1 and 1.
var MUTAGClasses = []string{"not mutagenic", "mutagenic"}

// DrawMolecule draws a graph of MUTAG with its elements.
func DrawMolecule(title string, g *data.Graph) plots.Drawing {
	return plots.Drawing{Title: title, Graph: g, Labels: xslices.Gather(Elements, g.Labels[0])}
}

// DrawClasses draws a graph of middling size from each of a dataset's first six classes.
func DrawClasses(d *data.Dataset) plots.Figure {
	figure, order := plots.Figure{Columns: min(3, len(d.ClassNames))}, byClassAndSize(d)
	for class := range min(6, len(d.ClassNames)) {
		members := slices.DeleteFunc(slices.Clone(order), func(i int) bool { return d.Classes[i] != class })
		if len(members) > 0 {
			g := d.Graphs[members[len(members)/2]]
			figure.Panels = append(figure.Panels, plots.Drawing{Title: className(d, class), Graph: g, Labels: labelNames(d, g)})
		}
	}
	return figure
}

// className is what every picture calls a class.
func className(d *data.Dataset, class int) string {
	if class < 0 {
		return "no class"
	}
	if d.Name == "MUTAG" {
		return MUTAGClasses[class]
	}
	return "class " + d.ClassNames[class]
}

// labelNames spells the first column of a graph's labels, if it has one.
func labelNames(d *data.Dataset, g *data.Graph) (names []string) {
	if len(g.Labels) == 0 {
		return nil
	}
	spellings := map[string][]string{"MUTAG": Elements, plantedName: motifNames}[d.Name]
	if spellings == nil && g.Columns != nil && len(g.Columns.Categories) > 0 {
		spellings = g.Columns.Categories[0]
	}
	for _, label := range g.Labels[0] {
		name := strconv.Itoa(label)
		if label >= 0 && label < len(spellings) {
			name = spellings[label]
		}
		names = append(names, name)
	}
	return names
}

// OneOfEach returns a graph with no edges and one vertex of each of the labels 0 to n − 1.
func OneOfEach(n int) *data.Graph { return labelled(xslices.Iota(0, n), nil) }

// DrawHidden draws a hidden graph. Each vertex is named after the label that it is most similar
// to, and coloured by that similarity, which has a row for each name.
func DrawHidden(title string, h *data.Graph, similarity *mat.Dense, names []string) plots.Drawing {
	d := plots.Drawing{Title: title, Graph: h, Positions: plots.Ring(h.Order()), Range: [2]float64{0, 1}}
	for i := range h.Order() {
		// A small ring leaves more room between two hidden graphs than between two vertices of one.
		d.Positions[i] = [2]float64{0.34 * d.Positions[i][0], 0.34 * d.Positions[i][1]}
		column := mat.Col(nil, i, similarity)
		d.Labels, d.Values = append(d.Labels, names[floats.MaxIdx(column)]), append(d.Values, floats.Max(column))
	}
	return d
}

// subgraph returns these vertices of a labelled, undirected graph, in this order, with the edges among them.
func subgraph(g *data.Graph, vertices []int) *data.Graph {
	var ends [][2]int
	for e := range g.Edges() {
		if from, to := slices.Index(vertices, e.From), slices.Index(vertices, e.To); from >= 0 && to >= 0 {
			ends = append(ends, [2]int{from, to})
		}
	}
	return labelled(xslices.Gather(g.Labels[0], vertices), ends)
}

func without(g *data.Graph, removed []int) *data.Graph {
	return subgraph(g, slices.DeleteFunc(xslices.Iota(0, g.Order()), func(v int) bool { return slices.Contains(removed, v) }))
}

// WithoutTop returns g less the count vertices with the highest scores. One vertex always stays.
func WithoutTop(g *data.Graph, scores []float64, count int) *data.Graph {
	ascending := make([]int, len(scores))
	floats.ArgsortStable(slices.Clone(scores), ascending)
	return without(g, ascending[max(1, len(scores)-count):])
}

// WithoutRandom returns g less count vertices drawn with the seed. One vertex always stays.
func WithoutRandom(g *data.Graph, count, seed int) *data.Graph {
	return without(g, rand.New(rand.NewPCG(uint64(seed), 0)).Perm(g.Order())[:min(count, g.Order()-1)])
}

// Pick returns the graphs at the positions in a dataset.
func Pick(d *data.Dataset, positions ...[]int) []*data.Graph {
	return xslices.Gather(d.Graphs, slices.Concat(positions...))
}
