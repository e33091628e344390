package experiment

import (
	"fmt"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// ogbCell is one row of Figure 1a on one dataset.
type ogbCell struct {
	outcome
	row    string
	column column
}

// widestPrintable is the width in points beyond which a figure's text is too small on an A4 page.
const widestPrintable = 690

func drawFigure1a(measured *results) *plots.Exhibit {
	e, advice := &plots.Exhibit{}, ""
	e.Summary.Caption = "The paper gives no λ for these datasets."
	e.Summary.Header = []string{"dataset", "model", "metric", "published", "measured", "validation", "constant answer", "share of the protocol"}
	e.Numbers.Header = []string{"dataset", "model", "metric", "level", "seed", "epochs", "width", "lambda", "best_epoch", "validation", "test", "published_mean", "published_std"}
	for _, column := range measured.columns {
		var curves []plots.Series
		for i, row := range measured.rows {
			c := ogbCell{column.cells[i], row.model, column}
			c.addRows(e)
			if len(c.trials) > 0 {
				e.Summary.Caption += c.searched()
			}
			if c.ran() && len(c.records[0].ROC) > 0 {
				curves = append(curves, c.curve())
			}
			if column.dataset == code2 && c.row == "grwnn" && !c.ran() {
				advice = code2Remark
			}
		}
		if len(curves) > 0 {
			chance := plots.Series{Name: "chance", X: []float64{0, 1}, Y: []float64{0, 1}, Style: plots.Dotted, Colour: plots.Grey}
			e.Figure.Panels = append(e.Figure.Panels, plots.Chart{
				Title: column.dataset + ": test graphs, first fold and seed", XLabel: "false positive rate", YLabel: "true positive rate", Series: append(curves, chance),
			})
		}
	}
	e.Figure.Width, e.Figure.Height = min(widestPrintable, 420*float64(len(e.Figure.Panels))), 400
	e.Caption = "Figure 1a: test score in per cent, as the mean and sample standard deviation over seeds, of the epoch with the best validation score. " +
		"Measured cells: " + measured.provenance() + advice
	return e
}

// curve is the ROC curve of the first seed. The paper's own model has the strongest line.
func (c ogbCell) curve() plots.Series {
	first := c.records[0]
	curve := plots.Series{Name: title(c.row) + ", " + counted(first.Settings.Epochs, "epoch"), Colour: colour(c.row), Width: 1}
	if c.row == "grwnn" {
		curve.Width = 2.2
	}
	for _, p := range first.ROC {
		curve.X, curve.Y = append(curve.X, p[0]), append(curve.Y, p[1])
	}
	return curve
}

// addRows adds the cell to the exhibit's summary and to its numbers.
func (c ogbCell) addRows(e *plots.Exhibit) {
	dataset, metric := c.column.dataset, c.column.metric
	theirs := published("figure1a", c.row, c.column.asPublished)
	ours := []any{notRun, "", "", ""}
	switch {
	case c.ran():
		ours = []any{
			c.percent(func(r Record) grwnn.Metrics { return r.Test }),
			c.percent(func(r Record) grwnn.Metrics { return r.Validation }),
			c.percent(func(r Record) grwnn.Metrics { return r.Constant }),
			c.extent(),
		}
	case theirs == nil && ogbSplits[dataset] != "": // the paper has no such row either
		return
	}
	e.Summary.Add(append([]any{dataset, title(c.row), task.Title(metric, c.column.task), theirs.text(2)}, ours...)...)
	if !c.ran() {
		e.Numbers.Add(append([]any{dataset, c.row, metric, ours[0], "", "", "", "", "", "", ""}, theirs.cells()...)...)
	}
	for _, r := range c.records {
		s := r.Settings
		e.Numbers.Add(append([]any{dataset, c.row, metric, c.level, s.Seed, s.Epochs, s.Width, orEmpty(s.Lambda), r.Best,
			scoreIn(r.Validation, metric), scoreIn(r.Test, metric)}, theirs.cells()...)...)
	}
}

// percent writes the mean of the records' scores, and their spread if there are several.
func (c ogbCell) percent(of func(Record) grwnn.Metrics) string {
	scores := xslices.Map(c.records, func(r Record) float64 { return 100 * scoreIn(of(r), c.column.metric) })
	mean, std := stat.MeanStdDev(scores, nil)
	if len(scores) == 1 {
		return fmt.Sprintf("%.2f", mean)
	}
	return fmt.Sprintf("%.2f ± %.2f", mean, std)
}

// extent says how much of level Paper the cell has.
func (c ogbCell) extent() string {
	s := c.records[0].Settings
	text := fmt.Sprintf("%s: %d of %d seeds, %d of %d epochs", c.level, len(c.records), paperSeeds, s.Epochs, c.full.Epochs)
	if s.Width != c.full.Width {
		text += fmt.Sprintf(", width %d of %d", s.Width, c.full.Width)
	}
	if s.Batch != c.full.Batch {
		text += fmt.Sprintf(", batch %d for %d", s.Batch, c.full.Batch)
	}
	return text
}

// searched says how λ was chosen.
func (c ogbCell) searched() string {
	var tried []string
	for _, r := range c.trials {
		tried = append(tried, fmt.Sprintf("%.2f at %s", 100*scoreIn(r.Validation, r.Settings.ChooseBy), fraction(r.Settings.Lambda)))
	}
	how := "was chosen by the validation score"
	if !trialsDecide(c.level, c.column.dataset) {
		how = "is the default. For comparison, the best validation score"
	}
	return fmt.Sprintf(" On %s, λ = %s %s within %s: %s.",
		c.column.dataset, fraction(c.records[0].Settings.Lambda), how, counted(c.trials[0].Settings.Epochs, "epoch"), strings.Join(tried, ", "))
}
