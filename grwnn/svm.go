package grwnn

import (
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/model/svm"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

func (m *Model) fitSVM(ctx context.Context, d *data.Dataset, fold data.Fold, targets *task.Targets) error {
	if m.Task != data.Classification {
		return fmt.Errorf("the model %s only classifies", m.Settings.Model)
	}
	if len(d.Targets) > 0 {
		return fmt.Errorf("the model %s learns one target at a time: name one, or choose a network", m.Settings.Model)
	}
	if m.Encoding.Weighted && !m.Settings.ReadsWeights() {
		return fmt.Errorf(`the model %s cannot read the edges' weights: choose rw or a network, or drop them with ReadOptions.Weight = "none"`, m.Settings.Model)
	}
	if err := svm.CheckGraphs(m.Settings.Model, d.Graphs); err != nil {
		return err
	}
	result, err := svm.NewSearch(m.Settings, d.Graphs).Fit(ctx, d, fold)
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
	m.tallySVM(tally, d, fold.Test)
	test := tally.Result()
	m.Report.Test.Others, m.Report.Confusion, m.Report.ROC = train.Evaluation{Result: test}.Metrics().Others, test.Confusion, test.ROC
	for _, t := range result.Trials {
		m.Report.Epochs = append(m.Report.Epochs, Epoch{Loss: 1 - t.Train, Accuracy: t.Train, Validation: metrics(t.Validation, fold.Validation), Seconds: t.Time.Seconds()})
	}
	return nil
}

func (m *Model) tallySVM(tally *task.Tally, d *data.Dataset, picked []int) {
	for _, i := range picked {
		v := m.svm.Classify(d.Graphs[i])
		tally.Add(i, task.Answer{Class: v.Class, Rank: -v.Decisions[0], Outputs: v.Votes})
	}
}

// fitSVMAcross scores an SVM on each fold, and then trains one on all their graphs with the commonest choice of parameters.
func (m *Model) fitSVMAcross(ctx context.Context, d *data.Dataset, folds []data.Fold) error {
	targets := m.task.On(d)
	tally, votes, favourite := targets.Tally(), map[Settings]int{}, m.Settings
	for _, fold := range folds {
		member := *m
		if err := member.fitSVM(ctx, d, fold, targets); err != nil {
			return err
		}
		member.tallySVM(tally, d, fold.Test)
		votes[member.Settings]++
		if votes[member.Settings] > votes[favourite] {
			favourite = member.Settings
		}
	}
	m.Settings = favourite
	all := slices.Concat(folds[0].Train, folds[0].Validation, folds[0].Test)
	if err := m.fitSVM(ctx, d, data.Fold{Train: all}, targets); err != nil {
		return err
	}
	m.Report.setTest(train.Evaluation{Result: tally.Result()})
	m.Report.Test.Loss = 1 - m.Report.Test.Accuracy
	return nil
}

func (m *Model) predictBySVM(ctx context.Context, graphs []*data.Graph) ([]Prediction, error) {
	if err := svm.CheckGraphs(m.Settings.Model, graphs); err != nil {
		return nil, err
	}
	predictions := make([]Prediction, len(graphs))
	for i, g := range graphs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		v := m.svm.Classify(g)
		predictions[i] = Prediction{Class: v.Class, Embedding: v.Decisions}
		predictions[i].Answers = []Answer{{Class: v.Class, Label: m.ClassNames[v.Class], Probabilities: v.Votes}}
		if !v.Whole {
			predictions[i].Outcome = fixedpoint.Diverged
		}
	}
	return predictions, nil
}
