// Package baseline has the networks that the paper compares with, one file for each. They are built from package nn alone.
//
// Their sizes and heads are those of the works whose results the paper quotes: the Open Graph Benchmark for [Passing],
// and for the others Errica et al., "A Fair Comparison of Graph Neural Networks" (ICLR 2020).
// In their nn.Shape, Layers counts the graph convolutions of a network or of a block, and Width is their channels.
package baseline

import (
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
)

// Families lists them in the order of the help text.
var Families = []*model.Family{gin, graphSAGE, dgcnn, diffPool, ecc, gcn, gine, pna, gsn, himp, dgn}

// earlyStopping adds to a grid how Errica et al. train every network: for up to 1,000 epochs, until 500 have brought no
// better validation loss or, in a second trial, accuracy. A benchmark with a score of its own keeps to that.
func earlyStopping(axes model.Axes) func(*data.Dataset, bool) model.Axes {
	return func(d *data.Dataset, _ bool) model.Axes {
		stopping := model.Axes{{{Epochs: 1000, StopAfter: 500}}}
		if model.BenchmarkScore(d) == "" {
			stopping = append(stopping, []model.Settings{{ChooseBy: task.Loss}, {ChooseBy: task.Accuracy}})
		}
		return slices.Concat(axes, stopping)
	}
}
