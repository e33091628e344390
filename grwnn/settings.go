package grwnn

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/model/walk"
	"github.com/grwnn/grwnn/internal/task"
)

// Settings configure a model and its training. The zero value is GRWNN, with the preset "paper" on
// the paper's datasets and "auto" on others. The defaults below are those of "paper", and then in
// brackets those of "auto". Every other model has its own, which [Settings.Resolve] shows, and refuses
// a setting that it does not have. On ogbg-molhiv and for names as targets, "paper" has the paper's for OGB.
type Settings struct {
	// Model is one of these, and empty means the first:
	//   - "grwnn", or "grwnn-fixed", whose hidden graphs stay as they were drawn;
	//   - "rwnn1", "rwnn2" and so on, the earlier model that counts walks up to that length, and
	//     ignores λ and the solver;
	//   - the networks "gin", "graphsage", "dgcnn", "diffpool" and "ecc";
	//   - the networks that read edge labels: "gcn", "gine", "pna", "gsn" and "himp". On graphs that have
	//     edge labels or tokens, "gin" means "gine", unless one of its own settings is given;
	//   - the directional network "dgn";
	//   - an SVM on the shortest-path, graphlet, Weisfeiler-Lehman or plain geometric random walk
	//     kernel: "sp", "gr", "wl" or "rw";
	//   - a name that was given to [Register].
	Model string `json:"model,omitzero"`
	// Preset is "paper", what the authors' released program does, or for "grwnn" and "grwnn-fixed" also
	// "auto", which converges on every graph and needs no tuning. Empty means "auto" on a dataset that
	// is not the paper's, unless Lambda, Probabilistic or Counting is set, and otherwise "paper".
	//
	// "grwnn" also has "stacked", in which the kernel is a layer with a value for each vertex. Its defaults
	// are those of "auto", but for a Width of 64, a Tolerance of 0.01 and 50 Epochs. See also Parts and Layers.
	Preset string `json:"preset,omitzero"`
	// Without takes parts of "auto" away, for an ablation. It lists, with commas, any of "normalising"
	// (of both graphs' edges by degree), "batchnorm", "standardising" (of numeric features),
	// "degrees" (as a feature) and "annealing" (of the learning rate).
	Without string `json:"without,omitzero"`

	// Lambda is the decay λ. Zero means the paper's value for one of its datasets, and otherwise
	// 1/(ρ·c), where ρ is the dataset's largest spectral radius. That is safe for edges up to 1.
	// For "rw", zero chooses on the validation graphs. Under "auto" and "stacked" any λ below 1 is safe, and zero means 0.8.
	Lambda float64 `json:"lambda,omitzero"`
	// HiddenGraphs is their number N. Zero means 64 (32).
	HiddenGraphs int `json:"hidden_graphs,omitzero"`
	// HiddenVertices is their size c. Zero means 5 (4).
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
	// Counting counts them where Probabilistic is the default.
	Counting bool `json:"counting,omitzero"`
	// Dropout is the share of the head's hidden units that a training step drops. Zero means
	// the model's default, which for GRWNN is none (0.2). A negative value means none for every model.
	Dropout float64 `json:"dropout,omitzero"`

	// Layers counts a baseline's graph convolutions, in each of its blocks if it has several. For
	// "wl" it counts the refinements, and zero chooses from 1 to 5 on the validation graphs.
	// Under "stacked" it counts the blocks, and zero means 1.
	Layers int `json:"layers,omitzero"`
	// Aggregation is GraphSAGE's, "sum", "mean" or "max", or GIN's readout, "sum" or "mean".
	Aggregation string `json:"aggregation,omitzero"`
	// LearnEpsilon lets GIN learn the weight of a vertex's own value.
	LearnEpsilon bool `json:"learn_epsilon,omitzero"`
	// Quantile of the training graphs' sizes is the number of vertices that DGCNN keeps.
	Quantile float64 `json:"quantile,omitzero"`
	// FLAG trains "gcn", "gine" or "pna" with adversarial augmentation.
	FLAG bool `json:"flag,omitzero"`
	// C is the SVM's penalty. Zero chooses from 0.01 to 1000 on the validation graphs.
	C float64 `json:"c,omitzero"`

	// Solver is the method that finds the fixed point. Empty means plain iteration.
	Solver fixedpoint.Method `json:"solver,omitzero"`
	// Tolerance is the relative change at which a solve stops. Zero means 1e-4 (1e-3).
	Tolerance float64 `json:"tolerance,omitzero"`
	// MaxIterations caps a solve. Zero means 100.
	MaxIterations int `json:"max_iterations,omitzero"`
	// BackwardSolve runs the paper's backward loop on undirected graphs too, where the same gradient
	// is to be had without it.
	BackwardSolve bool `json:"backward_solve,omitzero"`

	// Epochs is the number of passes over the training graphs. Zero means 300 (100), or a baseline's own number.
	Epochs int `json:"epochs,omitzero"`
	// Batch is the number of graphs in a step. Zero means 64.
	Batch int `json:"batch,omitzero"`
	// LearningRate is Adam's. Zero means 0.001 (0.01).
	LearningRate float64 `json:"learning_rate,omitzero"`
	// Patience halves the learning rate after so many epochs with no better validation score.
	// Zero keeps it constant, except that "auto" halves it five times in the second half of the epochs.
	Patience int `json:"patience,omitzero"`
	// ChooseBy is the validation score that picks the epoch: a name that [Metrics.Score] takes.
	// Empty means "loss" ("accuracy", or "r2" for values, unless there are ClassWeights or several targets).
	// The RWNNs have the same default as "auto".
	ChooseBy string `json:"choose_by,omitzero"`
	// ClassWeights weighs each class in the loss: "balanced", or a list such as "active=10,inactive=1".
	ClassWeights string `json:"class_weights,omitzero"`
	// StopAfter ends the training after so many epochs with no better one. Zero never does.
	StopAfter int `json:"stop_after,omitzero"`
	// Seed, with the fold's number, decides the first weights, the batches and the dropout.
	Seed uint64 `json:"seed,omitzero"`
	// Ensemble trains so many networks from different seeds, as one model. It averages their values or
	// logits, and gives their spread with each prediction. Zero means one network.
	Ensemble int `json:"ensemble,omitzero"`
	// Parts lists, with commas, what the preset "stacked" is made of. Empty means "batchnorm,returns,sum".
	//   - "returns" adds each vertex's return probabilities to its features.
	//   - "batchnorm" standardises the vertices' new features over the batch.
	//   - "sum", "mean" and "max" pool them. At least one is needed.
	//   - "spread" gives the hidden graphs decays from λ down to λ/4.
	//   - "kinds" lets each hidden edge prefer some values of the edges' first label.
	//   - "averaging" keeps the mean weights of the second half of the epochs.
	//   - "decay" shrinks the weights as AdamW does.
	Parts string `json:"parts,omitzero"`

	// Threshold decides the predicted class. "likeliest" takes the network's most probable one. "balanced" makes
	// that the default of ClassWeights too, and fits the threshold to held-out graphs, so that a rare class is found.
	// Empty means "balanced" on your own graphs if a class is at most a quarter as common as the largest
	// and there are no ClassWeights, and otherwise "likeliest".
	Threshold string `json:"threshold,omitzero"`
	// LoneVertices is for the preset "auto". "count" gives each vertex with no edge a self-loop, without
	// which no walk would see it, and "ignore" does not. Empty means "count" on your own graphs.
	LoneVertices string `json:"lone_vertices,omitzero"`
}

