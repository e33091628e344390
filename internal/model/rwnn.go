package model

import (
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
)

// rwnn is GRWNN's predecessor, which counts the walks up to the length in its name. It takes λ and the
// solver's settings and ignores them, so that one set of flags serves both.
var rwnn = newRWNN()

func newRWNN() *Family {
	f := &Family{
		Name: "rwnn", Title: "%d-step RWNN", Numbered: true, Revision: 2, LooksUp: true, MergesVertices: true, Vmappable: true, IgnoresLambda: true,
		Defaults: Settings{
			HiddenGraphs: 16, HiddenVertices: 5, Edges: "relu", Width: 32, Dropout: 0.2, Batch: 64, LearningRate: 0.01,
			Epochs: 200, ChooseBy: task.Accuracy,
			Solver: fixedpoint.Iteration, Tolerance: fixedpoint.DefaultTolerance, MaxIterations: fixedpoint.DefaultMaxIterations,
		},
		Reads:      hiddenSettings,
		Grid:       hiddenGrid,
		SafeLambda: belowBothRadii,
	}
	f.Build = func(m Spec) nn.Architecture { return walk.RWNN{Shape: m.hiddenShape(), Steps: f.number(m.Model)} }
	return f
}
