package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model/walk"
)

// grwnn is the paper's model, as its authors' program has it. In grwnnFixed the hidden graphs stay as they were drawn.
var (
	grwnn      = paperFamily(defaultModel, "GRWNN", false)
	grwnnFixed = paperFamily("grwnn-fixed", "GRWNN-fixed", true)
)

func paperFamily(name, title string, fixed bool) *Family {
	return &Family{
		Name: name, Title: title, Revision: 1, Geometric: true, MergesVertices: true, Vmappable: true, ManyCategories: true,
		Defaults: Settings{
			HiddenGraphs: 64, HiddenVertices: 5, Edges: "relu-tanh", Width: 32, Batch: 64, LearningRate: 1e-3,
			Solver: fixedpoint.Iteration, Tolerance: fixedpoint.DefaultTolerance, MaxIterations: fixedpoint.DefaultMaxIterations,
		},
		Reads:      hiddenSettings + seriesSettings + "mlp probabilistic counting",
		Adapt:      adaptToOGB,
		Grid:       geometricGrid,
		SafeLambda: belowBothRadii,
		ByLabel:    Spec.hasOneLabelEach,
		Build: func(m Spec) nn.Architecture {
			built := m.geometric(fixed)
			built.ByLabel = m.hasOneLabelEach()
			return built
		},
	}
}

// adaptToOGB gives the paper's settings for its two datasets of the Open Graph Benchmark.
func adaptToOGB(defaults *Settings, given Settings, d *data.Dataset) {
	switch {
	case isMolHIV(d):
		defaults.Dropout, defaults.Probabilistic = 0.1, !given.Counting
	case isNaming(d):
		defaults.Dropout, defaults.Epochs = 0.2, 100
	default:
		return
	}
	defaults.HiddenGraphs, defaults.Width, defaults.Batch = 200, 128, 128
}

// hiddenGrid is the part of the paper's grid that GRWNN and the RWNN share.
func hiddenGrid(g grid) grid {
	g = vary(g, func(s *Settings) *int { return &s.HiddenGraphs }, 32, 64)
	g = vary(g, func(s *Settings) *int { return &s.HiddenVertices }, 5, 10)
	if g.featureless {
		return vary(g, width, 8, 16)
	}
	return vary(g, width, 32, 64)
}

func geometricGrid(g grid) grid { return vary(hiddenGrid(g), dropout, none, 0.1) }

// hiddenShape returns the sizes of a network with hidden graphs.
func (m Spec) hiddenShape() walk.Base {
	return walk.Base{Shape: m.shape(), MinVertices: cmp.Or(m.MinHiddenVertices, m.HiddenVertices), Edges: m.Edges}
}

func (m Spec) geometric(fixed bool) walk.GRWNN {
	return walk.GRWNN{Base: m.hiddenShape(), MLP: m.MLP, Fixed: fixed, Probabilistic: m.Probabilistic, Solver: m.solver()}
}

func (s Settings) solver() fixedpoint.Settings {
	return fixedpoint.Settings{Method: s.Solver, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, BackwardSolve: s.BackwardSolve}
}

// hasOneLabelEach tells whether each vertex has one known label, and no other feature.
func (m Spec) hasOneLabelEach() bool {
	if m.Encoding.Attributes > 0 || len(m.Encoding.Labels) != 1 || m.shape().LabelColumns > 0 {
		return false
	}
	return !slices.ContainsFunc(m.Graphs, func(g *data.Graph) bool { return m.Encoding.Unknown(g) != nil })
}

// shrinkage is a ratio of one term to the last at which a series meets the tolerance before the solver's cap.
func (s Settings) shrinkage() float64 { return 0.9 * math.Pow(s.Tolerance, 1/float64(s.MaxIterations)) }

// belowBothRadii uses that no similarity is above 1, so that the terms shrink at least by λ times
// the two graphs' spectral radii.
func belowBothRadii(s Settings, radius float64, weights map[string][]float32) float64 {
	hiddenRadius := float64(s.HiddenVertices - 1)
	if s.Edges == "relu" { // the only edges that can weigh more than 1
		hiddenRadius *= max(1, float64(slices.Max(weights["hidden.edges"])))
	}
	return min(s.Lambda/2, s.shrinkage()/(radius*hiddenRadius))
}
