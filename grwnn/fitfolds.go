package grwnn

import (
	"context"
	"errors"
	"slices"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// FitFolds returns a model that has learnt from all of a dataset: an ensemble with a network for each fold.
// Its scores, its calibration and its intervals come from the folds' test graphs, each answered by the
// network that did not see it. With a single fold it is [Fit], which also says what watch is given.
//
// The members share the scale of the features and of the target. An Ensemble of at least twice the
// number of folds trains several seeds on each. A kernel is cross-validated for its scores, and then
// trained on all graphs with the parameters that the most folds chose.
func FitFolds(ctx context.Context, d *data.Dataset, folds *data.Folds, settings Settings, watch func(*Model)) (*Model, error) {
	return Trainer{Watch: watch}.FitFolds(ctx, d, folds, settings)
}

// FitFolds is [FitFolds] with the trainer's options.
func (t Trainer) FitFolds(ctx context.Context, d *data.Dataset, folds *data.Folds, settings Settings) (*Model, error) {
	switch {
	case folds == nil || len(folds.All) == 0:
		return nil, errors.New("there are no folds")
	case len(folds.All) == 1:
		return t.Fit(ctx, d, folds.All[0], settings)
	}
	m, err := newModel(ctx, d, folds.All, settings)
	if err != nil {
		return nil, err
	}
	if m.Settings.Family().IsKernel() {
		err = m.fitSVMAcross(ctx, d, folds.All)
	} else {
		err = t.fitNetworksAcross(ctx, m, d, folds.All)
	}
	if err != nil {
		return nil, err
	}
	m.Report.Folds = len(folds.All)
	var tested []int
	for _, fold := range folds.All {
		tested = append(tested, fold.Test...)
	}
	m.Report.setConstant(m.task.On(d).Baseline(trainedOn(folds.All), tested))
	return t.finish(m, d)
}

func (t Trainer) fitNetworksAcross(ctx context.Context, m *Model, d *data.Dataset, folds []data.Fold) error {
	seeds := max(1, m.Settings.Ensemble/len(folds))
	m.Settings.Ensemble = seeds * len(folds)
	if err := m.spec().CheckRanges(); err != nil {
		return err
	}
	scorer, err := t.fitMembers(ctx, m, d, folds)
	if err != nil {
		return err
	}
	tests := make([]heldOut, len(folds))
	for at, fold := range folds {
		tests[at], err = scoreHeldOut(ctx, &scorer, m.members()[at*seeds:][:seeds], fold.Test)
		if err != nil {
			return err
		}
	}
	targets := m.task.On(d)
	m.Report.setTest(measureAcross(targets, tests))
	m.Report.Unanswered = pooled(tests).unanswered()
	m.setCalibrated(calibratedOn(targets, tests))
	return m.keepProbes(ctx)
}

func pooled(tests []heldOut) (all heldOut) {
	for _, test := range tests {
		all.graphs, all.scored = append(all.graphs, test.graphs...), append(all.scored, test.scored...)
	}
	return all
}

func calibratedOn(targets *task.Targets, tests []heldOut) task.Task {
	graphs := xslices.Map(tests, func(test heldOut) []int { return test.graphs })
	return targets.CalibratedAcross(graphs, pooled(tests).answers(targets.Task))
}

// measureAcross scores each fold's test graphs under a calibration that was fitted to the other folds'.
// Intervals that were fitted to the very graphs would hold 90% of them whatever the model.
func measureAcross(targets *task.Targets, tests []heldOut) train.Evaluation {
	meter := train.NewMeter(targets)
	for at, test := range tests {
		calibrated := calibratedOn(targets, slices.Concat(tests[:at], tests[at+1:]))
		for i, answer := range test.answers(calibrated) {
			meter.Add(test.graphs[i], answer, test.scored[i].Outcomes)
		}
	}
	return meter.Evaluation()
}
