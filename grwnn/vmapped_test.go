package grwnn_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// A sweep on a GPU vmaps every run of a Vmappable family, so no setting and no dataset may need an operation that package vmap lacks.
func TestVmappableFamiliesCanBeVmappedUnderEverySettingAndTask(t *testing.T) {
	XLA(t)
	few := data.Fold{Train: xslices.Iota(0, 40)}
	for name, settings := range map[string]grwnn.Settings{
		"Anderson's method":     {Solver: fixedpoint.Anderson},
		"conjugate gradients":   {Solver: fixedpoint.ConjugateGradients, BackwardSolve: true},
		"the paper's options":   {MLP: true, Probabilistic: true, MinHiddenVertices: 3, Edges: "relu", Dropout: 0.1, ClassWeights: "balanced"},
		"large hidden graphs":   {Model: "grwnn-fixed", HiddenVertices: 20, Edges: "sigmoid"},
		"every part of stacked": {Preset: "stacked", Layers: 2, Parts: "returns,batchnorm,sum,mean,max,spread,kinds,averaging,decay"},
		"every part of far":     {Preset: "far", Layers: 2, HiddenVertices: 3, Parts: "returns,rarity,batchnorm,sum,mean,max,kinds,averaging,decay"},
		"GIN's options":         {Model: "gin", LearnEpsilon: true, Aggregation: "mean"},
		"GraphSAGE's maximum":   {Model: "graphsage", Aggregation: "max"},
		"GraphSAGE's mean":      {Model: "graphsage", Aggregation: "mean"},
	} {
		if err := grwnn.LowerVmapped(t.Context(), mutag, few, settings); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}

	// Directed and weighted, with hubs, and with too many labels to be one-hot.
	random := rand.New(rand.NewPCG(1, 2))
	var graphs []*data.Graph
	for i := range few.Train {
		g := RandomGraph(random, 10+i, 0.4, true, true)
		g.Labels = [][]int{xslices.Iota(10*i, g.Order())}
		graphs = append(graphs, g)
	}
	values := xslices.Iota(0.0, len(graphs))
	for task, d := range map[string]*data.Dataset{
		"values":          {Graphs: graphs, Values: values},
		"several targets": {Graphs: graphs, Targets: []data.Target{{Name: "a", Values: values}, {Name: "b", Values: values}}},
		"names":           {Graphs: graphs, Words: slices.Repeat([][]string{{"get", "name"}, {"set"}}, len(graphs)/2)},
	} {
		for _, settings := range model.Networks() {
			if !settings.Family().Vmappable {
				continue
			}
			if err := grwnn.LowerVmapped(t.Context(), d, few, settings); err != nil {
				t.Errorf("%s, by %s under %s: %v", task, settings.Model, settings.Preset, err)
			}
		}
	}
}
