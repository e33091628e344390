package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
)

// CrossValidate scores a model on a subject's folds.
//
// Level Quick is three folds of 40 epochs, and Standard all folds with one training each. Paper
// chooses among the model's grid by each fold's validation accuracy, or by the score that
// Settings.ChooseBy names if that is not the loss, and trains the winner three
// more times. A setting that the plan gives is held fixed in the grid. A kernel model chooses
// its parameters within each run and draws nothing at random, so its Paper is its Standard.
//
// With a Grid in the plan, every level chooses among those settings in the same way. Below level
// Paper, each fold's winner is scored as it stands. The Score's Records tell what each fold chose.
//
// A model whose series diverge on most graphs has no score: see [grwnn.Report.Diverged].
func CrossValidate(ctx context.Context, subject *Subject, plan Plan) (*Score, error) {
	s, err := crossValidation(subject, plan)
	if err != nil {
		return nil, err
	}
	found, err := plan.carryOut(ctx, subject, s)
	if err != nil {
		return nil, err
	}
	for _, r := range found.records {
		if err := r.Diverged(); err != nil && r.Settings.Lambda != subject.lambda {
			return nil, fmt.Errorf("fold %d: %w", r.Fold, err)
		}
	}
	score := found.score()
	score.task, score.subject, score.testRatio = subject.task(), subject, subject.testRatio(s.folds)
	score.Caption = method(subject, s.level, found.records)
	if subject.catalogued() != "" { // the notices then say which dataset it is
		score.Caption = provenance(subject, s.level, found.records)
	}
	if len(plan.Grid) > 0 {
		score.Caption += fmt.Sprintf(" Each fold chose among %d settings on its validation graphs.", len(s.runs)/s.folds)
	}
	if p := published("table1", found.records[0].Settings.Model, subject.asPublished()); p != nil {
		score.PublishedMean, score.PublishedStd = p.value/100, p.spread/100
	}
	return score, nil
}

// crossValidation lists the runs of CrossValidate.
func crossValidation(subject *Subject, plan Plan) (study, error) {
	plan = plan.making("").shortened(40)
	if err := plan.check(); err != nil {
		return study{}, err
	}
	folds := plan.foldsOf(subject, 3, subject.foldCount)
	for fold := 0; subject.Folds != nil && fold < min(folds, subject.foldCount); fold++ {
		if len(subject.Folds.All[fold].Test) == 0 {
			return study{}, fmt.Errorf("fold %d of %s has no test graphs to score", fold, subject.id.Name)
		}
	}
	s := study{runs: repeated(plan.Settings, folds, 1)}
	paper := plan.Level == Paper && !isKernel(plan.Settings.Model)
	switch {
	case len(plan.Grid) > 0:
		candidates, err := ownGrid(subject, plan)
		if err != nil {
			return study{}, err
		}
		s = search(candidates, folds, paper)
	case paper:
		s = search(model.Grid(plan.Settings, subject.dataset(), subject.featureless), folds, true)
	}
	s.level, s.folds = plan.Level, folds
	return s, nil
}

// search tries the candidates on each fold. The final runs are each fold's winner: three trainings with
// new seeds if retrain is set, and otherwise the trial itself.
func search(candidates []grwnn.Settings, folds int, retrain bool) study {
	seedsLater := []uint64{0}
	if retrain {
		seedsLater = []uint64{1, 2, 3}
	}
	s := study{finals: len(seedsLater) * folds}
	for fold := range folds {
		for _, settings := range candidates {
			s.runs = append(s.runs, Run{fold, settings})
		}
	}
	s.choose = func(trials []Record) (finals []Run) {
		for tried := range slices.Chunk(trials, len(candidates)) {
			for _, later := range seedsLater {
				run := bestOnValidation(tried).Run
				run.Settings.Seed += later
				finals = append(finals, run)
			}
		}
		return finals
	}
	return s
}

// bestOnValidation takes the best validation score, and of those the lowest loss.
func bestOnValidation(records []Record) Record {
	return slices.MaxFunc(records, func(a, b Record) int {
		return cmp.Or(cmp.Compare(merit(a), merit(b)), cmp.Compare(b.Validation.Loss, a.Validation.Loss))
	})
}

// criterion names the validation score by which a trial with these settings is judged.
func criterion(s grwnn.Settings) string {
	if s.ChooseBy == "" || s.ChooseBy == task.Loss {
		return task.Accuracy
	}
	return s.ChooseBy
}

func merit(r Record) float64 {
	score, _ := r.Validation.Score(criterion(r.Settings))
	return -task.Cost(criterion(r.Settings), score)
}
