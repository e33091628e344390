package model

import (
	"fmt"
	"strings"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
)

// Settings is the type that programs know as grwnn.Settings. A field that is zero takes the model's default. The
// defaults below are GRWNN's under the preset "paper", and then in brackets under "auto". On ogbg-molhiv and for
// names as targets, "paper" has the paper's for OGB.
//
// Each setting is declared here and nowhere else. Its name in files, its flag, its help and the values that it may
// have all come from its tags:
//
//	json          its name in files. With hyphens for underscores, that is its flag
//	help          the flag's help, in which {choices} stands for oneof or anyof, and {models} for the models' names
//	called        its name in a message, if that is not "the" and the words of its name in files
//	oneof, anyof  the words of which it is one, or a list with commas
//	min, max      a number's bounds. Without min it must be positive
//	below         a bound that it must stay under
//	none          the value for "none at all", since zero means the default
type Settings struct {
	// Model is one of these, and empty means the first:
	//   - "grwnn", or "grwnn-fixed", whose hidden graphs stay as they were drawn;
	//   - "rwnn1", "rwnn2" and so on, the earlier model that counts walks up to that length. It has
	//     no λ and no solver;
	//   - the networks "gin", "graphsage", "dgcnn", "diffpool" and "ecc";
	//   - the networks that read edge labels: "gcn", "gine", "pna", "gsn" and "himp". On graphs that have
	//     edge labels or tokens, "gin" means "gine", unless one of its own settings is given;
	//   - the directional network "dgn";
	//   - an SVM on the shortest-path, graphlet, Weisfeiler-Lehman or plain geometric random walk
	//     kernel: "sp", "gr", "wl" or "rw";
	//   - a name that was given to grwnn.Register.
	Model string `json:"model,omitzero" help:"{models}"`
	// Preset is "paper", what the authors' released program does, or for "grwnn" and "grwnn-fixed" also
	// "auto", which converges on every graph and needs no tuning. Empty means "auto" on a dataset that
	// is not the paper's, unless Lambda, Probabilistic or Counting is set, and otherwise "paper".
	//
	// "grwnn" also has "stacked", in which the kernel is a layer with a value for each vertex. Its defaults
	// are those of "auto", but for a Width of 64, a Tolerance of 0.01 and 50 Epochs. See also Parts and Layers.
	// "far" is "stacked" with walks that reach across a whole graph. Its λ is 0.9999, its hidden graphs have
	// 2 vertices, and its solve may take 1,000 iterations.
	Preset string `json:"preset,omitzero" help:"paper; auto, which needs no λ and always converges; stacked, which also uses the kernel as a layer; or far, whose walks also reach across a whole graph (default: auto on your own graphs, unless --lambda is given; paper on the paper's datasets and in its exhibits)"`
	// Without takes parts of "auto" away, for an ablation. It lists, with commas, any of "normalising"
	// (of both graphs' edges by degree), "batchnorm", "standardising" (of numeric features),
	// "degrees" (as a feature) and "annealing" (of the learning rate).
	Without string `json:"without,omitzero" called:"a part to go without" anyof:"normalising batchnorm standardising degrees annealing" help:"the parts of the preset auto to leave out, separated by commas: {choices}"`

	// Lambda is the decay λ. Zero means the paper's value for one of its datasets, and otherwise
	// 1/(ρ·c), where ρ is the dataset's largest spectral radius. That is safe for edges up to 1.
	// For "rw", zero chooses on the validation graphs. Under "auto" and "stacked" any λ below 1 is safe, and zero means 0.8.
	Lambda float64 `json:"lambda,omitzero" called:"lambda" max:"1e6" help:"the decay λ, such as 1/20 (default: the paper's for its datasets, else a safe one; auto 0.8; far 0.9999)"`
	// HiddenGraphs is their number N, at least 2 because LayerNorm of one value is constant. Zero means 64 (32).
	HiddenGraphs int `json:"hidden_graphs,omitzero" called:"the number of hidden graphs" min:"2" max:"4096" help:"number of hidden graphs (default 64; auto 32; an RWNN 16)"`
	// HiddenVertices is their size c. Zero means 5 (4).
	HiddenVertices int `json:"hidden_vertices,omitzero" called:"the number of hidden vertices" min:"2" max:"1024" help:"vertices of each hidden graph (default 5; auto 4; far 2)"`
	// MinHiddenVertices spreads the sizes evenly from this up to HiddenVertices. Zero means one size.
	MinHiddenVertices int `json:"min_hidden_vertices,omitzero" called:"the least number of hidden vertices" min:"2" max:"1024" help:"spread the hidden graphs' sizes from this up to --hidden-vertices"`
	// Edges makes a hidden edge from a free weight: "relu-tanh", "relu" or "sigmoid". Empty means "relu-tanh".
	Edges string `json:"edges,omitzero" called:"the edge function" oneof:"relu-tanh relu sigmoid" help:"weights of hidden edges: {choices} (default relu-tanh, and relu for an RWNN)"`
	// Width is the length of a vertex's transformed features. Zero means 32.
	Width int `json:"width,omitzero" max:"4096" help:"length of the transformed vertex features (default 32; stacked 64)"`
	// MLP gives the feature transform a hidden layer. Otherwise it is linear.
	MLP bool `json:"mlp,omitzero" help:"give the feature transform a hidden layer"`
	// Probabilistic starts and stops walks by uniform distributions instead of counting them.
	Probabilistic bool `json:"probabilistic,omitzero" help:"start and stop walks by uniform distributions"`
	// Counting counts them where Probabilistic is the default.
	Counting bool `json:"counting,omitzero" help:"count walks where --probabilistic is the default, as on ogbg-molhiv"`
	// Dropout is the fraction of the head's hidden units that a training step drops. Zero means
	// the model's default, which for GRWNN is none (0.2). A negative value means none for every model.
	Dropout float64 `json:"dropout,omitzero" below:"1" none:"-1" help:"the fraction of the head's units that a step drops (default none; auto 0.2; or the baseline's)"`

	// Layers counts a baseline's graph convolutions, in each of its blocks if it has several. For
	// "wl" it counts the refinements, and zero chooses from 1 to 5 on the validation graphs.
	// Under "stacked" and "far" it counts the blocks, and zero means 1.
	Layers int `json:"layers,omitzero" called:"the number of layers" max:"64" help:"graph convolutions of a baseline, blocks of the presets stacked and far, or refinements of wl"`
	// Aggregation is GraphSAGE's, "sum", "mean" or "max", or GIN's readout, "sum" or "mean".
	Aggregation string `json:"aggregation,omitzero" help:"graphsage's aggregation or gin's readout: sum, mean, or for graphsage max (default sum)"`
	// LearnEpsilon lets GIN learn the weight of a vertex's own value.
	LearnEpsilon bool `json:"learn_epsilon,omitzero" help:"let gin learn the weight of a vertex's own value"`
	// Quantile of the training graphs' sizes is the number of vertices that DGCNN keeps.
	Quantile float64 `json:"quantile,omitzero" max:"1" help:"the quantile of the graphs' sizes that dgcnn keeps (default 0.6)"`
	// FLAG trains "gcn", "gine" or "pna" with adversarial augmentation.
	FLAG bool `json:"flag,omitzero" help:"train gcn, gine or pna with adversarial augmentation"`
	// C is the SVM's penalty. Zero chooses from 0.01 to 1000 on the validation graphs.
	C float64 `json:"c,omitzero" called:"C" max:"1e9" help:"the SVM's penalty (default: chosen on validation)"`

	// Solver is the method that finds the fixed point. Empty means plain iteration.
	Solver fixedpoint.Method `json:"solver,omitzero" oneof:"iteration anderson cg" help:"how the fixed point is found: {choices} (default iteration)"`
	// Tolerance is the relative change at which a solve stops. Zero means 1e-4 (1e-3).
	Tolerance float64 `json:"tolerance,omitzero" below:"1" help:"relative change at which a solve stops (default 1e-4; auto 1e-3; stacked 0.01)"`
	// MaxIterations caps a solve. Zero means 100.
	MaxIterations int `json:"max_iterations,omitzero" called:"the cap on iterations" max:"1000000" help:"cap on a solve (default 100; far 1000)"`
	// BackwardSolve runs the paper's backward loop on undirected graphs too, where the same gradient
	// is to be had without it.
	BackwardSolve bool `json:"backward_solve,omitzero" help:"run the backward loop on undirected graphs too"`

	// Epochs is the number of passes over the training graphs. Zero means 300 (100), or a baseline's own number.
	Epochs int `json:"epochs,omitzero" called:"the number of epochs" help:"passes over the training graphs (default 300; auto 100; stacked 50; rwnn 200; or the level's)"`
	// Batch is the number of graphs in a step. Zero means 64.
	Batch int `json:"batch,omitzero" called:"the batch size" max:"65536" help:"graphs in a step (default 64, or the baseline's)"`
	// LearningRate is Adam's. Zero means 0.001 (0.01).
	LearningRate float64 `json:"learning_rate,omitzero" max:"1000" help:"the learning rate (default 0.001; auto 0.01; or the baseline's)"`
	// Patience halves the learning rate after so many epochs with no better validation score.
	// Zero keeps it constant, except that "auto" halves it five times in the second half of the epochs.
	Patience int `json:"patience,omitzero" min:"0" help:"halve the learning rate after so many epochs with no better validation score"`
	// ChooseBy is the validation score that picks the epoch: a name that grwnn.Metrics.Score takes.
	// Empty means "loss" ("accuracy", or "r2" for values, unless there are ClassWeights or several targets).
	// The RWNNs have the same default as "auto".
	ChooseBy string `json:"choose_by,omitzero" called:"the score to choose by" oneof:"loss accuracy balanced_accuracy roc_auc pr_auc f1 r2 rmse mae" help:"the validation score that picks the epoch: {choices} (default loss; auto, stacked and rwnn accuracy, unless a class is rare; or OGB's)"`
	// ClassWeights weighs each class in the loss: "balanced", or a list such as "active=10,inactive=1".
	ClassWeights string `json:"class_weights,omitzero" help:"each class's weight in the loss: balanced, or a list such as active=10,inactive=1"`
	// StopAfter ends the training after so many epochs with no better one. Zero never does.
	StopAfter int `json:"stop_after,omitzero" called:"the number of epochs to stop after" help:"end the training after so many epochs with no better one"`
	// Seed, with the fold's number, decides the first weights, the batches and the dropout.
	Seed uint64 `json:"seed,omitzero" help:"decides the first weights, the batches and the dropout"`
	// Ensemble trains so many networks from different seeds, as one model. It averages their values or
	// logits, and gives their spread with each prediction. Zero means one network.
	Ensemble int `json:"ensemble,omitzero" called:"the size of the ensemble" max:"100" help:"train so many seeds as one model, which gives their spread with each prediction"`
	// Parts lists, with commas, what the preset "stacked" is made of. Empty means "batchnorm,returns,sum".
	// The preset "far" has the same parts but "spread", and by default also "kinds" and "rarity".
	//   - "returns" adds each vertex's return probabilities to its features.
	//   - "rarity" gives a rare category a larger value than a common one.
	//   - "batchnorm" standardises the vertices' new features over the batch.
	//   - "sum", "mean" and "max" pool them. At least one is needed.
	//   - "spread" gives the hidden graphs decays from λ down to λ/4.
	//   - "kinds" lets each hidden edge prefer some values of the edges' first label.
	//   - "averaging" keeps the mean weights of the second half of the epochs.
	//   - "decay" shrinks the weights as AdamW does.
	Parts string `json:"parts,omitzero" called:"a part" anyof:"returns rarity sum mean max batchnorm spread kinds averaging decay" help:"the parts of the presets stacked and far, separated by commas: {choices} (default batchnorm,returns,sum; far also has kinds and rarity)"`

	// Threshold decides the predicted class. "likeliest" takes the network's most probable one. "balanced" makes
	// that the default of ClassWeights too, and fits the threshold to held-out graphs, so that a rare class is found.
	// Empty means "balanced" on your own graphs if a class is at most a quarter as common as the largest
	// and there are no ClassWeights, and otherwise "likeliest".
	Threshold string `json:"threshold,omitzero" oneof:"likeliest balanced" help:"which class is predicted: likeliest, or balanced, which finds rare classes (default: balanced if your own graphs have one)"`
	// LoneVertices is for the preset "auto". "count" gives each vertex with no edge a self-loop, without
	// which no walk would see it, and "ignore" does not. Empty means "count" on your own graphs.
	LoneVertices string `json:"lone_vertices,omitzero" called:"what becomes of lone vertices" oneof:"count ignore" help:"under the preset auto, count or ignore the vertices with no edge (default: count on your own graphs)"`
}

