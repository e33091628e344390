package model

import "github.com/grwnn/grwnn/grwnn/fixedpoint"

// Settings has the fields of grwnn.Settings, which documents them. Each converts to the other, so the
// compiler keeps the two alike.
type Settings struct {
	Model, Preset, Without string

	Lambda                                          float64
	HiddenGraphs, HiddenVertices, MinHiddenVertices int
	Edges                                           string
	Width                                           int
	MLP, Probabilistic, Counting                    bool
	Dropout                                         float64

	Layers       int
	Aggregation  string
	LearnEpsilon bool
	Quantile     float64
	FLAG         bool
	C            float64

	Solver        fixedpoint.Method
	Tolerance     float64
	MaxIterations int
	BackwardSolve bool

	Epochs, Batch          int
	LearningRate           float64
	Patience               int
	ChooseBy, ClassWeights string
	StopAfter              int
	Seed                   uint64
	Ensemble               int
	Parts                  string

	Threshold, LoneVertices string
}

// The JSON names of the settings that several families read.
const (
	commonSettings   = "model preset seed "
	trainingSettings = "width dropout epochs batch learning_rate patience choose_by stop_after class_weights ensemble threshold "
	walkSettings     = "lambda hidden_graphs hidden_vertices solver tolerance max_iterations backward_solve "
	hiddenSettings   = trainingSettings + walkSettings + "min_hidden_vertices edges "
)

// none is the Dropout that means no dropout. Zero would mean the family's default.
const none = -1

// The values of Threshold and of LoneVertices.
const (
	Likeliest, Balanced = "likeliest", "balanced"
	Ignore, Count       = "ignore", "count"
)
