package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/internal/task"
)

// CrossValidate scores a model on a subject's folds.
//
// Level Quick is three folds of 40 epochs, and Standard all folds with one training each. Paper
// chooses among the model's grid by each fold's validation accuracy, or by the score that
// Settings.ChooseBy names if that is not the loss, and trains the winner three
// more times. A setting that the plan gives is held fixed in the grid. A kernel model chooses
// its parameters within each run and draws nothing at random, so its Paper is its Standard.
func CrossValidate(ctx context.Context, subject *Subject, plan Plan) (*Score, error) {
	plan, err := plan.resolve(40)
	if err != nil {
		return nil, err
	}
	folds := cmp.Or(plan.Folds, min(subject.foldCount, byLevel(plan.Level, 3, subject.foldCount, subject.foldCount)))
	for fold := 0; subject.Folds != nil && fold < min(folds, subject.foldCount); fold++ {
		if len(subject.Folds.All[fold].Test) == 0 {
			return nil, fmt.Errorf("fold %d of %s has no test graphs to score", fold, subject.id.Name)
		}
	}
	var records []Record
	if plan.Level == Paper && !isKernel(plan.Settings.Model) {
		records, err = search(ctx, subject, plan, folds)
	} else {
		records, err = plan.Do(ctx, subject, repeated(plan.Settings, folds, 1))
	}
	if err != nil {
		return nil, err
	}
	score := scoreOf(records, folds)
	score.task = subject.task()
	score.Caption = provenance(subject, plan.Level, records)
	for _, p := range published("table1", records[0].Settings.Model, subject.id.Name) {
		score.PublishedMean, score.PublishedStd = p.value/100, p.spread/100
	}
	return score, nil
}

// search runs the grid, and returns the records of each fold's three final trainings.
func search(ctx context.Context, subject *Subject, plan Plan, folds int) ([]Record, error) {
	const repeats = 3
	candidates := grid(plan.Settings, subject.featureless)
	var trials []Run
	for fold := range folds {
		for _, settings := range candidates {
			trials = append(trials, Run{fold, settings})
		}
	}
	return plan.inStages(ctx, subject, trials, repeats*folds, func(records []Record) (finals []Run) {
		for tried := range slices.Chunk(records, len(candidates)) {
			run := bestOnValidation(tried).Run
			for range repeats {
				run.Settings.Seed++
				finals = append(finals, run)
			}
		}
		return finals
	})
}

// bestOnValidation takes the best validation score, and of those the lowest loss.
func bestOnValidation(records []Record) Record {
	return slices.MaxFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(merit(a), merit(b)), cmp.Compare(b.Chosen().Validation.Loss, a.Chosen().Validation.Loss))
	})
}

func merit(r Record) float64 {
	name := r.Settings.ChooseBy
	if name == "" || name == task.Loss {
		name = task.Accuracy
	}
	score, _ := r.Chosen().Validation.Score(name)
	return -task.Cost(name, score)
}
