// Package model describes each family of models as a value, in a file of its own: its name, revision,
// defaults and grid, what it learns from the training graphs, how they are packed, and how it is built.
// No other code needs to know a model by its name.
//
// To add a family, write its file and add it to builtIn. The baselines' sizes and heads are those of the
// works whose results the paper quotes: the Open Graph Benchmark for [Passing], and for the others
// Errica et al., "A Fair Comparison of Graph Neural Networks" (ICLR 2020).
package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// builtIn lists the families in the order of the help text. The first is the default.
var builtIn = []*Family{
	grwnn, grwnnFixed, auto, autoFixed, stacked, rwnn,
	gin, graphSAGE, dgcnn, diffPool, ecc, gcn, gine, pna, gsn, himp, dgn,
	shortestPaths, graphlets, subtrees, plainWalks,
}

// Family is one model under one preset. Every function but Build, or Kernel's, may be nil.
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
	// Geometric marks a family that builds a network.Geometric, whose predictions can be explained.
	Geometric bool
	// MergesVertices marks a network that gives the same results if equivalent vertices share a row.
	MergesVertices bool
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
	// Grid varies the settings as the published protocol does.
	Grid func(g grid) grid

	// Learn takes from the training graphs what the model needs before it trains.
	Learn func(m *Spec, graphs []*data.Graph)
	// ManyCategories says that the network has embedding tables, so that many categories need not be one-hot.
	ManyCategories bool
	// ByLabel tells whether the network reads the number of each vertex's label in place of its features.
	ByLabel func(m Spec) bool
	// Extend changes a graph's rows of features, and Added counts the attributes that it puts first.
	Extend func(m Spec, g *data.Graph, features []float32) []float32
	Added  func(s Settings) int
	// EdgeFeatures has the edge lists of [Messages] packed.
	EdgeFeatures bool
	// IgnoresEdgeLabels marks a network that has the edge lists packed for their ends alone.
	IgnoresEdgeLabels bool
	// EdgeKinds tells whether each kind of edge is packed apart. Vertices are then not merged.
	EdgeKinds func(s Settings) bool

	// Build returns the network, as a comparable value.
	Build func(m Spec) nn.Architecture
	// Schedule changes how the training loop runs.
	Schedule func(s Settings, t *train.Training)
	// SafeLambda returns a λ with which the series converge on a graph of this spectral radius.
	SafeLambda func(s Settings, radius float64, weights map[string][]float32) float64
	// Kernel takes the place of Build for an SVM.
	Kernel *Kernel
}

// IsKernel tells whether the model is an SVM on a graph kernel, and so has no epochs.
func (f *Family) IsKernel() bool { return f.Kernel != nil }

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

// DefaultsFor returns the value of each setting that is not given. The dataset may be nil.
func (f *Family) DefaultsFor(given Settings, d *data.Dataset) Settings {
	defaults := f.Defaults
	if f.IsKernel() {
		return defaults
	}
	defaults.Epochs = cmp.Or(defaults.Epochs, 300)
	defaults.ChooseBy = cmp.Or(benchmarkScore(d), defaults.ChooseBy, task.Loss)
	if isOwn(d) && given.ClassWeights == "" && given.Threshold == "" && task.HasRareClass(d) {
		defaults.Threshold = Balanced
	}
	if cmp.Or(given.Threshold, defaults.Threshold) == Balanced {
		defaults.ClassWeights = Balanced
	}
	weighted := cmp.Or(given.ClassWeights, defaults.ClassWeights) != ""
	severalTargets := d != nil && len(d.Targets) > 0
	if (weighted || severalTargets) && defaults.ChooseBy == task.Accuracy { // it would overlook the rare classes
		defaults.ChooseBy = task.Loss
	}
	if f.Adapt != nil {
		f.Adapt(&defaults, given, d)
	}
	return defaults
}

// isOwn holds for a user's own graphs, which get what is right for them. The paper's keep its protocol.
func isOwn(d *data.Dataset) bool { return d != nil && d.Lambda == 0 && d.Name != "ogbg-code2" }

// The paper and the Open Graph Benchmark have settings of their own for two kinds of dataset.
func isMolHIV(d *data.Dataset) bool { return d != nil && d.Name == "ogbg-molhiv" }
func isNaming(d *data.Dataset) bool {
	return d != nil && (d.Task() == data.Naming || d.Name == "ogbg-code2")
}

// benchmarkScore returns the score by which those are judged, and is empty for the others.
func benchmarkScore(d *data.Dataset) string {
	switch {
	case isNaming(d):
		return task.F1
	case isMolHIV(d):
		return task.ROCAUC
	}
	return ""
}

// Among returns an error unless a setting is empty or has one of the allowed values.
func Among(setting, value string, allowed ...string) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %s, but must be %s", setting, value, either(allowed))
}

// either returns "a, b or c".
func either(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
