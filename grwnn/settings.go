package grwnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/train"
)

// Settings configure a model and its training. The zero value is the preset "paper": what the
// authors' released program does.
type Settings struct {
	// Model is "grwnn", which empty means too; "grwnn-fixed", whose hidden graphs stay as they were
	// drawn; or "rwnn1", "rwnn2" and so on, the earlier model that counts walks up to that length.
	// An RWNN has no λ and no solver, and its own defaults: 16 hidden graphs, "relu" edges, dropout
	// 0.2 and learning rate 0.01.
	Model string `json:"model,omitzero"`
	// Preset names the defaults. The only one is "paper", which empty means too.
	Preset string `json:"preset,omitzero"`

	// Lambda is the decay λ. Zero means the paper's value for one of its datasets, and otherwise
	// 1/(ρ·c), where ρ is the dataset's largest spectral radius. That is safe for edges up to 1.
	Lambda float64 `json:"lambda,omitzero"`
	// HiddenGraphs is their number N. Zero means 64.
	HiddenGraphs int `json:"hidden_graphs,omitzero"`
	// HiddenVertices is their size c. Zero means 5.
	HiddenVertices int `json:"hidden_vertices,omitzero"`
	// MinHiddenVertices spreads the sizes evenly from this up to HiddenVertices. Zero means one size.
	MinHiddenVertices int `json:"min_hidden_vertices,omitzero"`
	// Edges makes a hidden edge from a free weight: "relu-tanh", "relu" or "sigmoid". Empty means "relu-tanh".
	Edges string `json:"edges,omitzero"`
	// Width is the length of a vertex's transformed features. Zero means 32.
	Width int `json:"width,omitzero"`
	// MLP gives the feature transform a hidden layer. Otherwise it is linear.
	MLP bool `json:"mlp,omitzero"`
	// Probabilistic starts and stops walks by uniform distributions instead of counting them.
	Probabilistic bool `json:"probabilistic,omitzero"`
	// Dropout is the share of the head's hidden units that a training step drops. Zero means
	// the model's default, which for GRWNN is none. A negative value means none for every model.
	Dropout float64 `json:"dropout,omitzero"`

	// Solver is the method that finds the fixed point. Empty means plain iteration.
	Solver fixedpoint.Method `json:"solver,omitzero"`
	// Tolerance is the relative change at which a solve stops. Zero means 1e-4.
	Tolerance float64 `json:"tolerance,omitzero"`
	// MaxIterations caps a solve. Zero means 100.
	MaxIterations int `json:"max_iterations,omitzero"`
	// BackwardSolve runs the paper's backward loop on undirected graphs too, where the same gradient
	// is to be had without it.
	BackwardSolve bool `json:"backward_solve,omitzero"`

	// Epochs is the number of passes over the training graphs. Zero means 300.
	Epochs int `json:"epochs,omitzero"`
	// Batch is the number of graphs in a step. Zero means 64.
	Batch int `json:"batch,omitzero"`
	// LearningRate is Adam's. Zero means 0.001.
	LearningRate float64 `json:"learning_rate,omitzero"`
	// Patience halves the learning rate after so many epochs with no new lowest validation loss.
	// Zero keeps it constant.
	Patience int `json:"patience,omitzero"`
	// Seed, with the fold's number, decides the first weights, the batches and the dropout.
	Seed uint64 `json:"seed,omitzero"`
}

// Resolve returns the settings with every default written out for a dataset, or an error that
// names each impossible one. With a nil dataset, a zero Lambda stays zero.
func (s Settings) Resolve(d *data.Dataset) (Settings, error) {
	if s.steps() > 0 {
		s.HiddenGraphs, s.Edges = cmp.Or(s.HiddenGraphs, 16), cmp.Or(s.Edges, "relu")
		s.Dropout, s.LearningRate = cmp.Or(s.Dropout, 0.2), cmp.Or(s.LearningRate, 0.01)
	} else {
		s.Dropout = max(s.Dropout, 0)
	}
	s.Solver = cmp.Or(s.Solver, fixedpoint.Iteration)
	s.Model, s.Preset, s.Edges = cmp.Or(s.Model, "grwnn"), cmp.Or(s.Preset, "paper"), cmp.Or(s.Edges, "relu-tanh")
	s.HiddenGraphs, s.HiddenVertices, s.Width = cmp.Or(s.HiddenGraphs, 64), cmp.Or(s.HiddenVertices, 5), cmp.Or(s.Width, 32)
	s.Tolerance, s.MaxIterations = cmp.Or(s.Tolerance, fixedpoint.DefaultTolerance), cmp.Or(s.MaxIterations, fixedpoint.DefaultMaxIterations)
	s.Epochs, s.Batch, s.LearningRate = cmp.Or(s.Epochs, 300), cmp.Or(s.Batch, 64), cmp.Or(s.LearningRate, 1e-3)
	if s.Lambda == 0 && d != nil {
		if s.Lambda = d.Lambda; s.Lambda == 0 {
			s.Lambda = safeLambda(d, s.HiddenVertices)
		}
	}
	return s, s.check()
}

