package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// auto is the preset under which GRWNN converges on every graph and needs no tuning.
var (
	auto      = autoFamily(grwnn, false)
	autoFixed = autoFamily(grwnnFixed, true)
)

// autoParts are the names that Settings.Without takes.
var autoParts = []string{"normalising", "batchnorm", "standardising", "degrees", "annealing"}

func autoFamily(of *Family, fixed bool) *Family {
	return &Family{
		Name: of.Name, Title: of.Title, Preset: "auto", Revision: 1, Geometric: true, Merges: true, Abreast: true, LooksUp: true,
		Defaults: Settings{
			Lambda: 0.8, HiddenGraphs: 32, HiddenVertices: 4, Edges: "relu-tanh", Width: 32, Dropout: 0.2,
			Solver: fixedpoint.Iteration, Tolerance: 1e-3, MaxIterations: fixedpoint.DefaultMaxIterations,
			Epochs: 100, Batch: 64, LearningRate: 0.01, ChooseBy: task.Accuracy,
		},
		Reads:     hiddenSettings + "mlp without",
		IsDefault: autoIsDefault,
		Adapt: func(defaults *Settings, given Settings, _ *data.Dataset) {
			if !given.uses("normalising") {
				defaults.Lambda = 0 // the dataset's
			}
		},
		Check: checkAuto,
		Grid:  geometricGrid,
		Learn: func(m *Spec, graphs []*data.Graph) {
			if m.uses("standardising") {
				m.Learnt.Means, m.Learnt.Deviations = m.moments(graphs)
			}
		},
		Extend: extendForAuto,
		Added:  degreeColumns,
		Build: func(m Spec) nn.Architecture {
			built := m.geometric(fixed)
			built.Normalised, built.BatchNorm = m.uses("normalising"), m.uses("batchnorm")
			return built
		},
		Schedule: func(s Settings, t *train.Training) {
			t.Anneal, t.Even = s.uses("annealing"), s.uses("batchnorm")
		},
		SafeLambda: func(s Settings, radius float64, weights map[string][]float32) float64 {
			if s.uses("normalising") { // it converges, and only a low cap can be met first
				return min(s.Lambda/2, s.shrinkage())
			}
			return belowBothRadii(s, radius, weights)
		},
	}
}

// autoIsDefault holds unless the dataset or a setting belongs to the paper.
func autoIsDefault(s Settings, d *data.Dataset) bool {
	ownDataset := d != nil && d.Lambda == 0 && d.Name != "ogbg-code2"
	papersSetting := s.Lambda != 0 || s.Probabilistic || s.Counting
	return s.Without != "" || ownDataset && !papersSetting
}

func (s Settings) leftOut() []string {
	return strings.FieldsFunc(s.Without, func(r rune) bool { return r == ',' || r == ' ' })
}

// uses tells whether one of autoParts is in use.
func (s Settings) uses(part string) bool { return !slices.Contains(s.leftOut(), part) }

func checkAuto(s Settings) error {
	var faults []error
	for _, part := range s.leftOut() {
		faults = append(faults, Among("a part to go without", part, autoParts...))
	}
	if s.uses("normalising") && s.Lambda >= 1 {
		faults = append(faults, fmt.Errorf("lambda is %v, but must be below 1 under the preset auto", s.Lambda))
	}
	if s.uses("batchnorm") && s.Batch == 1 {
		faults = append(faults, errors.New("the batch size is 1, but must be at least 2 under the preset auto"))
	}
	return errors.Join(faults...)
}

func degreeColumns(s Settings) int {
	if s.uses("degrees") {
		return 1
	}
	return 0
}

// numbers returns the features of g's vertices that are not categories, column by column, before
// they are standardised: log(1 + degree) if that is in use, and then the attributes or what stands for them.
func (m Spec) numbers(g *data.Graph) (columns [][]float64) {
	column := func(value func(v int) float64) {
		values := make([]float64, g.Order())
		for v := range values {
			values[v] = value(v)
		}
		columns = append(columns, values)
	}
	if m.uses("degrees") {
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
func (m Spec) moments(graphs []*data.Graph) (means, deviations []float64) {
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

// extendForAuto turns the paper's features of g into those of the preset auto. A row has the standardised
// numbers, then the categories, and last the scale by which normalising multiplies the vertex's edges.
func extendForAuto(m Spec, g *data.Graph, features []float32) (extended []float32) {
	numbers, degrees := m.numbers(g), network.Degrees(g)
	width, added, normalising := len(features)/g.Order(), degreeColumns(m.Settings), m.uses("normalising")
	shift := float32(0)
	if m.shape().Indexed.Columns > 0 { // a category is then a row of the transform's weight, after the added ones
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
		for _, category := range features[v*width:][len(numbers)-added : width] {
			extended = append(extended, category+shift)
		}
		if normalising {
			extended = append(extended, float32(network.Scale(degrees[v])))
		}
	}
	return extended
}
