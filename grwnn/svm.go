package grwnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/classic"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// search lists the values of whatever the settings of a kernel leave open.
func (s Settings) search(graphs []*data.Graph) classic.Search {
	search := classic.Search{Kernels: []classic.Kernel{{Name: s.Model, Depth: s.Layers, Lambda: s.Lambda}}, Cs: []float64{s.C}}
	if s.C == 0 {
		search.Cs = []float64{0.01, 0.1, 1, 10, 100, 1000}
	}
	switch {
	case s.Model == "wl" && s.Layers == 0:
		search.Kernels = nil
		for depth := 1; depth <= 5; depth++ {
			search.Kernels = append(search.Kernels, classic.Kernel{Name: s.Model, Depth: depth})
		}
	case s.Model == "rw" && s.Lambda == 0:
		radius := 0.0
		for _, g := range graphs {
			radius = max(radius, g.SpectralRadius())
		}
		search.Kernels = nil
		for _, share := range []float64{0.1, 0.5, 0.9} { // of the λ at which the kernel diverges
			search.Kernels = append(search.Kernels, classic.Kernel{Name: s.Model, Lambda: float64(float32(share / cmp.Or(radius*radius, 1)))})
		}
	}
	return search
}

func (m *Model) checkForKernel(graphs []*data.Graph) error {
	if m.Settings.Model == "gr" && slices.ContainsFunc(graphs, (*data.Graph).Directed) {
		return errors.New("the graphlet kernel needs undirected graphs")
	}
	return nil
}

func (m *Model) fitSVM(ctx context.Context, d *data.Dataset, fold data.Fold, targets *task.Targets) error {
	if m.Task != data.Classification {
		return fmt.Errorf("the model %s only classifies", m.Settings.Model)
	}
	if err := m.checkForKernel(d.Graphs); err != nil {
		return err
	}
	result, err := m.Settings.search(d.Graphs).Fit(ctx, d, fold)
	if err != nil {
		return err
	}
	metrics := func(accuracy float64, graphs []int) Metrics {
		return Metrics{Loss: min(1-accuracy, float64(len(graphs))), Accuracy: accuracy}
	}
	m.svm = result.Model
	m.Settings.C, m.Settings.Layers, m.Settings.Lambda = m.svm.C, m.svm.Features.Depth, m.svm.Features.Lambda
	m.Report = Report{Backend: backend.Host, Hardware: backend.Processor(), Best: result.Best, Test: metrics(result.Test, fold.Test)}
	tally := targets.Tally()
	for _, i := range fold.Test {
		v := m.svm.Classify(d.Graphs[i])
		tally.Add(i, task.Answer{Class: v.Class, Rank: -v.Decisions[0], Outputs: v.Votes})
	}
	test := tally.Result()
	m.Report.Test.Others, m.Report.Confusion, m.Report.ROC = newMetrics(train.Metrics{Result: test}).Others, test.Confusion, test.ROC
	for _, t := range result.Trials {
		m.Report.Epochs = append(m.Report.Epochs, Epoch{Loss: 1 - t.Train, Accuracy: t.Train, Validation: metrics(t.Validation, fold.Validation), Seconds: t.Time.Seconds()})
	}
	return nil
}

func (m *Model) predictBySVM(ctx context.Context, graphs []*data.Graph) ([]Prediction, error) {
	if err := m.checkForKernel(graphs); err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(graphs))
	for i, g := range graphs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v := m.svm.Classify(g)
		if predictions[i] = (Prediction{Class: v.Class, Probabilities: v.Votes, Embedding: v.Decisions}); !v.Whole {
			predictions[i].Outcome = fixedpoint.Diverged
		}
	}
	return predictions, nil
}