// Resolve returns the settings with every default written out for a dataset, or an error that
// names each impossible one. With a nil dataset, a zero Lambda stays zero.
func (s Settings) Resolve(d *data.Dataset) (Settings, error) {
	chosen, err := model.Choose(model.Settings(s), d)
	if err != nil {
		return Settings(chosen), err
	}
	return Settings(chosen).resolveIn(chosen.Family(), d)
}

func (s Settings) resolveIn(f *model.Family, d *data.Dataset) (Settings, error) {
	defaults := Settings(f.DefaultsFor(model.Settings(s), d))
	if defaults.Dropout == 0 { // "none" then has one spelling, and so one key
		s.Dropout = max(s.Dropout, 0)
	}
	if s.Ensemble == 1 {
		s.Ensemble = 0
	}
	var faults []error
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case value.IsZero():
			value.Set(reflect.ValueOf(defaults).FieldByIndex(field.Index))
		case !f.Takes(name):
			faults = append(faults, fmt.Errorf("the model %s has no setting %s under the preset %s", s.Model, name, s.Preset))
		}
	}
	if d != nil {
		s.ChooseBy = task.Named(s.ChooseBy, d.Task())
	}
	if s.Lambda == 0 && d != nil && s.HiddenGraphs != 0 {
		s.Lambda = d.Lambda
		if s.Lambda == 0 {
			s.Lambda = safeLambda(d, s.HiddenVertices)
		}
	}
	if f.Check != nil {
		faults = append(faults, f.Check(model.Settings(s)))
	}
	return s, errors.Join(append(faults, s.check())...)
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
	// The defaults are in, so a zero is a setting that the model does not have, or chooses itself.
	between := func(name string, value, low, high int) {
		need(value == 0 || low <= value && value <= high, name, value, fmt.Sprintf("from %d to %d", low, high))
	}
	among := func(name, value string, allowed ...string) {
		faults = append(faults, model.Among(name, value, allowed...))
	}
	among("the solver", string(s.Solver), string(fixedpoint.Iteration), string(fixedpoint.Anderson), string(fixedpoint.ConjugateGradients))
	among("the score to choose by", s.ChooseBy, task.Scores...)
	among("the threshold", s.Threshold, model.Likeliest, model.Balanced)
	among("what becomes of lone vertices", s.LoneVertices, model.Count, model.Ignore)
	need(!s.Counting || !s.Probabilistic, "counting", "set", "left out with probabilistic")
	need(s.Edges == "" || walk.EdgeFunctions[s.Edges] != nil, "the edge function", s.Edges, "relu-tanh, relu or sigmoid")
	need(s.Lambda >= 0 && s.Lambda <= 1e6, "lambda", s.Lambda, "positive and at most 1e6")
	need(s.C >= 0 && s.C <= 1e9, "C", s.C, "positive and at most 1e9")
	need(s.Dropout < 1, "the dropout", s.Dropout, "below 1")
	need(s.Quantile >= 0 && s.Quantile <= 1, "the quantile", s.Quantile, "above 0 and at most 1")
	need(s.Tolerance >= 0 && s.Tolerance < 1, "the tolerance", s.Tolerance, "between 0 and 1")
	need(s.LearningRate >= 0 && s.LearningRate <= 1e3, "the learning rate", s.LearningRate, "positive and at most 1000")
	between("the number of hidden graphs", s.HiddenGraphs, 2, 4096) // LayerNorm of one value is constant
	between("the number of hidden vertices", s.HiddenVertices, 2, 1024)
	between("the least number of hidden vertices", s.MinHiddenVertices, 2, s.HiddenVertices)
	between("the width", s.Width, 1, 4096)
	between("the number of layers", s.Layers, 1, 64)
	between("the cap on iterations", s.MaxIterations, 1, 1_000_000)
	between("the number of epochs", s.Epochs, 1, math.MaxInt32)
	between("the batch size", s.Batch, 1, 65536)
	between("the size of the ensemble", s.Ensemble, 1, 100)
	between("the patience", s.Patience, 0, math.MaxInt32)
	between("the number of epochs to stop after", s.StopAfter, 0, math.MaxInt32)
	return errors.Join(faults...)
}
