package grwnn

import (
	"context"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Uncalibrated returns a model of one target with its network's own probabilities.
func Uncalibrated(m *Model) *Model {
	own := *m
	own.task.Calibration = task.Calibration{}
	return &own
}

// LowerVmapped builds the programs with which two such trainings would run on a GPU, and compiles none.
func LowerVmapped(ctx context.Context, d *data.Dataset, fold data.Fold, settings Settings) error {
	m, err := newModel(ctx, d, []data.Fold{fold}, settings)
	if err != nil {
		return err
	}
	scorer, _, err := m.scorer(ctx, d.Graphs, false, forTraining(step.NewGroup(0, 2)))
	if err != nil {
		return err
	}
	training, err := m.training(scorer, d, fold)
	if err != nil {
		return err
	}
	_, err = training.Lower(2)
	return err
}
