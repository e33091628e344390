package train

import (
	"context"
	"maps"
	"slices"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Evaluation scores a set of graphs. Capped and Diverged are fractions of the pairs of a graph and a hidden graph.
type Evaluation struct {
	task.Result
	Capped, Diverged float64
}

// Evaluate scores the members' joint answers for the picked graphs against their targets.
func (s *Scorer) Evaluate(ctx context.Context, picked []int, targets *task.Targets, members ...step.Weights) (Evaluation, error) {
	meter := NewMeter(targets)
	err := s.Score(ctx, members, picked, func(i int, scored Scored) { meter.Add(i, targets.Answer(scored.Outputs...), scored.Outcomes) })
	return meter.Evaluation(), err
}

// Metrics returns the scores as a report holds them.
func (e Evaluation) Metrics() history.Metrics {
	m := history.Metrics{Loss: e.Scores[task.Loss], Accuracy: e.Scores[task.Accuracy], Capped: e.Capped, Diverged: e.Diverged}
	if r2, defined := e.Scores[task.R2]; defined {
		m.Accuracy = r2
	}
	others := maps.Clone(e.Scores)
	delete(others, task.Loss)
	delete(others, task.Accuracy)
	if len(others) > 0 {
		m.Others = others
	}
	return m
}

// brief is Metrics for an epoch's validation, which keeps only the usual scores and the one that chooses.
func (e Evaluation) brief(chosenBy string) history.Metrics {
	kept := []string{chosenBy, task.Loss, task.Accuracy, task.R2}
	e.Scores = maps.Clone(e.Scores)
	maps.DeleteFunc(e.Scores, func(name string, _ float64) bool { return !slices.Contains(kept, name) })
	return e.Metrics()
}

// Meter scores answers, and counts how their series ended.
type Meter struct {
	tally    *task.Tally
	pairs    float64
	outcomes map[fixedpoint.Outcome]float64
}

// NewMeter returns an empty one.
func NewMeter(targets *task.Targets) *Meter {
	return &Meter{tally: targets.Tally(), outcomes: map[fixedpoint.Outcome]float64{}}
}

// Add counts the answer for graph i.
func (m *Meter) Add(i int, answer task.Answer, outcomes []fixedpoint.Outcome) {
	m.tally.Add(i, answer)
	for _, o := range outcomes {
		m.outcomes[o]++
		m.pairs++
	}
}

// Evaluation returns the scores so far.
func (m *Meter) Evaluation() Evaluation {
	pairs := max(m.pairs, 1)
	return Evaluation{m.tally.Result(), m.outcomes[fixedpoint.Capped] / pairs, m.outcomes[fixedpoint.Diverged] / pairs}
}
