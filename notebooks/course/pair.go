package course

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/plots"
)

// Pair is any two graphs that a lesson compares. G's vertices are named by letters and H's by
// numbers, so that a vertex of their product has a name such as c2.
type Pair struct{ G, H *data.Graph }

// NamesG returns a, b, c…, and after z, aa, ab…
func (p Pair) NamesG() (names []string) {
	for v := range p.G.Order() {
		name := string(rune('a' + v%26))
		if v >= 26 {
			name = names[v/26-1] + name
		}
		names = append(names, name)
	}
	return names
}

// NamesH returns 1, 2, 3…
func (p Pair) NamesH() []string { return xslices.Map(xslices.Iota(1, p.H.Order()), strconv.Itoa) }

// names returns the names of the product's vertices, and for each the name of its vertex of G.
func (p Pair) names() (pairs, letters []string) {
	for _, letter := range p.NamesG() {
		for _, number := range p.NamesH() {
			pairs, letters = append(pairs, letter+number), append(letters, letter)
		}
	}
	return pairs, letters
}

// Product returns G × H, with no weights but those of G and H.
func (p Pair) Product() *data.Graph { return must(kernel.Product(p.G, p.H, kernel.Options{})) }

// Fill returns a table with a row for each vertex of G and a column for each of H. It takes the
// values row by row, and starts again with the first when they run out.
func (p Pair) Fill(first float64, more ...float64) *mat.Dense {
	n, c := p.G.Order(), p.H.Order()
	return mat.NewDense(n, c, slices.Repeat(append([]float64{first}, more...), n*c)[:n*c])
}

// positions places the course's own two graphs, and leaves all others to package plots.
var positions = map[*data.Graph][][2]float64{
	G: {{-0.55, 1.9}, {0.55, 1.9}, {0, 1}, {0, 0}},
	H: {{0, 0}, {1, 0}, {2, 0}},
}

// DrawG draws G, with a walk if one is given.
func (p Pair) DrawG(walk ...int) plots.Drawing {
	return plots.Drawing{Title: "G", Graph: p.G, Labels: p.NamesG(), Walk: walk, Positions: slices.Clone(positions[p.G])}
}

// DrawH draws H, with a walk if one is given.
func (p Pair) DrawH(walk ...int) plots.Drawing {
	return plots.Drawing{Title: "H", Graph: p.H, Labels: p.NamesH(), Walk: walk, Positions: slices.Clone(positions[p.H])}
}

// DrawProduct draws G × H, with a row for each vertex of G and a column for each of H.
func (p Pair) DrawProduct(walk ...int) plots.Drawing {
	d := plots.Drawing{Title: "G × H", Graph: p.Product(), Walk: walk}
	d.Labels, _ = p.names()
	n, c := p.G.Order(), p.H.Order()
	// The grid is about square, so that the edges between narrow columns do not crowd together.
	spacing := min(2.5, max(1, 0.97*float64(n-1)/float64(max(1, c-1))))
	for v := range n * c {
		d.Positions = append(d.Positions, [2]float64{spacing * float64(v%c), -float64(v / c)})
	}
	return d
}

// DrawTable shows a value for each pair of a vertex of G and one of H, given as a table or as one column.
func (p Pair) DrawTable(title string, m mat.Matrix) plots.Heat {
	values := mat.NewDense(p.G.Order(), p.H.Order(), mat.DenseCopyOf(m).RawMatrix().Data)
	return plots.Heat{Title: title, Values: values, Rows: p.NamesG(), Columns: p.NamesH()}
}

// DrawKronecker shows a matrix that has a row and a column for each vertex of G × H, in one block for
// each two vertices of G.
func (p Pair) DrawKronecker(title string, m mat.Matrix) plots.Heat {
	pairs, letters := p.names()
	return plots.Heat{Title: title, Values: m, Rows: pairs, Columns: pairs, Groups: letters}
}

// DrawWeights draws a weighted product graph w beside the similarity that weighs it.
func (p Pair) DrawWeights(similarity *mat.Dense, w *data.Graph) plots.Figure {
	table, graph := p.DrawTable("S", similarity), p.DrawProduct()
	graph.Title, graph.Graph = "W: an edge's width is its weight", w
	graph.Values, graph.Scale = mat.DenseCopyOf(similarity).RawMatrix().Data, "similarity"
	graph.Range = [2]float64{0, max(1, mat.Max(similarity))}
	table.Range = graph.Range
	return plots.Row(table, graph)
}

// DrawIterate shows z[t], one of the iterates z, on the product graph and as a table, beside what
// each iteration so far has added. The colours and axes are the same for every t.
func (p Pair) DrawIterate(z [][]float64, t int) plots.Figure {
	table := p.DrawTable(fmt.Sprintf("z, which adds up to %.4g", floats.Sum(z[t])), mat.NewVecDense(len(z[t]), z[t]))
	graph := p.DrawProduct()
	graph.Title, graph.Values = "z on G × H", z[t]
	graph.Range = [2]float64{1, max(2, slices.Max(z[len(z)-1]))}
	table.Range = graph.Range

	var changes []float64
	for i := 1; i < len(z); i++ {
		changes = append(changes, floats.Distance(z[i], z[i-1], 1))
	}
	chart := plots.Chart{Title: "what an iteration adds", XLabel: "iteration", YLabel: "change of the kernel", XRange: [2]float64{0, float64(len(changes))}}
	chart.Series = []plots.Series{{Y: changes[:t], Style: plots.Joined}}
	if len(changes) > 0 {
		chart.YRange, chart.LogY = [2]float64{slices.Min(changes), slices.Max(changes)}, slices.Min(changes) > 0
	}
	return plots.Row(graph, table, chart)
}

// FiniteDifferences estimates the kernel's derivative by each entry of H's adjacency matrix, from
// three values of the kernel alone. It only ever raises an entry, because none may be negative.
func (p Pair) FiniteDifferences(o kernel.Options) (*mat.Dense, error) {
	const step = 1e-6
	c := p.H.Order()
	derivatives := mat.NewDense(c, c, nil)
	for entry := range c * c {
		i, j := entry/c, entry%c
		var k [3]float64
		for steps := range k {
			raised := p.H.Adjacency()
			raised.Set(i, j, raised.At(i, j)+float64(steps)*step)
			solution, err := kernel.Exact(p.G, fromAdjacency(raised), o)
			if err != nil {
				return nil, err
			}
			k[steps] = solution.Value
		}
		derivatives.Set(i, j, (4*(k[1]-k[0])-(k[2]-k[0]))/(2*step))
	}
	return derivatives, nil
}

func fromAdjacency(a *mat.Dense) *data.Graph {
	n, _ := a.Dims()
	var edges []data.Edge
	for at, weight := range a.RawMatrix().Data {
		if weight > 0 {
			edges = append(edges, data.Edge{From: at / n, To: at % n, Weight: weight})
		}
	}
	return must(data.NewDirectedGraph(n, edges))
}

// OneScale returns a figure of heat maps in which a colour means the same value throughout.
func OneScale(maps ...plots.Heat) (figure plots.Figure) {
	var all []float64
	for _, h := range maps {
		all = append(all, mat.Min(h.Values), mat.Max(h.Values))
	}
	for _, h := range maps {
		h.Range = [2]float64{slices.Min(all), slices.Max(all)}
		figure.Panels = append(figure.Panels, h)
	}
	return figure
}
