package experiment

import (
	"math"
	"slices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// Only returns the score of one of the dataset's several Targets, or nil if it has no such target.
func (s *Score) Only(target int) *Score {
	records := slices.Clone(s.Records)
	for i := range records {
		r := &records[i]
		if target < 0 || target >= len(r.Targets) {
			return nil
		}
		own := r.Targets[target]
		if own.Graphs == 0 {
			own.Test = grwnn.Metrics{Loss: math.NaN(), Accuracy: math.NaN()}
		}
		r.Test, r.Constant, r.Confusion, r.Targets = own.Test, own.Constant, own.Confusion, nil
	}
	return Score{Folds: s.Folds, Caption: s.Caption, task: s.task, testRatio: s.testRatio}.with(records)
}

// TargetTable has a row for each of the dataset's several Targets, with its mean scores over the
// folds, and a last one for the mean over the targets. It is empty if there are not several.
func (s *Score) TargetTable() (t plots.Table) {
	if s.subject == nil || s.subject.Dataset == nil || len(s.subject.Dataset.Targets) == 0 {
		return t
	}
	t.Header = []string{"target"}
	t.Caption = "Mean and standard deviation over the folds. A fold's mean is over the targets whose test graphs define the score."
	summaries := s.Summaries()
	for _, summary := range summaries {
		t.Header = append(t.Header, task.Title(summary.Name, s.task))
	}
	add := func(name string, score *Score) {
		row := []string{name}
		for _, summary := range summaries {
			row = append(row, score.summary(summary.Name).text())
		}
		t.Rows = append(t.Rows, row)
	}
	for i, target := range s.subject.Dataset.Targets {
		add(task.WithPositive(target.Name, target.ClassNames), s.Only(i))
	}
	add("mean", s)
	return t
}
