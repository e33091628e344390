package walk

import (
	"cmp"
	"math"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg/structure"
	"github.com/grwnn/grwnn/internal/model"
)

// This file scales the features of a vertex under the presets auto, stacked and far.

// addedColumns counts the numbers that come before a vertex's own.
func addedColumns(s model.Settings) (count int) {
	if uses(s, "degrees") {
		count++
	}
	if has(s, "returns") {
		count += structure.LongestReturn - 1
	}
	return count
}

// numbers returns the features of g's vertices that are not categories, column by column, before
// they are standardised: log(1 + degree) and the return probabilities if those are in use, and then
// the attributes or what stands for them.
func numbers(m model.Spec, g *data.Graph) (columns [][]float64) {
	vertices := xslices.Iota(0, g.Order())
	column := func(value func(v int) float64) { columns = append(columns, xslices.Map(vertices, value)) }
	if uses(m.Settings, "degrees") {
		degrees := weightedDegrees(g)
		column(func(v int) float64 { return math.Log1p(degrees[v]) })
	}
	if has(m.Settings, "returns") {
		columns = append(columns, structure.ReturnProbabilities(g)...)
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
func moments(m model.Spec, graphs []*data.Graph) (means, deviations []float64) {
	count := 0.0
	for _, g := range graphs {
		for i, column := range numbers(m, g) {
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

// leastFrequency bounds a category's rarity by 16, so that a handful of vertices cannot outweigh all others.
const leastFrequency = 1.0 / 256

// rarities returns the value that stands for each one-hot category: about 1/√f, if a fraction f of the graphs' vertices
// have it. Each category's column then has the same mean square, and a rare mark is not lost among the common labels.
func rarities(m model.Spec, graphs []*data.Graph) []float64 {
	width, attributes := m.Encoding.Width(), m.Encoding.Attributes
	counts, vertices := make([]float64, width-attributes), 0.0
	for _, g := range graphs {
		features, _ := m.Encoding.Encode(g) // packing reports a graph that does not fit
		for row := range slices.Chunk(features, width) {
			for i, one := range row[attributes:] {
				counts[i] += float64(one)
			}
		}
		vertices += float64(g.Order())
	}
	return xslices.Map(counts, func(count float64) float64 { return 1 / math.Sqrt(count/vertices+leastFrequency) })
}

func learnScales(m *model.Spec, graphs []*data.Graph) {
	if uses(m.Settings, "standardising") {
		m.Learnt.Means, m.Learnt.Deviations = moments(*m, graphs)
	}
	if isOneHot := len(m.Encoding.Labels) > 0 && m.Shape().LabelColumns == 0; isOneHot && has(m.Settings, "rarity") {
		m.Learnt.Rarities = rarities(*m, graphs)
	}
}

// withStandardNumbers takes the paper's features of g, and returns rows of the standardised numbers and then the categories.
func withStandardNumbers(m model.Spec, g *data.Graph, features []float32) (extended []float32) {
	numbers := numbers(m, g)
	width, added := len(features)/g.Order(), addedColumns(m.Settings)
	shift := float32(0)
	if m.Shape().LabelColumns > 0 { // a category is then a row of the transform's weight, after the added ones
		shift = float32(added)
	}
	for v := range g.Order() {
		for i, column := range numbers {
			x := column[v]
			if m.Learnt.Means != nil {
				x = (x - m.Learnt.Means[i]) / m.Learnt.Deviations[i]
			}
			extended = append(extended, float32(x))
		}
		for i, category := range features[v*width:][len(numbers)-added : width] {
			if m.Learnt.Rarities != nil {
				category *= float32(m.Learnt.Rarities[i])
			}
			extended = append(extended, category+shift)
		}
	}
	return extended
}

// weightedDegrees returns the sum of the weights of each vertex's edges. In a directed graph it is the larger
// of those that leave and those that arrive, as in nn.Batch.Normalise.
func weightedDegrees(g *data.Graph) []float64 {
	degrees, arriving := make([]float64, g.Order()), make([]float64, g.Order())
	for v := range degrees {
		for u, weight := range g.Neighbours(v) {
			degrees[v], arriving[u] = degrees[v]+weight, arriving[u]+weight
		}
	}
	for v := range degrees {
		degrees[v] = max(degrees[v], arriving[v])
	}
	return degrees
}