// safeLambda is rounded, so that it and the keys of its records are the same on every processor.
func safeLambda(d *data.Dataset, hiddenVertices int) float64 {
	radius := cmp.Or(d.Stats().SpectralRadius, 1)
	return float64(float32(1 / (radius * float64(max(1, hiddenVertices)))))
}

func (s Settings) check() error {
	var faults []error
	need := func(holds bool, name string, value any, wanted string) {
		if !holds {
			faults = append(faults, fmt.Errorf("%s is %v, but must be %s", name, value, wanted))
		}
	}
	between := func(name string, value, low, high int) {
		need(low <= value && value <= high, name, value, fmt.Sprintf("from %d to %d", low, high))
	}
	need(s.Model == "grwnn" || s.Model == "grwnn-fixed" || s.steps() > 0, "the model", s.Model, "grwnn, grwnn-fixed, or one of rwnn1 to rwnn99")
	need(s.steps() == 0 || !s.MLP && !s.Probabilistic, "the model", s.Model, "grwnn or grwnn-fixed for the options MLP and probabilistic")
	need(slices.Contains([]fixedpoint.Method{fixedpoint.Iteration, fixedpoint.Anderson, fixedpoint.ConjugateGradients}, s.Solver),
		"the solver", s.Solver, "iteration, anderson or cg")
	need(s.Preset == "paper", "the preset", s.Preset, "paper")
	need(network.EdgeFunctions[s.Edges] != nil, "the edge function", s.Edges, "relu-tanh, relu or sigmoid")
	need(s.Lambda >= 0 && s.Lambda <= 1e6, "lambda", s.Lambda, "positive and at most 1e6")
	need(s.Dropout < 1, "the dropout", s.Dropout, "below 1")
	need(s.Tolerance > 0 && s.Tolerance < 1, "the tolerance", s.Tolerance, "between 0 and 1")
	need(s.LearningRate > 0 && s.LearningRate <= 1e3, "the learning rate", s.LearningRate, "positive and at most 1000")
	between("the number of hidden graphs", s.HiddenGraphs, 2, 4096) // LayerNorm of one value is constant
	between("the number of hidden vertices", s.HiddenVertices, 2, 1024)
	if s.MinHiddenVertices != 0 {
		between("the least number of hidden vertices", s.MinHiddenVertices, 2, s.HiddenVertices)
	}
	between("the width", s.Width, 1, 4096)
	between("the cap on iterations", s.MaxIterations, 1, 1_000_000)
	between("the number of epochs", s.Epochs, 1, math.MaxInt32)
	between("the batch size", s.Batch, 1, 65536)
	between("the patience", s.Patience, 0, math.MaxInt32)
	return errors.Join(faults...)
}

var rwnnName = regexp.MustCompile(`^rwnn[1-9][0-9]?$`)

// steps returns p for a p-step RWNN, and otherwise 0.
func (s Settings) steps() int {
	if !rwnnName.MatchString(s.Model) {
		return 0
	}
	p, _ := strconv.Atoi(s.Model[len("rwnn"):]) // the pattern has matched
	return p
}

// network returns the architecture of resolved settings.
func (s Settings) network(features, classes int) train.Model {
	shape := network.Shape{
		Features: features, Classes: classes, Width: s.Width, Edges: s.Edges, Dropout: s.Dropout,
		HiddenGraphs: s.HiddenGraphs, MinVertices: cmp.Or(s.MinHiddenVertices, s.HiddenVertices), MaxVertices: s.HiddenVertices,
	}
	if s.steps() > 0 {
		return network.RWNN{Shape: shape, Steps: s.steps()}
	}
	return network.GRWNN{
		Shape: shape, MLP: s.MLP, Fixed: s.Model == "grwnn-fixed", Probabilistic: s.Probabilistic,
		Solver: fixedpoint.Settings{Method: s.Solver, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, BackwardSolve: s.BackwardSolve},
	}
}
