package model

import "github.com/grwnn/grwnn/grwnn/settings"

// Settings is grwnn.Settings, with the methods that only the models need.
type Settings settings.Fields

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
