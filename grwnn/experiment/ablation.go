package experiment

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// variant is one change to a preset.
type variant struct {
	name   string
	change func(*grwnn.Settings)
}

// variants are the preset auto, each of its changes undone, and what was tried and left out.
var variants = []variant{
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
	plan = plan.making("ablation")
	return plan.tabulate(ctx, plan.sources("MUTAG", "ENZYMES", "IMDB-BINARY"), ablationRows(plan), drawAblation)
}

// ablationRows lists the runs of each variant.
func ablationRows(plan Plan) []row {
	plan.Settings.Preset = "auto"
	return plan.shortened(20).variantRows(variants, 5, false)
}

// variantRows lists the runs of each change to the plan's settings, of which level Standard has so many folds.
func (p Plan) variantRows(variants []variant, standardFolds int, validationOnly bool) []row {
	return xslices.Map(variants, func(v variant) row {
		settings := p.Settings
		v.change(&settings)
		return row{name: v.name, studies: func(subject *Subject, _ bool) ([]study, error) {
			if strings.HasSuffix(settings.Parts, ",kinds") && !subject.hasEdgeLabels() {
				return nil, nil
			}
			folds := p.foldsOf(subject, 2, standardFolds)
			return []study{{runs: repeated(settings, folds, 1), validationOnly: validationOnly, level: p.Level, folds: folds}}, nil
		}}
	})
}

func drawAblation(measured *results) *plots.Exhibit {
	e := &plots.Exhibit{}
	e.Summary.Header, e.Numbers.Header = []string{"variant"}, []string{"dataset", "variant", "fold", "validation_accuracy_late", "diverged"}
	for _, v := range variants {
		e.Summary.Add(v.name)
	}
	var panels []plots.Intervals
	reach := 0.0
	for _, c := range measured.columns {
		panel := plots.Intervals{Title: c.dataset, XLabel: "variant − auto (points)", BarName: "mean difference and its standard error"}
		base := latePercent(c.cells[0])
		for j, v := range variants {
			for _, r := range c.cells[j].records {
				e.Numbers.Add(c.dataset, v.name, r.Fold, lateValidation(r), late(r.Epochs, divergedFraction))
			}
			folds, text, interval := latePercent(c.cells[j]), notRun, plots.Interval{Name: v.name, Value: math.NaN()}
			if len(folds) > 0 {
				text = fmt.Sprintf("%.1f", stat.Mean(folds, nil))
			}
			if j > 0 && len(folds) > 0 && len(base) > 0 {
				interval = paired(v.name, folds, base)
				text += " (" + signed(interval) + ")"
				reach = max(reach, math.Abs(interval.Value)+interval.Spread)
			}
			panel.Rows, e.Summary.Rows[j] = append(panel.Rows, interval), append(e.Summary.Rows[j], text)
		}
		panel.Rows = panel.Rows[1:] // auto is the zero
		panels, e.Summary.Header = append(panels, panel), append(e.Summary.Header, fmt.Sprintf("%s, %d folds", c.dataset, len(base)))
	}
	for _, panel := range panels {
		panel.Reach = reach
		e.Figure.Panels = append(e.Figure.Panels, panel)
	}
	e.Figure.Columns, e.Figure.Caption = min(3, len(panels)), "Validation accuracy over the last tenth of the epochs. "+measured.extent()
	e.Figure.Width, e.Figure.Height = max(420, 230*float64(e.Figure.Columns)), 40+230*float64((len(panels)+2)/3)
	e.Caption = fmt.Sprintf("Validation accuracy in per cent over the last tenth of the epochs, and in brackets the mean difference from auto "+
		"with its standard error over folds. Level %s, %s", measured.level, measured.provenance())
	return e
}

// latePercent returns each fold's late validation accuracy.
func latePercent(cell outcome) []float64 {
	return xslices.Map(cell.records, func(r Record) float64 { return 100 * lateValidation(r) })
}
