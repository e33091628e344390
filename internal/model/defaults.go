package model

import (
	"cmp"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
)

// DefaultsFor returns the value of each setting that is not given. The dataset may be nil.
func (f *Family) DefaultsFor(given Settings, d *data.Dataset) Settings {
	defaults := f.Defaults
	if f.IsKernel() {
		return defaults
	}
	defaults.Epochs = cmp.Or(defaults.Epochs, 300)
	defaults.ChooseBy = cmp.Or(BenchmarkScore(d), defaults.ChooseBy, task.Loss)
	if IsOwn(d) && !isPeptides(d) && given.ClassWeights == "" && given.Threshold == "" && task.HasRareClass(d) {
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

// IsOwn holds for a user's own graphs, which get what is right for them. The paper's keep its protocol.
func IsOwn(d *data.Dataset) bool { return d != nil && d.Lambda == 0 && d.Name != "ogbg-code2" }

// IsMolHIV holds for a dataset on which the paper and the Open Graph Benchmark have settings of their own.
func IsMolHIV(d *data.Dataset) bool { return d != nil && d.Name == "ogbg-molhiv" }

// IsNaming holds for the other such dataset, and for any with its task.
func IsNaming(d *data.Dataset) bool {
	return d != nil && (d.Task() == data.Naming || d.Name == "ogbg-code2")
}

// isPeptides holds for a benchmark that only ranks the molecules, and so needs no threshold for its rare classes.
func isPeptides(d *data.Dataset) bool { return d != nil && d.Name == "Peptides-func" }

// BenchmarkScore returns the score by which those are judged, and is empty for the others.
func BenchmarkScore(d *data.Dataset) string {
	switch {
	case IsNaming(d):
		return task.F1
	case IsMolHIV(d):
		return task.ROCAUC
	case isPeptides(d):
		return task.PRAUC
	}
	return ""
}
