package experiment

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/plots"
)

func drawFigure2(subject *Subject, plan Plan, panels []sweepPanel, records []Record) *plots.Exhibit {
	accuracy, left, right := subject.accuracy(), panels[0], panels[1]
	first := records[0].Settings
	e := &plots.Exhibit{Command: plan.commandOn(subject)}
	e.Summary.Header = []string{
		"hidden graphs", "vertices", "λ", "forward iterations", "folds", "test " + accuracy + " (%)", "published (%)",
		"validation, chosen epoch (%)", "validation, late (%)", "pairs not converged (%)",
	}
	e.Summary.Caption = "Iterations and the late validation score are means over the last tenth of the epochs. The pairs of an input graph " +
		"and a hidden graph that diverged or met the cap are counted over all epochs. To choose a size, go by the validation columns. " + publishedWhen
	e.Numbers.Header = []string{
		"panel", "dataset", "backend", "hidden_graphs", "hidden_vertices", "lambda", "forward_iterations", "folds",
		"accuracy_mean", "accuracy_std", "validation_accuracy_chosen", "validation_accuracy_late", "published_mean", "published_std",
		"not_converged", "accuracy_by_loss", "accuracy_by_accuracy", "accuracy_last_epoch",
	}
	var distances []float64
	for _, panel := range panels {
		var paper []point
		if first.Epochs == publishedEpochs {
			paper = publishedPoints("figure2-"+panel.name, "GRWNN", subject.asPublished())
		}
		e.Figure.Panels = append(e.Figure.Panels, panel.chart(accuracy, paper))
		for _, p := range panel.points {
			theirs := pointAt(paper, p.x)
			p.addRows(e, panel.name, theirs)
			if theirs != nil && p.folds == 10 {
				distances = append(distances, math.Abs(100*p.score().Mean-theirs.value))
			}
		}
	}
	e.Figure.Height = 260
	e.Figure.Caption = fmt.Sprintf("%s, preset %s, %s, chosen by validation %s. Left: %s. Right: %s. Bands: ± one standard deviation.",
		subject.id.Name, first.Preset, counted(first.Epochs, "epoch"), task.Title(first.ChooseBy, subject.task()), left.folds(), right.folds())
	e.Caption = fmt.Sprintf("Figure 2 on %s: mean test %s, with a band of one standard deviation over folds. Left: %s, %s. Right: %s, %s. Trainings per fold: %d. %s",
		subject.id.Name, accuracy, left.held(), left.folds(), right.held(), right.folds(), len(left.points[0].records)/left.points[0].folds,
		provenance(subject, plan.Level, records))
	if len(distances) > 0 {
		e.Caption += fmt.Sprintf(" Over the %s with ten folds, the mean distance from the published curves is %.1f points.",
			counted(len(distances), "point"), stat.Mean(distances, nil))
	}
	return e
}

// held says what the panel holds fixed.
func (p sweepPanel) held() string {
	s := p.points[0].records[0].Settings
	if p.name == "count" {
		return fmt.Sprintf("hidden graphs of %d vertices", s.HiddenVertices)
	}
	return counted(s.HiddenGraphs, "hidden graph")
}

// folds says how many its points have.
func (p sweepPanel) folds() string {
	for i, q := range p.points {
		if q.folds != p.points[0].folds {
			return fmt.Sprintf("%s up to %d, and %d beyond", counted(p.points[0].folds, "fold"), p.points[i-1].x, q.folds)
		}
	}
	return counted(p.points[0].folds, "fold")
}

// chart draws the measured curve beside the published one or, where there is none, beside the validation score.
func (p sweepPanel) chart(accuracy string, paper []point) plots.Chart {
	ours := plots.Series{Name: "measured on the test graphs", Style: plots.Joined, Colour: plots.Blue}
	validation := plots.Series{Name: "measured on the validation graphs, in the last epochs", Style: plots.Joined, Colour: plots.Red}
	for _, q := range p.points {
		score := q.score()
		ours.X, ours.Y, ours.Spread = append(ours.X, float64(q.x)), append(ours.Y, 100*score.Mean), append(ours.Spread, 100*score.Std)
		validation.X, validation.Y = ours.X, append(validation.Y, 100*q.mean(lateValidation))
	}
	chart := plots.Chart{Title: "With " + p.held(), XLabel: p.axis, YLabel: accuracy + " (%)", Series: []plots.Series{ours, validation}}
	if len(paper) > 0 {
		theirs := plots.Series{Name: "published", Style: plots.Dashed, Colour: plots.Grey}
		for _, q := range paper {
			theirs.X, theirs.Y, theirs.Spread = append(theirs.X, q.x), append(theirs.Y, q.value), append(theirs.Spread, q.spread)
		}
		chart.Series, chart.YRange = []plots.Series{theirs, ours}, [2]float64{35, 75}
	}
	return chart
}

func chosenValidation(r Record) float64 { return r.Validation.Accuracy }
func lateValidation(r Record) float64   { return late(r.Epochs, validationAccuracy) }

func notConverged(r Record) float64 {
	return stat.Mean(r.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.Forward.Capped + e.Forward.Diverged }), nil)
}

// addRows adds the point to the exhibit's summary and to its numbers.
func (p sweepPoint) addRows(e *plots.Exhibit, panel string, theirs *point) {
	first, score := p.records[0], p.score()
	s := first.Settings
	iterations := p.mean(func(r Record) float64 { return late(r.Epochs, forwardIterations) })
	chosen := p.mean(chosenValidation)
	lately, unconverged := p.mean(lateValidation), p.mean(notConverged)
	e.Summary.Add(s.HiddenGraphs, s.HiddenVertices, fraction(s.Lambda), fmt.Sprintf("%.1f", iterations), p.folds,
		fmt.Sprintf("%.1f ± %.1f", 100*score.Mean, 100*score.Std), theirs.text(1),
		fmt.Sprintf("%.1f", 100*chosen), fmt.Sprintf("%.1f", 100*lately), fmt.Sprintf("%.3f", 100*unconverged))

	numbers := []any{panel, first.Data.Name, first.Backend, s.HiddenGraphs, s.HiddenVertices, orEmpty(s.Lambda), iterations, p.folds, score.Mean, score.Std, chosen, lately}
	numbers = append(append(numbers, theirs.cells()...), unconverged)
	for _, rule := range train.Rules {
		var mean any = "" // an older record has one rule only
		if other, err := score.ByRule(rule); err == nil {
			mean = other.Mean
		}
		numbers = append(numbers, mean)
	}
	e.Numbers.Add(numbers...)
}
