package draft

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Numbered is the draft of a dataset whose files hold only numbers, as those of TU and OGB do. Such
// datasets are too large to keep as text, so their graphs are made while the files are read.
type Numbered struct {
	Graphs []*NumberedGraph
	// Targets has a column for each target. Task is theirs, or empty if their values must decide.
	Targets []text.Column
	Task    string
	// SyntaxTrees have Words, those of each graph's name, in place of targets.
	SyntaxTrees bool
	Words       [][]string
	// EdgeLabelNames names the edges' labels, if the options chose them.
	EdgeLabelNames []string
	// Split is nil unless the dataset has its own.
	Split *Split
}

// Split divides graphs, which it names by their positions.
type Split struct {
	Name                    string
	Folder                  text.Place
	Train, Validation, Test []int
}

// NumberedGraph is a graph whose fields are as in data.Graph.
type NumberedGraph struct {
	Name string
	sparse.Matrix
	Labels, EdgeLabels [][]int
	Attributes         *mat.Dense
	Tokens             []int32
}

// AddLabels appends label columns, from a row of values for each vertex.
func (g *NumberedGraph) AddLabels(values []int) {
	width := len(values) / g.Order()
	for column := range width {
		labels := make([]int, g.Order())
		for v := range labels {
			labels[v] = values[v*width+column]
		}
		g.Labels = append(g.Labels, labels)
	}
}

// SetAttributes keeps the values, which are a row for each vertex.
func (g *NumberedGraph) SetAttributes(values []float64) {
	g.Attributes = mat.NewDense(g.Order(), len(values)/g.Order(), values)
}

// LabelEdges sets EdgeLabels from a row of so many values for each of the arcs that the graph was made of.
// Of an edge's several rows the last counts. It returns how many differ from the one before.
func (g *NumberedGraph) LabelEdges(arcs []sparse.Arc, values []int, width int) (conflicts int) {
	rows := make(map[sparse.Arc]int, len(arcs))
	labelsOf := func(row int) []int { return values[row*width:][:width] }
	for row, a := range arcs {
		a = a.Key(g.Directed)
		if earlier, met := rows[a]; met && !slices.Equal(labelsOf(earlier), labelsOf(row)) {
			conflicts++
		}
		rows[a] = row
	}
	g.EdgeLabels = make([][]int, width)
	for from := range g.Order() {
		for _, to := range g.Row(from) {
			if !g.Directed && int(to) < from {
				continue
			}
			for column, label := range labelsOf(rows[sparse.NewArc(from, int(to))]) {
				g.EdgeLabels[column] = append(g.EdgeLabels[column], label)
			}
		}
	}
	return conflicts
}
