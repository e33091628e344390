package grwnn

import "github.com/grwnn/grwnn/internal/task"

// Uncalibrated returns a model of one target with its network's own probabilities.
func Uncalibrated(m *Model) *Model {
	own := *m
	own.task.Calibration = task.Calibration{}
	return &own
}
