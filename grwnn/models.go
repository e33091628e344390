package grwnn

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/task"
)

// family is the defaults of a model, and the JSON names of the settings that it reads.
type family struct {
	defaults Settings
	reads    string
}

const (
	trainingSettings = "width dropout epochs batch learning_rate patience choose_by stop_after class_weights "
	hiddenSettings   = trainingSettings + "lambda hidden_graphs hidden_vertices min_hidden_vertices edges solver tolerance max_iterations backward_solve "
)

func withHiddenGraphs(count int, edges string, dropout, rate float64) Settings {
	return Settings{
		HiddenGraphs: count, HiddenVertices: 5, Edges: edges, Width: 32, Dropout: dropout, Batch: 64, LearningRate: rate,
		Solver: fixedpoint.Iteration, Tolerance: fixedpoint.DefaultTolerance, MaxIterations: fixedpoint.DefaultMaxIterations,
	}
}

// Each baseline's defaults are one point of its published grid.
var families = map[string]family{
	"grwnn":       {withHiddenGraphs(64, "relu-tanh", 0, 1e-3), hiddenSettings + "mlp probabilistic counting"},
	"grwnn-fixed": {withHiddenGraphs(64, "relu-tanh", 0, 1e-3), hiddenSettings + "mlp probabilistic counting"},
	"rwnn":        {withHiddenGraphs(16, "relu", 0.2, 0.01), hiddenSettings},
	"gin":         {Settings{Layers: 4, Width: 32, Aggregation: "sum", Batch: 32, LearningRate: 0.01}, trainingSettings + "layers aggregation learn_epsilon"},
	"graphsage":   {Settings{Layers: 3, Width: 32, Aggregation: "sum", Batch: 32, LearningRate: 1e-3}, trainingSettings + "layers aggregation"},
	"dgcnn":       {Settings{Layers: 3, Width: 32, Quantile: 0.6, Dropout: 0.5, Batch: 50, LearningRate: 1e-4}, trainingSettings + "layers quantile"},
	"diffpool":    {Settings{Layers: 3, Width: 64, Batch: 8, LearningRate: 1e-3}, trainingSettings + "layers"},
	"ecc":         {Settings{Layers: 3, Width: 32, Dropout: 0.05, Batch: 32, LearningRate: 0.1}, trainingSettings + "layers"},
	"gcn":         {Settings{Layers: 5, Width: 300, Dropout: 0.5, Batch: 32, LearningRate: 1e-3, Epochs: 100}, trainingSettings + "layers flag"},
	"gine":        {Settings{Layers: 5, Width: 300, Dropout: 0.5, Batch: 32, LearningRate: 1e-3, Epochs: 100}, trainingSettings + "layers flag"},
	"pna":         {Settings{Layers: 4, Width: 70, Dropout: 0.3, Batch: 128, LearningRate: 1e-3, Epochs: 200}, trainingSettings + "layers flag"},
	"sp":          {reads: "c"},
	"gr":          {reads: "c"},
	"wl":          {reads: "c layers"},
	"rw":          {reads: "c lambda"},
}

const modelNames = "grwnn, grwnn-fixed, one of rwnn1 to rwnn99, gin, graphsage, dgcnn, diffpool, ecc, gcn, gine, pna, sp, gr, wl or rw"

var rwnnName = regexp.MustCompile(`^rwnn[1-9][0-9]?$`)

// steps returns p for a p-step RWNN, and otherwise 0.
func (s Settings) steps() int {
	if !rwnnName.MatchString(s.Model) {
		return 0
	}
	p, _ := strconv.Atoi(s.Model[len("rwnn"):]) // the pattern has matched
	return p
}

func (s Settings) family() (f family, known bool) {
	if s.steps() > 0 {
		return families["rwnn"], true
	}
	if s.Preset == "auto" && s.isGeometric() {
		return auto, true
	}
	f, known = families[s.Model]
	return f, known && s.Model != "rwnn"
}

func (s Settings) reads(name string) bool {
	f, _ := s.family()
	return slices.Contains(strings.Fields("model preset seed "+f.reads), name)
}

func (s Settings) isKernel() bool { return s.reads("c") }

// suit adapts the defaults to the two datasets for which the paper, or OGB, has others.
func (f *family) suit(given Settings, d *data.Dataset) {
	molhiv, naming := d.Name == "ogbg-molhiv", d.Task() == data.Naming || d.Name == "ogbg-code2"
	if s := &f.defaults; s.Epochs > 0 && (molhiv || naming) {
		geometric := given.isGeometric() && given.Preset != "auto"
		if geometric {
			s.HiddenGraphs, s.Width, s.Batch = 200, 128, 128
		}
		if s.ChooseBy = task.ROCAUC; naming {
			s.ChooseBy = task.F1
		}
		switch {
		case geometric && molhiv:
			s.Dropout, s.Probabilistic = 0.1, true
		case geometric:
			s.Dropout, s.Epochs = 0.2, 100
		case naming && strings.Contains(f.reads, "flag"):
			s.Dropout, s.Epochs, s.Batch = 0, 25, 128
		}
	}
}
