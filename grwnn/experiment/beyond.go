package experiment

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// orDatasets gives the plan these datasets if it names none, or at level Quick the first alone.
func (p Plan) orDatasets(names ...string) Plan {
	if len(p.Datasets) == 0 {
		p.Datasets = byLevel(p.Level, names[:1], names, names)
	}
	return p
}

// score cross-validates one setting on a source. It is nil if that was not run.
func (p Plan) score(ctx context.Context, s *source, settings grwnn.Settings) (score *Score, err error) {
	p.Settings = settings
	_, err = s.use(ctx, p.Runner, func(subject *Subject) (err error) {
		score, err = CrossValidate(ctx, subject, p)
		return err
	})
	return score, err
}

// paired returns the mean difference of two scores of the same folds, and its standard error.
func paired(a, b []float64) (mean, standardError float64) {
	mean, std := stat.MeanStdDev(floats.SubTo(make([]float64, len(a)), a, b), nil)
	if len(a) == 1 {
		return mean, 0
	}
	return mean, std / math.Sqrt(float64(len(a)))
}

// Beyond compares the test accuracy of the presets auto and paper, each as [CrossValidate] measures it.
// The datasets are by default the paper's six smaller ones, or at level Quick MUTAG alone.
func Beyond(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan, err := plan.resolve(0)
	if err != nil {
		return nil, err
	}
	e, presets, remarks := &plots.Exhibit{}, []string{"paper", "auto"}, ""
	e.Summary.Header = []string{"dataset", "folds", "published GRWNN", "preset paper", "preset auto", "auto − paper"}
	e.Summary.Caption = "After ± stands the population standard deviation over folds, and in the last column the standard error of the folds' differences. " +
		"The published values come from a search over 16 settings."
	e.Numbers.Header = []string{"dataset", "preset", "folds", "epochs", "accuracy_mean", "accuracy_std"}
	e.Folds.Header = []string{"dataset", "preset", "fold", "accuracy"}
	panel := plots.Intervals{XLabel: "auto − paper (points of test accuracy)", BarName: "mean difference and its standard error"}
	var records []Record
	sources := plan.orDatasets("MUTAG", "ENZYMES", "NCI1", "PROTEINS", "IMDB-BINARY", "IMDB-MULTI").sources()
	for i, s := range sources {
		var scores [2]*Score
		row := []any{"", "–", "–", notRun, notRun, "–"}
		for j, preset := range presets {
			settings := plan.Settings
			settings.Preset = preset
			if scores[j], err = plan.part(2*i+j, 2*len(sources), "preset "+preset).score(ctx, s, settings); err != nil {
				return nil, err
			}
			if score := scores[j]; score != nil {
				records, row[1], row[3+j] = append(records, score.Records...), len(score.Folds), fmt.Sprintf("%.1f ± %.1f", 100*score.Mean, 100*score.Std)
				e.Numbers.Add(s.name, preset, len(score.Folds), score.Records[0].Settings.Epochs, score.Mean, score.Std)
				for fold, accuracy := range score.Folds {
					e.Folds.Add(s.name, preset, fold, accuracy)
				}
			}
		}
		for _, p := range published("table1", "grwnn", s.name) {
			row[2] = fmt.Sprintf("%.1f ± %.1f", p.value, p.spread)
		}
		interval := plots.Interval{Name: s.name, Value: math.NaN()}
		if row[0] = s.name; scores[0] != nil && scores[1] != nil {
			gain, spread := paired(scores[1].Folds, scores[0].Folds)
			row[5], interval.Value, interval.Spread = fmt.Sprintf("%+.1f ± %.1f", 100*gain, 100*spread), 100*gain, 100*spread
		}
		e.Summary.Add(row...)
		panel.Rows, remarks = append(panel.Rows, interval), remarks+s.finish()
	}
	e.Figure = plots.Figure{Panels: []plots.Panel{panel}, Width: 420, Height: 100 + 18*float64(len(sources))}
	e.Caption = fmt.Sprintf("Test accuracy of the two presets in per cent, at level %s. Measured cells: %s.%s", plan.Level, origin(records), remarks)
	return e, nil
}
