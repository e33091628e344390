// Package model has what all models share. A [Family] describes one as a value: its name, revision, defaults and
// grid, what it learns from the training graphs, how they are packed, and how it is built. No other code needs to
// know a model by its name.
//
// The built-in families are in the packages walk, baseline and svm below this one. Each lists its own as Families.
package model

import (
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/train"
)

// Family is one model under one preset. Every function may be nil, but a network needs Build.
type Family struct {
	// Name is the value of Settings.Model, and Title is the name in a table. If Numbered, a number from
	// 1 to 99 follows the name, and Title is a format for it.
	Name, Title string
	Numbered    bool
	// Preset is empty for "paper".
	Preset string
	// Revision is part of every record's key. It rises whenever the same settings and seed give
	// other numbers, beyond rounding.
	Revision int
	// Registered marks an architecture of this program, which a worker process would not know.
	Registered bool
	// SVM marks a model that is no network.
	SVM bool
	// Geometric marks a family that builds a walk.Geometric, whose predictions can be explained.
	Geometric bool
	// Vmappable marks a network whose runs can share a program on a GPU. Its dropout must not depend on
	// the number of rows, which are then padded further.
	Vmappable bool

	// Defaults holds a value for each setting that has one, and Reads lists the JSON names of all that may be given.
	Defaults Settings
	Reads    string
	// IsDefault tells whether this preset is the one to use where none is given.
	IsDefault func(given Settings, d *data.Dataset) bool
	// Means returns another model's name, if this one stands for that on the dataset.
	Means func(given Settings, d *data.Dataset) string
	// Adapt changes the defaults to suit the given settings and the dataset, which may be nil.
	Adapt func(defaults *Settings, given Settings, d *data.Dataset)
	// Check returns what is wrong with resolved settings, beyond what is wrong for every model.
	Check func(s Settings) error
	// Grid returns what the published protocol varies on a dataset, which may be nil. Featureless says that
	// the vertices have neither labels nor attributes.
	Grid func(d *data.Dataset, featureless bool) Axes

	// Learn takes from the training graphs what the model needs before it trains.
	Learn func(m *Spec, graphs []*data.Graph)
	// ManyCategories says that the network has embedding tables, so that many categories need not be one-hot.
	ManyCategories bool
	// Extend changes a graph's rows of features, and Added counts the attributes that it puts first.
	Extend func(m Spec, g *data.Graph, features []float32) []float32
	Added  func(s Settings) int
	// Rewire returns the graph whose adjacency is packed in place of g's.
	Rewire func(s Settings, g *data.Graph) *data.Graph
	// EdgeFeatures has the edge lists of [Messages] packed.
	EdgeFeatures bool
	// IgnoresEdgeLabels marks a network that has the edge lists packed for their ends alone.
	IgnoresEdgeLabels bool
	// EdgeKinds tells whether each kind of edge is packed apart. Vertices are then not merged.
	EdgeKinds func(s Settings) bool

	// Build returns the network, as a comparable value.
	Build func(m Spec) nn.Architecture
	// RowValues allows micro-batches where the computation does not show that they are right. It returns that of allowed.Paths.
	RowValues func(m Spec) int
	// Schedule changes how the training loop runs.
	Schedule func(s Settings, t *train.Training)
	// SafeLambda returns a λ with which the series converge on a graph of this spectral radius.
	SafeLambda func(s Settings, radius float64, weights map[string][]float32) float64
}

// IsKernel tells whether the model is an SVM on a graph kernel, and so has no epochs.
func (f *Family) IsKernel() bool { return f.SVM }

// HasHiddenGraphs tells whether the model compares its input with hidden graphs.
func (f *Family) HasHiddenGraphs() bool { return f.Defaults.HiddenGraphs > 0 }

// Takes tells whether the setting with this JSON name may be given.
func (f *Family) Takes(setting string) bool {
	return slices.Contains(strings.Fields(commonSettings+f.Reads), setting)
}

// ReadsEdgeLabels tells whether the model of resolved settings does.
func (s Settings) ReadsEdgeLabels() bool {
	f := s.Family()
	return f.EdgeFeatures && !f.IgnoresEdgeLabels || f.EdgeKinds != nil && f.EdgeKinds(s)
}