// The JSON names of the settings that several families read.
const (
	commonSettings   = "model preset seed "
	TrainingSettings = "width dropout epochs batch learning_rate patience choose_by stop_after class_weights ensemble threshold "
	SeriesSettings   = "lambda solver tolerance max_iterations backward_solve "
	WalkSettings     = SeriesSettings + "hidden_graphs hidden_vertices "
	HiddenSettings   = TrainingSettings + "hidden_graphs hidden_vertices min_hidden_vertices edges "
)

// NoDropout is the Dropout that means no dropout. Zero would mean the family's default.
const NoDropout = -1

// The values of Threshold and of LoneVertices.
const (
	Likeliest, Balanced = "likeliest", "balanced"
	Ignore, Count       = "ignore", "count"
)

// Summary names the model and, if it has them, its preset and λ. Call it on a trained model's
// settings, which have every default written out, to learn what was really used.
func (s Settings) Summary() string {
	var choices []string
	if !s.Family().Registered {
		choices = append(choices, "the preset "+s.Preset)
	}
	if s.Lambda != 0 {
		choices = append(choices, fmt.Sprintf("λ = %.4g", s.Lambda))
	}
	summary := s.Model
	if len(choices) > 0 {
		summary += " with " + strings.Join(choices, " and ")
	}
	if s.Ensemble > 1 {
		summary += fmt.Sprintf(", as an ensemble of %d", s.Ensemble)
	}
	return summary
}
