package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/plots"
)

// shippedMachine is where the built-in timings were measured.
const shippedMachine = "xla:cpu (AMD EPYC amd64, 2 cores)"

// Table5 measures the seconds of a training epoch for the plan's models, by default GIN, two RWNNs and
// GRWNN, in batches of 64 on the first fold. The paper's are from another machine, so both are also
// given as ratios to the first model's.
//
// The runs go one at a time, and nothing else should use the machine. Their records hold for one
// backend and hardware. With RecordedOnly the table shows the built-in ones. An epoch's time is the
// median of 3, or of 21 at level Paper.
func Table5(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("table5")
	plan.timedOn = shippedMachine
	if !plan.RecordedOnly {
		b, err := backend.Open(ctx)
		if err != nil {
			return nil, err
		}
		plan.timedOn = b.Label + " (" + b.Hardware + ")"
	}
	settings := plan.Settings
	settings.Epochs, settings.Batch = cmp.Or(settings.Epochs, byLevel(plan.Level, 3, 3, 21)), cmp.Or(settings.Batch, 64)
	models := plan.models("gin", "rwnn2", "rwnn3", "grwnn")
	return plan.tabulate(ctx, plan.sources(paperDatasets...), table5Rows(settings, models), func(measured *results) *plots.Exhibit {
		e, epochs := drawTable5(models, measured), counted(settings.Epochs, "epoch")
		e.Caption = fmt.Sprintf("Table 5: seconds for a training epoch in batches of %d, and in brackets the ratio to %s. Published: on an NVIDIA Titan Xp. "+
			"Measured: level %s, the median of %s, %s", settings.Batch, title(models[0]), plan.Level, epochs, measured.provenance())
		e.Figure.Caption = fmt.Sprintf("The time of an epoch on the first fold. Measured: the median of %s on %s. Published: on an NVIDIA Titan Xp.", epochs, plan.timedOn)
		return e
	})
}

// table5Rows lists one run of each model.
func table5Rows(settings grwnn.Settings, models []string) (rows []row) {
	for _, model := range models {
		settings.Model = model
		timing := []study{{runs: []Run{{0, settings}}, folds: 1}}
		rows = append(rows, row{title(model), model, func(*Subject, bool) ([]study, error) { return timing, nil }})
	}
	return rows
}

func drawTable5(models []string, measured *results) *plots.Exhibit {
	e := &plots.Exhibit{}
	e.Summary.Header = append([]string{"dataset", ""}, xslices.Map(models, title)...)
	e.Numbers.Header = []string{"dataset", "model", "seconds_per_epoch", "published_seconds_per_epoch"}
	var all []timings
	for _, c := range measured.columns {
		t := timings{c.dataset, make([]float64, len(models)), make([]float64, len(models))}
		for j, model := range models {
			if c.cells[j].ran() {
				t.ours[j] = c.cells[j].records[0].Epochs.SecondsPerEpoch()
			}
			if p := published("table5", model, c.catalogued); p != nil {
				t.theirs[j] = p.value
			}
			e.Numbers.Add(c.dataset, model, orEmpty(t.ours[j]), orEmpty(t.theirs[j]))
		}
		e.Summary.Add(append([]any{c.dataset, "measured"}, withRatios(t.ours, notRun)...)...)
		e.Summary.Add(append([]any{"", "published"}, withRatios(t.theirs, "–")...)...)
		all = append(all, t)
	}
	e.Figure = ratioFigure(models, all)
	return e
}

// timings has each model's measured and published seconds on one dataset. Zero means that there is none.
type timings struct {
	dataset      string
	ours, theirs []float64
}

// ratioFigure has a row for each dataset, and a panel for each model after the first, all on one scale.
func ratioFigure(models []string, all []timings) (f plots.Figure) {
	var names []string
	for _, t := range slices.Backward(all) { // the first is at the top
		names = append(names, t.dataset)
	}
	var charts []plots.Chart
	span := [2]float64{0.5, 2}
	for j := 1; j < len(models); j++ {
		ours := plots.Series{Name: title(models[j]) + ", measured", Style: plots.Dots, Colour: colour(models[j])}
		theirs := plots.Series{Name: "published", Style: plots.Rings, Colour: plots.Black}
		for i, t := range all {
			for series, seconds := range map[*plots.Series][]float64{&ours: t.ours, &theirs: t.theirs} {
				if min(seconds[0], seconds[j]) > 0 {
					ratio := seconds[j] / seconds[0]
					series.X, series.Y = append(series.X, ratio), append(series.Y, float64(len(all)-i))
					span = [2]float64{min(span[0], ratio), max(span[1], ratio)}
				}
			}
		}
		if len(ours.X) > 0 {
			equal := plots.Series{X: []float64{1, 1}, Y: []float64{0.4, float64(len(all)) + 0.6}, Style: plots.Dotted, Colour: plots.Grey}
			charts = append(charts, plots.Chart{
				Title: title(models[j]), XLabel: "time over " + title(models[0]) + "'s", LogX: true, YNames: names, Series: []plots.Series{equal, theirs, ours},
			})
		}
	}
	for _, chart := range charts {
		chart.XRange = span
		f.Panels = append(f.Panels, chart)
	}
	f.Columns = min(3, len(charts))
	f.Width, f.Height = max(400, 230*float64(f.Columns)), 40+float64((len(charts)+2)/3*(60+15*len(all)))
	return f
}

func orEmpty(x float64) any {
	if x == 0 {
		return ""
	}
	return x
}

func withRatios(seconds []float64, missing string) (cells []any) {
	for i, s := range seconds {
		switch {
		case s == 0:
			cells = append(cells, missing)
		case i == 0 || seconds[0] == 0:
			cells = append(cells, fmt.Sprintf("%.3g", s))
		default:
			cells = append(cells, fmt.Sprintf("%.3g (%.2f×)", s, s/seconds[0]))
		}
	}
	return cells
}
