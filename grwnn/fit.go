// Package grwnn trains and runs Geometric Random Walk Graph Neural Networks.
//
// The model of Nikolentzos and Vazirgiannis (AISTATS 2023) describes a graph by its geometric random
// walk kernel with each of N small trainable graphs, the hidden graphs, and classifies that vector.
// [Fit] trains a [Model], which can predict and be saved.
//
// The first call that computes chooses a backend, and installs XLA's CPU plugin if it is missing.
// The environment variable GOMLX_BACKEND overrides the choice.
package grwnn

import (
	"context"
	"errors"
	"fmt"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/classic"
	"github.com/grwnn/grwnn/internal/train"
)

// Model is a trained network or SVM. It is safe for concurrent use.
type Model struct {
	// Settings has every default written out.
	Settings   Settings
	Encoding   data.Encoding
	ClassNames []string
	// Report tells how it was trained.
	Report Report

	weights train.Weights
	pooled  int            // the size to which DGCNN or DiffPool reduces a graph
	svm     *classic.Model // in place of the weights, for a kernel
}

// Fit trains a model on a fold's training graphs, and returns it as it was after the epoch with
// the best validation score, or after the last if the fold has no validation graphs. Only then are
// the test graphs scored.
//
// If watch is not nil, it is given the model as it stands before the first epoch and after each.
// A kernel model has no epochs, and never calls it.
// When ctx ends, Fit stops within a step and returns ctx's error.
func Fit(ctx context.Context, d *data.Dataset, fold data.Fold, settings Settings, watch func(*Model)) (*Model, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	if len(d.Classes) == 0 || len(d.ClassNames) < 2 {
		return nil, fmt.Errorf("%s has fewer than two classes, so there is nothing to learn", d.Name)
	}
	if err := fold.Check(len(d.Graphs)); err != nil {
		return nil, err
	}
	settings, err := settings.Resolve(d)
	if err != nil {
		return nil, err
	}
	m := &Model{Settings: settings, Encoding: data.NewEncoding(d.Graphs), ClassNames: d.ClassNames}
	if settings.isKernel() {
		if err := m.fitSVM(ctx, d, fold); err != nil {
			return nil, err
		}
		return m, nil
	}
	m.pooled = settings.pooledSize(d.Graphs, fold.Train)
	scorer, b, err := m.scorer(ctx, d.Graphs, false)
	if err != nil {
		return nil, err
	}
	m.Report.Backend, m.Report.Hardware = b.Label, b.Hardware

	show := func(weights train.Weights) {
		if watch != nil {
			snapshot := *m
			snapshot.weights = weights
			watch(&snapshot)
		}
	}
	training := train.Training{
		Scorer: scorer, Classes: d.Classes, Fold: fold,
		Seed: settings.Seed, Epochs: settings.Epochs, Rate: settings.LearningRate, Patience: settings.Patience,
		ByAccuracy: settings.ChooseBy == "accuracy", StopAfter: settings.StopAfter,
		OnEpoch: func(e train.Epoch, weights train.Weights) {
			m.Report.Epochs = append(m.Report.Epochs, newEpoch(e))
			show(weights)
		},
	}
	untrained, _ := training.Start()
	show(untrained)
	best, err := training.Run(ctx)
	if err != nil {
		return nil, err
	}
	test, err := training.Measure(ctx, best.Weights, fold.Test, d.Classes)
	if err != nil {
		return nil, err
	}
	m.weights, m.Report.Best, m.Report.Test, m.Report.CompileSeconds = best.Weights, best.Epoch, Metrics(test), best.Compiling.Seconds()
	return m, nil
}

// scorer encodes the graphs and opens the backend.
func (m *Model) scorer(ctx context.Context, graphs []*data.Graph, ownRows bool) (train.Scorer, *backend.Backend, error) {
	if err := (&data.Dataset{Graphs: graphs}).Check(); err != nil {
		return train.Scorer{}, nil, err
	}
	packer, err := m.packer(ctx, graphs, ownRows)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	b, err := backend.Open(ctx)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	if packer.Directed && m.Settings.Solver == fixedpoint.ConjugateGradients {
		return train.Scorer{}, nil, errors.New("conjugate gradients need undirected graphs: choose another solver")
	}
	if b.Label != backend.CUDA {
		packer = train.InParts(m.network(), packer)
	}
	return train.Scorer{Backend: b.Backend, Model: m.network(), Lambda: m.Settings.Lambda, Packer: packer}, b, nil
}
