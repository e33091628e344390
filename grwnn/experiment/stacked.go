package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// molhivSeeds is the number of trainings on the one split of ogbg-molhiv, at level Standard.
const molhivSeeds = 3

// Stacked sets the test score of the preset stacked beside the best that the paper reports for any model,
// and beside the preset auto, fold by fold.
//
// The datasets are by default the paper's ten and ogbg-molhiv, or at level Quick MUTAG alone. Each is measured as
// [CrossValidate] does, except that level Standard has three folds of the four largest, and three seeds on ogbg-molhiv.
// On those five, auto is shown only at level Paper.
func Stacked(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("stacked")
	plan.withoutCurves = true
	sources := plan.sources(slices.Concat(smallDatasets, largeDatasets, []string{molhiv})...)
	return plan.tabulate(ctx, sources, []row{presetRow(plan, "stacked"), presetRow(plan, "auto")}, drawStacked)
}

// presetRow lists the runs of one of the two presets.
func presetRow(plan Plan, preset string) row {
	plan.Settings.Preset = preset
	if preset == "auto" { // it has no such settings
		plan.Settings.Parts, plan.Settings.Layers, plan.Grid = "", 0, nil
	}
	return row{name: "preset " + preset, studies: func(subject *Subject, _ bool) ([]study, error) {
		own, name := plan, subject.id.Name
		costly := plan.Level == Standard && (name == molhiv || slices.Contains(largeDatasets, name))
		switch {
		case costly && preset == "auto":
			return nil, nil
		case costly && name == molhiv:
			return []study{{runs: repeated(plan.Settings, 1, molhivSeeds), level: Standard, folds: 1}}, nil
		case costly:
			own.Folds = cmp.Or(own.Folds, threeFolds.folds)
		}
		s, err := crossValidation(subject, own)
		return []study{s}, err
	}}
}

// standing is how the preset stacked fares on one dataset. Its scores are times 100.
type standing struct {
	column
	// scores has one for each fold, or on OGB's datasets for each seed. Auto has those of the same folds, or none.
	scores, auto []float64
	// best is the paper's best entry, which bestModel has, and ours is its GRWNN. They are zero if it has none.
	best      point
	ours      *point
	bestModel string
}

func newStanding(c column) standing {
	s, exhibit, models, score := standing{column: c}, "table1", table1Models, task.Accuracy
	if ogbSplits[c.dataset] != "" {
		exhibit, models, score = "figure1a", figure1aModels, c.metric
	}
	hundredfold := func(cell outcome) []float64 {
		if !cell.ran() {
			return nil
		}
		if exhibit == "figure1a" {
			cell.folds = len(cell.records)
		}
		return percents(cell.score().summary(score).Folds)
	}
	s.scores, s.auto = hundredfold(c.cells[0]), hundredfold(c.cells[1])
	s.ours = published(exhibit, "grwnn", c.asPublished)
	for _, model := range models {
		if p := published(exhibit, model, c.asPublished); p != nil && p.value > s.best.value {
			s.best, s.bestModel = *p, title(model)
		}
	}
	return s
}

func drawStacked(measured *results) *plots.Exhibit {
	e := &plots.Exhibit{}
	e.Summary.Header = []string{"dataset", "runs", "published GRWNN", "best published", "preset stacked", "stacked − best", "stacked − auto"}
	e.Summary.Caption = "After ± stands the population standard deviation over the runs, and in the last column the standard error of the folds' differences. " +
		"The published values are of ten folds or seeds, and of a search over each model's settings."
	e.Numbers.Header = []string{"dataset", "runs", "epochs", "score_mean", "score_std", "published_best", "published_best_model"}
	e.Folds.Header = []string{"dataset", "preset", "run", "score"}
	panel := plots.Intervals{XLabel: "stacked − best published (points)", BarName: "measured, ± its deviation over the runs", BandName: "the best published entry's deviation"}
	var ofTable1 []standing
	drawn := &results{}
	for _, c := range measured.columns {
		drawn.columns = append(drawn.columns, column{cells: c.cells[:1]})
		s := newStanding(c)
		s.addRows(e)
		if len(s.scores) > 0 && s.bestModel != "" {
			mean, std := stat.PopMeanStdDev(s.scores, nil)
			panel.Rows = append(panel.Rows, plots.Interval{Name: c.dataset, Value: mean - s.best.value, Spread: std, Band: s.best.spread})
			if ogbSplits[c.dataset] == "" {
				ofTable1 = append(ofTable1, s)
			}
		}
	}
	if len(ofTable1) > 1 {
		addMeanRow(&e.Summary, ofTable1)
	}
	e.Figure = intervalFigure(panel, drawn)
	e.Caption = fmt.Sprintf("Test accuracy in per cent, or on ogbg-molhiv ROC-AUC, at level %s. Measured cells: %s", measured.level, measured.provenance())
	return e
}

// addRows adds the dataset to the exhibit's three tables.
func (s standing) addRows(e *plots.Exhibit) {
	runs, theirs, best, ours, overBest, overAuto := "–", "–", "–", notRun, "–", "–"
	mean, std := stat.PopMeanStdDev(s.scores, nil)
	if s.bestModel != "" {
		theirs, best = fmt.Sprintf("%.1f", s.ours.value), fmt.Sprintf("%.1f (%s)", s.best.value, s.bestModel)
	}
	if len(s.scores) > 0 {
		runs, ours = counted(len(s.scores), "fold"), fmt.Sprintf("%.1f ± %.1f", mean, std)
		if ogbSplits[s.dataset] != "" {
			runs = counted(len(s.scores), "seed")
		}
		if s.bestModel != "" {
			overBest = fmt.Sprintf("%+.1f", mean-s.best.value)
		}
		e.Numbers.Add(s.dataset, len(s.scores), s.cells[0].records[0].Settings.Epochs, mean/100, std/100, orEmpty(math.Round(100*s.best.value)/1e4), s.bestModel)
	}
	if len(s.scores) > 0 && len(s.auto) == len(s.scores) {
		overAuto = signed(paired(s.dataset, s.scores, s.auto))
	}
	e.Summary.Add(s.dataset, runs, theirs, best, ours, overBest, overAuto)
	for i, scores := range [][]float64{s.scores, s.auto} {
		for run, score := range scores {
			e.Folds.Add(s.dataset, []string{"stacked", "auto"}[i], run, score/100)
		}
	}
}

// addMeanRow averages over datasets of Table 1.
func addMeanRow(table *plots.Table, all []standing) {
	var theirs, best, ours float64
	for _, s := range all {
		theirs += s.ours.value / float64(len(all))
		best += s.best.value / float64(len(all))
		ours += stat.Mean(s.scores, nil) / float64(len(all))
	}
	table.Add(fmt.Sprintf("mean of the %d in Table 1", len(all)), "", fmt.Sprintf("%.2f", theirs), fmt.Sprintf("%.2f", best), fmt.Sprintf("%.2f", ours), fmt.Sprintf("%+.2f", ours-best), "")
}
