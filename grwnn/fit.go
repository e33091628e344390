// Package grwnn trains and runs Geometric Random Walk Graph Neural Networks.
//
// The model of Nikolentzos and Vazirgiannis (AISTATS 2023) describes a graph by its geometric random
// walk kernel with each of N small trainable graphs, the hidden graphs, and predicts from that vector.
// [Fit] trains a [Model], which can predict and be saved. [Register] adds an architecture of your own.
//
// The first call that computes chooses a backend, and installs XLA's CPU plugin if it is missing.
// The environment variable GOMLX_BACKEND overrides the choice.
package grwnn

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/model/svm"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Model is a trained network or SVM. It is safe for concurrent use.
type Model struct {
	// Settings has every default written out.
	Settings Settings
	Encoding data.Encoding
	Task     data.Task
	// ClassNames is empty unless the task is the classification of one target.
	ClassNames []string
	// Targets has an entry for the one target, or for each of several.
	Targets []Target
	// Report tells how it was trained.
	Report Report

	task    task.Task
	learnt  model.Learnt
	weights step.Weights
	further []step.Weights // of an ensemble's other members
	svm     *svm.Model     // in place of the weights, for a kernel

	checkpoints []*train.Checkpoint // of the members' trainings
}

// Fit trains a model on a fold's training graphs, and returns it as it was after the epoch with
// the best validation score, or after the last if the fold has no validation graphs. The presets
// "auto", "stacked" and "far" choose within the second half of the epochs, unless a class is rare. A network's
// probabilities, or the intervals of its values, are then calibrated on the validation graphs.
// Only after that are the test graphs scored.
//
// If watch is not nil, it is given the model as it stands before the first epoch and after each, with
// no calibration. Of an ensemble it is given one member after another.
// A kernel model has no epochs, and never calls it.
// When ctx ends, Fit stops within a step and returns ctx's error.
//
// Every few seconds it keeps a checkpoint in the cache. A training that was stopped or killed goes on
// from there when it is next asked for, says so on standard error, and ends as it would have. Then watch
// is not called for the epochs that the checkpoint held. [Afresh] makes it start anew.
//
// If the series diverge on most validation graphs, it returns the model with the error of [Report.Diverged],
// unless λ is the one that the paper gives for the dataset.
func Fit(ctx context.Context, d *data.Dataset, fold data.Fold, settings Settings, watch func(*Model)) (*Model, error) {
	return Trainer{Watch: watch}.Fit(ctx, d, fold, settings)
}

// Afresh returns a context under which [Fit] ignores checkpoints, so that a training starts at its
// first epoch even if an earlier one was stopped.
func Afresh(ctx context.Context) context.Context { return train.Afresh(ctx) }

// Trainer has the options of [Fit] and [FitFolds] that are no settings of the model. Its zero value is ready for use.
type Trainer struct {
	// Watch is the function that [Fit] describes, or nil.
	Watch func(*Model)
	// KeepCheckpoints leaves a finished training's checkpoints in the cache until [Model.DropCheckpoints]
	// is called. A program that then fails to save the model need not train again.
	KeepCheckpoints bool
	// Group is set by package experiment, where the runs of a sweep share one program on a GPU.
	Group *step.Group
}

// Fit is [Fit] with the trainer's options.
func (t Trainer) Fit(ctx context.Context, d *data.Dataset, fold data.Fold, settings Settings) (*Model, error) {
	m, err := newModel(ctx, d, []data.Fold{fold}, settings)
	if err != nil {
		return nil, err
	}
	targets := m.task.On(d)
	if m.Settings.Family().IsKernel() {
		err = m.fitSVM(ctx, d, fold, targets)
	} else {
		err = t.fitNetworks(ctx, m, d, fold)
	}
	if err != nil {
		return nil, err
	}
	m.Report.setConstant(targets.Baseline(fold.Train, fold.Test))
	return t.finish(m, d)
}

func (t Trainer) finish(m *Model, d *data.Dataset) (*Model, error) {
	err := m.checkConverged(d)
	if err != nil || !t.KeepCheckpoints {
		m.DropCheckpoints()
	}
	return m, err
}

// DropCheckpoints deletes the checkpoints that [Trainer.KeepCheckpoints] has left.
func (m *Model) DropCheckpoints() {
	for _, checkpoint := range m.checkpoints {
		checkpoint.Remove()
	}
}

// newModel returns a model with all that it takes from the folds' training graphs, and no weights.
func newModel(ctx context.Context, d *data.Dataset, folds []data.Fold, settings Settings) (*Model, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	for _, fold := range folds {
		if err := checkFold(d, fold); err != nil {
			return nil, err
		}
	}
	settings, err := settings.Resolve(d)
	if err != nil {
		return nil, err
	}
	train := trainedOn(folds)
	fitted, err := task.New(d, train, settings.ClassWeights)
	if err != nil {
		return nil, err
	}
	if settings.Threshold == model.Balanced {
		fitted = fitted.AsBalanced()
	}
	m := &Model{Settings: settings, Encoding: data.NewEncoding(d.Graphs)}
	m.setTask(fitted)
	return m, m.learn(ctx, d.Graphs, train)
}

func checkFold(d *data.Dataset, fold data.Fold) error {
	if err := fold.Check(len(d.Graphs)); err != nil {
		return err
	}
	for _, i := range slices.Concat(fold.Train, fold.Validation, fold.Test) {
		if d.Task() != "" && !d.HasTarget(i) {
			return fmt.Errorf("fold %d has graph %q, whose target is not known", fold.Number, d.Graphs[i].Name)
		}
	}
	return nil
}

// trainedOn lists each graph that some fold trains on, once.
func trainedOn(folds []data.Fold) (train []int) {
	listed := map[int]bool{}
	for _, fold := range folds {
		for _, i := range fold.Train {
			if !listed[i] {
				listed[i], train = true, append(train, i)
			}
		}
	}
	return train
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
