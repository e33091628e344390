package model

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// stacked is the preset under which the kernel is a layer. Its walks and its numeric features are those of auto.
var stacked = &Family{
	Name: grwnn.Name, Title: grwnn.Title, Preset: "stacked", Revision: 1, Geometric: true, MergesVertices: true, Vmappable: true, ManyCategories: true,
	Defaults: Settings{
		Parts:  "batchnorm,returns,sum",
		Lambda: 0.8, HiddenGraphs: 32, HiddenVertices: 4, Width: 64, Layers: 1, Dropout: 0.2,
		Solver: fixedpoint.Iteration, Tolerance: 1e-2, MaxIterations: fixedpoint.DefaultMaxIterations,
		Epochs: 50, Batch: 64, LearningRate: 0.01, ChooseBy: task.Accuracy,
	},
	Reads: trainingSettings + walkSettings + "layers parts",
	Check: checkStacked,
	Grid: func(g grid) grid {
		return vary(vary(g, layers, 1, 2), func(s *Settings) *int { return &s.HiddenGraphs }, 32, 64)
	},
	Learn:     learnMoments,
	Extend:    withStandardNumbers,
	Added:     addedColumns,
	EdgeKinds: func(s Settings) bool { return s.has("kinds") },
	Build:     buildStacked,
	Schedule: func(s Settings, t *train.Training) {
		t.Anneal, t.EqualBatches, t.Average = true, true, s.has("averaging")
	},
	SafeLambda: func(s Settings, _ float64, _ map[string][]float32) float64 { return s.belowCap() },
}

// weightDecay is the share of itself by which the part "decay" shrinks a weight in a step, over the learning rate.
const weightDecay = 0.1

// has tells whether Settings.Parts lists the part.
func (s Settings) has(part string) bool { return slices.Contains(listed(s.Parts), part) }

func checkStacked(s Settings) error {
	var faults []error
	if !s.has("sum") && !s.has("mean") && !s.has("max") {
		faults = append(faults, fmt.Errorf("the parts are %s, but must have a pooling among them: sum, mean or max", s.Parts))
	}
	return errors.Join(append(faults, checkAuto(s))...)
}

func buildStacked(m Spec) nn.Architecture {
	built := walk.Stacked{
		Base: m.hiddenShape(), BatchNorm: m.has("batchnorm"),
		Sum: m.has("sum"), Mean: m.has("mean"), Max: m.has("max"),
		Spread: m.has("spread"), Solver: m.solver(),
	}
	if m.has("decay") {
		built.WeightDecay = weightDecay
	}
	return built
}
