package walk

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// auto is the preset under which GRWNN converges on every graph and needs no tuning.
var (
	auto      = autoFamily(grwnn, false)
	autoFixed = autoFamily(grwnnFixed, true)
)

func autoFamily(of *model.Family, fixed bool) *model.Family {
	return &model.Family{
		Name: of.Name, Title: of.Title, Preset: "auto", Revision: 1, Geometric: true, Vmappable: true, ManyCategories: true,
		Defaults: model.Settings{
			Lambda: 0.8, HiddenGraphs: 32, HiddenVertices: 4, Edges: "relu-tanh", Width: 32, Dropout: 0.2,
			Solver: fixedpoint.Iteration, Tolerance: 1e-3, MaxIterations: fixedpoint.DefaultMaxIterations,
			Epochs: 100, Batch: 64, LearningRate: 0.01, ChooseBy: task.Accuracy,
		},
		Reads:     model.HiddenSettings + model.SeriesSettings + "mlp without lone_vertices",
		IsDefault: autoIsDefault,
		Adapt: func(defaults *model.Settings, given model.Settings, d *data.Dataset) {
			if model.IsOwn(d) {
				defaults.LoneVertices = model.Count
			}
			if !uses(given, "normalising") {
				defaults.Lambda = 0 // the dataset's
			}
		},
		Check:  checkAuto,
		Grid:   geometricGrid,
		Learn:  learnScales,
		Extend: withStandardNumbers,
		Added:  addedColumns,
		Rewire: walked,
		Build: func(m model.Spec) nn.Architecture {
			built := newGRWNN(m, fixed)
			built.Normalised, built.BatchNorm = uses(m.Settings, "normalising"), uses(m.Settings, "batchnorm")
			return built
		},
		Schedule: func(s model.Settings, t *train.Training) {
			t.Anneal, t.EqualBatches = uses(s, "annealing"), uses(s, "batchnorm")
		},
		SafeLambda: func(s model.Settings, radius float64, weights map[string][]float32) float64 {
			if uses(s, "normalising") {
				return belowCap(s)
			}
			return model.BelowBothRadii(s, radius, weights)
		},
	}
}

// autoIsDefault holds unless the dataset or a setting belongs to the paper.
func autoIsDefault(s model.Settings, d *data.Dataset) bool {
	papersSetting := s.Lambda != 0 || s.Probabilistic || s.Counting
	return s.Without != "" || model.IsOwn(d) && !papersSetting
}

// belowCap returns a lower λ for normalised walks. They converge, so only a low cap can have been met first.
func belowCap(s model.Settings) float64 { return min(s.Lambda/2, s.Shrinkage()) }

// uses tells whether a part that Settings.Without can name is in use.
func uses(s model.Settings, part string) bool { return !slices.Contains(model.Listed(s.Without), part) }

func checkAuto(s model.Settings) error {
	var faults []error
	if uses(s, "normalising") && s.Lambda >= 1 {
		faults = append(faults, fmt.Errorf("lambda is %v, but must be below 1 under the preset %s", s.Lambda, s.Preset))
	}
	if uses(s, "batchnorm") && s.Batch == 1 {
		faults = append(faults, fmt.Errorf("the batch size is 1, but must be at least 2 under the preset %s", s.Preset))
	}
	return errors.Join(faults...)
}

// walked returns the graph on which the walks run. No walk passes a vertex with no edge, so where such
// a vertex is to count, it gets a self-loop.
func walked(s model.Settings, g *data.Graph) *data.Graph {
	if s.LoneVertices != model.Count {
		return g
	}
	var loops []data.Edge
	for v, degree := range weightedDegrees(g) {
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
