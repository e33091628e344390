package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// auto is the preset under which GRWNN converges on every graph and needs no tuning.
var (
	auto      = autoFamily(grwnn, false)
	autoFixed = autoFamily(grwnnFixed, true)
)

func autoFamily(of *Family, fixed bool) *Family {
	return &Family{
		Name: of.Name, Title: of.Title, Preset: "auto", Revision: 1, Geometric: true, MergesVertices: true, Vmappable: true, ManyCategories: true,
		Defaults: Settings{
			Lambda: 0.8, HiddenGraphs: 32, HiddenVertices: 4, Edges: "relu-tanh", Width: 32, Dropout: 0.2,
			Solver: fixedpoint.Iteration, Tolerance: 1e-3, MaxIterations: fixedpoint.DefaultMaxIterations,
			Epochs: 100, Batch: 64, LearningRate: 0.01, ChooseBy: task.Accuracy,
		},
		Reads:     hiddenSettings + seriesSettings + "mlp without lone_vertices",
		IsDefault: autoIsDefault,
		Adapt: func(defaults *Settings, given Settings, d *data.Dataset) {
			if isOwn(d) {
				defaults.LoneVertices = Count
			}
			if !given.uses("normalising") {
				defaults.Lambda = 0 // the dataset's
			}
		},
		Check:  checkAuto,
		Grid:   geometricGrid,
		Learn:  learnMoments,
		Extend: withStandardNumbers,
		Added:  addedColumns,
		Build: func(m Spec) nn.Architecture {
			built := m.geometric(fixed)
			built.Normalised, built.BatchNorm = m.uses("normalising"), m.uses("batchnorm")
			return built
		},
		Schedule: func(s Settings, t *train.Training) {
			t.Anneal, t.EqualBatches = s.uses("annealing"), s.uses("batchnorm")
		},
		SafeLambda: func(s Settings, radius float64, weights map[string][]float32) float64 {
			if s.uses("normalising") {
				return s.belowCap()
			}
			return belowBothRadii(s, radius, weights)
		},
	}
}

// autoIsDefault holds unless the dataset or a setting belongs to the paper.
func autoIsDefault(s Settings, d *data.Dataset) bool {
	papersSetting := s.Lambda != 0 || s.Probabilistic || s.Counting
	return s.Without != "" || isOwn(d) && !papersSetting
}

// belowCap returns a lower λ for normalised walks. They converge, so only a low cap can have been met first.
func (s Settings) belowCap() float64 { return min(s.Lambda/2, s.shrinkage()) }

// uses tells whether a part that Settings.Without can name is in use.
func (s Settings) uses(part string) bool { return !slices.Contains(listed(s.Without), part) }

func checkAuto(s Settings) error {
	var faults []error
	if s.uses("normalising") && s.Lambda >= 1 {
		faults = append(faults, fmt.Errorf("lambda is %v, but must be below 1 under the preset %s", s.Lambda, s.Preset))
	}
	if s.uses("batchnorm") && s.Batch == 1 {
		faults = append(faults, fmt.Errorf("the batch size is 1, but must be at least 2 under the preset %s", s.Preset))
	}
	return errors.Join(faults...)
}

// walked returns the graph on which the walks run. No walk passes a vertex with no edge, so where such
// a vertex is to count, it gets a self-loop.
func (s Settings) walked(g *data.Graph) *data.Graph {
	if s.LoneVertices != Count {
		return g
	}
	var loops []data.Edge
	for v, degree := range walk.Degrees(g) {
		if degree == 0 {
			loops = append(loops, data.Edge{From: v, To: v})
		}
	}
	if loops == nil {
		return g
	}
	newGraph := data.NewGraph
	if g.Directed() {
		newGraph = data.NewDirectedGraph
	}
	looped, _ := newGraph(g.Order(), slices.AppendSeq(loops, g.Edges())) // its edges are valid
	return looped
}
