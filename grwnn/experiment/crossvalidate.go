package experiment

import (
	"cmp"
	"context"
	"slices"

	"gonum.org/v1/gonum/stat"
)

// Score is the result of a cross-validation. Accuracies are fractions.
type Score struct {
	// Mean and Std, the population standard deviation, are over Folds.
	Mean, Std float64
	// Folds holds each fold's test accuracy, averaged over its final trainings.
	Folds []float64
	// PublishedMean and PublishedStd are from the paper's Table 1, or zero.
	PublishedMean, PublishedStd float64
	// Caption says how the score was obtained.
	Caption string
	// Records are the final trainings.
	Records []Record
}

// CrossValidate scores a model on a subject's folds.
//
// Level Quick is three folds of 40 epochs, and Standard all folds with one training each. Paper
// chooses among the model's grid by each fold's validation accuracy, and trains the winner three
// more times. A setting that the plan gives is held fixed in the grid. A kernel model chooses
// its parameters within each run and draws nothing at random, so its Paper is its Standard.
func CrossValidate(ctx context.Context, subject *Subject, plan Plan) (*Score, error) {
	plan, err := plan.resolve(40)
	if err != nil {
		return nil, err
	}
	folds := cmp.Or(plan.Folds, min(subject.foldCount, byLevel(plan.Level, 3, subject.foldCount, subject.foldCount)))
	runs := repeated(plan.Settings, folds, 1)
	if plan.Level == Paper && !isKernel(plan.Settings.Model) {
		if runs, err = selectRuns(ctx, subject, plan, folds); err != nil {
			return nil, err
		}
	}
	records, err := plan.Do(ctx, subject, runs)
	if err != nil {
		return nil, err
	}
	score := scoreOf(records, folds)
	score.Caption = provenance(subject, plan.Level, records)
	for _, p := range published("table1", records[0].Settings.Model, subject.id.Name) {
		score.PublishedMean, score.PublishedStd = p.value/100, p.spread/100
	}
	return score, nil
}

// scoreOf takes equally many records for each fold, fold by fold.
func scoreOf(records []Record, folds int) *Score {
	s := &Score{Records: records}
	for repeats := range slices.Chunk(records, len(records)/folds) {
		sum := 0.0
		for _, r := range repeats {
			sum += r.Test.Accuracy
		}
		s.Folds = append(s.Folds, sum/float64(len(repeats)))
	}
	s.Mean, s.Std = stat.PopMeanStdDev(s.Folds, nil)
	return s
}

// selectRuns runs the grid, and returns each fold's three final trainings.
func selectRuns(ctx context.Context, subject *Subject, plan Plan, folds int) (finals []Run, err error) {
	candidates := grid(plan.Settings, subject.featureless)
	var runs []Run
	for fold := range folds {
		for _, settings := range candidates {
			runs = append(runs, Run{fold, settings})
		}
	}
	records, err := plan.Do(ctx, subject, runs)
	if err != nil {
		return nil, err
	}
	for tried := range slices.Chunk(records, len(candidates)) {
		run := bestOnValidation(tried).Run
		for range 3 {
			run.Settings.Seed++
			finals = append(finals, run)
		}
	}
	return finals, nil
}

// bestOnValidation takes the highest validation accuracy, and of those the lowest loss.
func bestOnValidation(records []Record) Record {
	return slices.MaxFunc(records, func(a, b Record) int {
		x, y := a.Chosen().Validation, b.Chosen().Validation
		return cmp.Or(cmp.Compare(x.Accuracy, y.Accuracy), cmp.Compare(y.Loss, x.Loss))
	})
}
