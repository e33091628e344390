package experiment

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/plots"
)

// paired returns the mean difference of two scores of the same folds, with its standard error as the spread.
func paired(name string, a, b []float64) plots.Interval {
	mean, std := stat.MeanStdDev(floats.SubTo(make([]float64, len(a)), a, b), nil)
	if len(a) == 1 {
		std = 0
	}
	return plots.Interval{Name: name, Value: mean, Spread: std / math.Sqrt(float64(len(a)))}
}

func signed(d plots.Interval) string { return fmt.Sprintf("%+.1f ± %.1f", d.Value, d.Spread) }

func percents(x []float64) []float64 { return floats.ScaleTo(make([]float64, len(x)), 100, x) }

// intervalFigure has no panel if there are no rows.
func intervalFigure(panel plots.Intervals, of *results) plots.Figure {
	if len(panel.Rows) == 0 {
		return plots.Figure{}
	}
	return plots.Figure{Panels: []plots.Panel{panel}, Width: 460, Height: 110 + 18*float64(len(panel.Rows)), Caption: of.extent()}
}

var comparedPresets = []string{"paper", "auto"}

// Beyond compares the test accuracy of the presets auto and paper, each as [CrossValidate] measures it.
// The datasets are by default the paper's six smaller ones, or at level Quick MUTAG alone.
func Beyond(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("beyond")
	plan.withoutCurves = true
	return plan.tabulate(ctx, plan.sources(smallDatasets...), beyondRows(plan), drawBeyond)
}

// beyondRows lists the runs of each preset.
func beyondRows(plan Plan) (rows []row) {
	for _, preset := range comparedPresets {
		own := plan
		own.Settings.Preset = preset
		rows = append(rows, row{name: "preset " + preset, studies: func(subject *Subject, _ bool) ([]study, error) {
			s, err := crossValidation(subject, own)
			return []study{s}, err
		}})
	}
	return rows
}

func drawBeyond(measured *results) *plots.Exhibit {
	e := &plots.Exhibit{}
	e.Summary.Header = []string{"dataset", "folds", "published GRWNN", "preset paper", "preset auto", "auto − paper"}
	e.Summary.Caption = "After ± stands the population standard deviation over folds, and in the last column the standard error of the folds' differences. " +
		"The published values come from a search over 16 settings."
	e.Numbers.Header = []string{"dataset", "preset", "folds", "epochs", "accuracy_mean", "accuracy_std"}
	e.Folds.Header = []string{"dataset", "preset", "fold", "accuracy"}
	panel := plots.Intervals{XLabel: "auto − paper (points of test accuracy)", BarName: "mean difference and its standard error"}
	for _, c := range measured.columns {
		row := []any{c.dataset, "–", published("table1", "grwnn", c.asPublished).text(1), notRun, notRun, "–"}
		for i, cell := range c.cells {
			if !cell.ran() {
				continue
			}
			score := cell.score()
			row[1], row[3+i] = cell.folds, fmt.Sprintf("%.1f ± %.1f", 100*score.Mean, 100*score.Std)
			e.Numbers.Add(c.dataset, comparedPresets[i], cell.folds, cell.records[0].Settings.Epochs, score.Mean, score.Std)
			for fold, accuracy := range score.Folds {
				e.Folds.Add(c.dataset, comparedPresets[i], fold, accuracy)
			}
		}
		interval := plots.Interval{Name: c.dataset, Value: math.NaN()}
		if paper, auto := c.cells[0], c.cells[1]; paper.ran() && auto.ran() {
			interval = paired(c.dataset, percents(auto.score().Folds), percents(paper.score().Folds))
			row[5] = signed(interval)
		}
		e.Summary.Add(row...)
		panel.Rows = append(panel.Rows, interval)
	}
	e.Figure = intervalFigure(panel, measured)
	e.Caption = fmt.Sprintf("Test accuracy of the two presets in per cent, at level %s. Measured cells: %s", measured.level, measured.provenance())
	return e
}
