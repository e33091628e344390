package grwnn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
)

// Notices say what a user of the model must know of its training: the report's Trouble, the rare
// classes that it misses, and whether it lacks a calibration.
func (m *Model) Notices() []string {
	missed := task.Missed("", m.ClassNames, m.Report.Confusion)
	for i, r := range m.Report.Targets {
		missed = append(missed, task.Missed(m.Targets[i].Name, m.Targets[i].ClassNames, r.Confusion)...)
	}
	notices := []string{m.Report.Trouble(), task.RareNotice(missed, m.task.Balanced, m.svm == nil)}
	switch {
	case m.Report.Calibrated || m.svm != nil:
	case m.Task == data.Classification:
		notices = append(notices, "The probabilities are not calibrated, which takes validation graphs for each target.")
	case m.Task == data.Regression:
		notices = append(notices, "The values have no intervals, which take nine validation graphs for each target.")
	}
	return slices.DeleteFunc(notices, func(text string) bool { return text == "" })
}

// ErrDiverged marks a model that would answer few graphs, because its series have no sum.
var ErrDiverged = errors.New("the series diverge")

// Diverged returns an error that wraps [ErrDiverged] if most validation graphs get no answer.
func (r Report) Diverged() error {
	if r.Unanswered <= 0.5 {
		return nil
	}
	return fmt.Errorf(`%w on %s of the held-out graphs, so the model could not answer them: Settings.Lambda = %.2g converges, as does the preset auto`,
		ErrDiverged, percent(r.Unanswered), 0.95*r.SafeLambda) // rounding must not take it past the limit
}

// checkConverged sets the report's SafeLambda. The paper's protocol goes on whatever its own λ does.
func (m *Model) checkConverged(d *data.Dataset) error {
	if m.Report.Unanswered == 0 || m.Settings.Lambda == 0 {
		return nil
	}
	widest := slices.MaxFunc(d.Graphs, func(g, h *data.Graph) int { return cmp.Compare(g.SpectralRadius(), h.SpectralRadius()) })
	m.Report.SafeLambda = min(model.LambdaBelowRadius(d, m.Settings.HiddenVertices), cmp.Or(m.convergentLambda(widest), 1))
	if m.Settings.Lambda == d.Lambda {
		return nil
	}
	return m.Report.Diverged()
}

// fewCapped is the fraction of a training's series at the cap from which the user is told.
const fewCapped = 0.01

// Trouble says what fraction of pairs did not converge and how many steps were skipped.
// It is empty if all went well, or if under 1% stopped at the cap, and only in training.
func (r Report) Trouble() string {
	epochs := r.Epochs
	for _, member := range r.Members[min(1, len(r.Members)):] { // the first's are Epochs
		epochs = slices.Concat(epochs, member.Epochs)
	}
	sum := func(value func(Epoch) float64) float64 { return floats.Sum(epochs.Curve(value)) }
	count := float64(max(1, len(epochs)))
	diverged := sum(func(e Epoch) float64 { return max(e.Forward.Diverged, e.Backward.Diverged) }) / count
	capped := sum(func(e Epoch) float64 { return max(e.Forward.Capped, e.Backward.Capped) }) / count
	skipped := sum(func(e Epoch) float64 { return e.Skipped })
	switch {
	case diverged+r.Test.Diverged+r.Test.Capped > 0 || capped >= fewCapped:
		return fmt.Sprintf("Of the pairs of an input graph and a hidden graph, %s diverged and %s stopped at the cap in training, "+
			"and %s and %s in the test; %.0f steps were skipped. A smaller λ converges.",
			percent(diverged), percent(capped), percent(r.Test.Diverged), percent(r.Test.Capped), skipped)
	case skipped > 0:
		return fmt.Sprintf("%.0f steps were skipped, since their gradient was not finite. Scale the features, or lower the learning rate.", skipped)
	}
	return ""
}

// percent writes a fraction with two digits, and never with an exponent.
func percent(fraction float64) string {
	switch text := fmt.Sprintf("%.2g%%", 100*fraction); {
	case !strings.Contains(text, "e"):
		return text
	case fraction > 0.5:
		return fmt.Sprintf("%.0f%%", 100*fraction)
	}
	return "under 0.0001%"
}
