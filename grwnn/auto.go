package grwnn

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/task"
)

// autoParts are the names that Settings.Without takes.
var autoParts = []string{"normalising", "batchnorm", "standardising", "degrees", "annealing"}

var auto = family{
	Settings{
		Lambda: 0.8, HiddenGraphs: 32, HiddenVertices: 4, Edges: "relu-tanh", Width: 32, Dropout: 0.2,
		Solver: fixedpoint.Iteration, Tolerance: 1e-3, MaxIterations: fixedpoint.DefaultMaxIterations,
		Epochs: 100, Batch: 64, LearningRate: 0.01, ChooseBy: task.Accuracy,
	},
	hiddenSettings + "mlp without",
}

func (s Settings) isGeometric() bool { return s.Model == "grwnn" || s.Model == "grwnn-fixed" }

// defaultPreset is auto, unless the dataset, the model or a setting belongs to the paper.
func (s Settings) defaultPreset(d *data.Dataset) string {
	own := d != nil && d.Lambda == 0 && d.Name != "ogbg-code2"
	if s.isGeometric() && (s.Without != "" || own && s.Lambda == 0 && !s.Probabilistic && !s.Counting) {
		return "auto"
	}
	return "paper"
}

func (s Settings) leftOut() []string {
	return strings.FieldsFunc(s.Without, func(r rune) bool { return r == ',' || r == ' ' })
}

// has tells whether one of autoParts is in use.
func (s Settings) has(part string) bool {
	return s.Preset == "auto" && !slices.Contains(s.leftOut(), part)
}

// numbers returns the features of g's vertices that are not categories, column by column, before
// they are standardised: log(1 + degree) if that is in use, and then the attributes or what stands for them.
func (m *Model) numbers(g *data.Graph) (columns [][]float64) {
	column := func(value func(v int) float64) {
		values := make([]float64, g.Order())
		for v := range values {
			values[v] = value(v)
		}
		columns = append(columns, values)
	}
	if m.Settings.has("degrees") {
		degrees := network.Degrees(g)
		column(func(v int) float64 { return math.Log1p(degrees[v]) })
	}
	if m.Encoding.Attributes+len(m.Encoding.Labels) == 0 {
		column(func(v int) float64 { return float64(g.Degree(v)) })
	}
	for i := range m.Encoding.Attributes {
		column(func(v int) float64 { return g.Attributes.At(v, i) })
	}
	return columns
}

// moments returns the mean and standard deviation of each of the numbers over the graphs' vertices.
// A constant column's deviation counts as 1.
func (m *Model) moments(graphs []*data.Graph) (means, deviations []float64) {
	count := 0.0
	for _, g := range graphs {
		for i, column := range m.numbers(g) {
			if i == len(means) {
				means, deviations = append(means, 0), append(deviations, 0)
			}
			for v, x := range column { // Welford's method: a constant column gives exactly 0
				step := x - means[i]
				means[i] += step / (count + float64(v+1))
				deviations[i] += step * (x - means[i])
			}
		}
		count += float64(g.Order())
	}
	for i, squares := range deviations {
		deviations[i] = cmp.Or(math.Sqrt(squares/count), 1)
	}
	return means, deviations
}

// extend turns the paper's features of g into those of the preset auto.
func (m *Model) extend(g *data.Graph, features []float32) (extended []float32) {
	numbers, degrees, width := m.numbers(g), network.Degrees(g), len(features)/g.Order()
	for v := range g.Order() {
		for i, column := range numbers {
			x := column[v]
			if m.learnt.Means != nil {
				x = (x - m.learnt.Means[i]) / m.learnt.Deviations[i]
			}
			extended = append(extended, float32(x))
		}
		row := features[v*width:][len(numbers)-m.added() : width]
		extended = append(extended, row...)
		for i := len(extended) - len(row); m.indexed().Columns > 0 && i < len(extended); i++ {
			extended[i] += float32(m.added()) // positions in the transform's weight
		}
		if m.Settings.has("normalising") {
			extended = append(extended, float32(network.Scale(degrees[v])))
		}
	}
	return extended
}

// added counts the attributes that extend puts before the paper's.
func (m *Model) added() int {
	if m.Settings.has("degrees") {
		return 1
	}
	return 0
}
