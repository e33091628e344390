package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// variants are the preset auto, each of its changes undone, and what was tried and left out.
var variants = []struct {
	name   string
	change func(*grwnn.Settings)
}{
	{"auto", func(*grwnn.Settings) {}},
	{"no normalising", func(s *grwnn.Settings) { s.Without += ",normalising" }},
	{"no BatchNorm", func(s *grwnn.Settings) { s.Without += ",batchnorm" }},
	{"no standardising", func(s *grwnn.Settings) { s.Without += ",standardising" }},
	{"no degrees", func(s *grwnn.Settings) { s.Without += ",degrees" }},
	{"no annealing", func(s *grwnn.Settings) { s.Without += ",annealing" }},
	{"no dropout", func(s *grwnn.Settings) { s.Dropout = -1 }},
	{"rate 0.001", func(s *grwnn.Settings) { s.LearningRate = 1e-3 }},
	{"64 hidden graphs of 5", func(s *grwnn.Settings) { s.HiddenGraphs, s.HiddenVertices = 64, 5 }},
	{"tolerance 1e-4", func(s *grwnn.Settings) { s.Tolerance = 1e-4 }},
	{"non-linear transform", func(s *grwnn.Settings) { s.MLP = true }},
}

// Ablation undoes each change of the preset auto in turn, and adds what was left out of it. It reports
// validation accuracy alone, as the mean over the last tenth of the epochs, so no choice of an epoch flatters it.
//
// The datasets are by default MUTAG, ENZYMES and IMDB-BINARY, or at level Quick MUTAG alone. Level Standard
// has five folds, and Paper has all. Neither searches a grid.
func Ablation(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan, err := plan.resolve(0)
	if err != nil {
		return nil, err
	}
	sources := plan.orDatasets("MUTAG", "ENZYMES", "IMDB-BINARY").sources()
	e, remarks := &plots.Exhibit{}, ""
	e.Summary.Header, e.Numbers.Header = []string{"variant"}, []string{"dataset", "variant", "fold", "validation_accuracy_late", "diverged"}
	for _, v := range variants {
		e.Summary.Add(v.name)
	}
	var records []Record
	for i, s := range sources {
		panel := plots.Intervals{XLabel: "variant − auto (points)", BarName: "mean difference and its standard error"}
		var base []float64
		for j, v := range variants {
			own, err := ablated(ctx, s, plan.part(i*len(variants)+j, len(sources)*len(variants), v.name), v.change)
			if err != nil {
				return nil, err
			}
			var folds []float64
			for _, r := range own {
				folds = append(folds, 100*late(r.Epochs, validationAccuracy))
				e.Numbers.Add(s.name, v.name, r.Fold, late(r.Epochs, validationAccuracy), late(r.Epochs, divergedShare))
			}
			text, interval := notRun, plots.Interval{Name: v.name, Value: math.NaN()}
			if len(folds) > 0 {
				text = fmt.Sprintf("%.1f", stat.Mean(folds, nil))
			}
			if j == 0 {
				base = folds
			} else {
				if len(folds) > 0 && len(base) > 0 {
					interval.Value, interval.Spread = paired(folds, base)
					text += fmt.Sprintf(" (%+.1f ± %.1f)", interval.Value, interval.Spread)
				}
				panel.Rows = append(panel.Rows, interval)
			}
			records, e.Summary.Rows[j] = append(records, own...), append(e.Summary.Rows[j], text)
		}
		panel.Title = s.name
		e.Summary.Header, e.Figure.Panels = append(e.Summary.Header, fmt.Sprintf("%s, %d folds", s.name, len(base))), append(e.Figure.Panels, panel)
		remarks += s.finish()
	}
	e.Figure.Columns = min(3, len(sources))
	e.Figure.Width, e.Figure.Height = max(420, 260*float64(e.Figure.Columns)), 40+230*float64((len(sources)+2)/3)
	e.Caption = fmt.Sprintf("Validation accuracy in per cent over the last tenth of the epochs, and in brackets the mean difference from auto "+
		"with its standard error over folds. Level %s, %s.%s", plan.Level, origin(records), remarks)
	return e, nil
}

// ablated returns the records of one variant, or none if it was not run.
func ablated(ctx context.Context, s *source, plan Plan, change func(*grwnn.Settings)) (records []Record, err error) {
	settings := plan.Settings
	settings.Preset, settings.Epochs = "auto", cmp.Or(settings.Epochs, byLevel(plan.Level, 20, 0, 0))
	change(&settings)
	_, err = s.use(ctx, plan.Runner, func(subject *Subject) (err error) {
		folds := cmp.Or(plan.Folds, min(subject.foldCount, byLevel(plan.Level, 2, 5, subject.foldCount)))
		records, err = plan.Do(ctx, subject, repeated(settings, folds, 1))
		return err
	})
	return records, err
}
