package grwnn

import "github.com/grwnn/grwnn/internal/task"

// CheckpointEvery lets tests ask for a checkpoint after each epoch.
var CheckpointEvery = &checkpointEvery

// Uncalibrated returns a model of one target with its network's own probabilities.
func Uncalibrated(m *Model) *Model {
	own := *m
	own.task.Calibration = task.Calibration{}
	return &own
}
