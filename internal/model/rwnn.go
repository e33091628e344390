package model

import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
)

// rwnn is GRWNN's predecessor, which counts the walks up to the length in its name.
var rwnn = newRWNN()

func newRWNN() *Family {
	f := &Family{
		Name: "rwnn", Title: "%d-step RWNN", Numbered: true, Revision: 2, ManyCategories: true, MergesVertices: true, Vmappable: true,
		Defaults: Settings{
			HiddenGraphs: 16, HiddenVertices: 5, Edges: "relu", Width: 32, Dropout: 0.2, Batch: 64, LearningRate: 0.01,
			Epochs: 200, ChooseBy: task.Accuracy,
		},
		Reads: hiddenSettings,
		Grid:  hiddenGrid,
	}
	f.Build = func(m Spec) nn.Architecture { return walk.RWNN{Base: m.hiddenShape(), Steps: f.number(m.Model)} }
	return f
}

// FromFile returns the settings of a stored model or record. An RWNN's may hold a λ and a solver, which had no effect.
func FromFile(s Settings) Settings {
	if s.Family() == rwnn {
		s.Lambda, s.Solver, s.Tolerance, s.MaxIterations, s.BackwardSolve = 0, "", 0, 0, false
	}
	return s
}

// InKey returns resolved settings as the key of a record has them. The RWNNs' records are filed under the dataset's λ.
func InKey(s Settings, d *data.Dataset) Settings {
	if s.Family() == rwnn {
		s.Lambda = defaultLambda(d, s.HiddenVertices)
	}
	return s
}
