package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// figure1aModels are the paper's rows. Those of publishedOnly are not implemented here.
var (
	figure1aModels = []string{"gcn", "gin", "gcn+flag", "gin+flag", "gsn", "himp", "pna", "dgn", "grwnn"}
	publishedOnly  = []string{"gsn", "himp", "dgn"}
)

const paperSeeds = 10

// metric returns the score by which OGB judges such a task.
func (s *Subject) metric() string {
	switch {
	case s.task() == data.Naming:
		return task.F1
	case s.Dataset == nil || len(s.Dataset.ClassNames) == 2:
		return task.ROCAUC
	}
	return task.Accuracy
}

// budget is how much a level runs for a cell. A zero is the model's default.
type budget struct{ seeds, epochs, width, batch, searchEpochs int }

func budgetOf(level Level, row string) budget {
	switch {
	case level == Paper:
		return budget{seeds: paperSeeds}
	case row == "grwnn":
		return byLevel(level, budget{seeds: 1, epochs: 2, searchEpochs: -1}, budget{seeds: 1, epochs: 100, searchEpochs: 10}, budget{})
	case level == Quick:
		return budget{seeds: 1, epochs: 1, width: 16, batch: 128}
	case row == "gcn" || row == "gin":
		return budget{seeds: 1, epochs: 30, width: 64, batch: 128}
	}
	return budget{seeds: 1, epochs: 5, width: 64, batch: 128}
}

// ogbCell is one row on one dataset. It has no records if it was not run.
type ogbCell struct {
	row, dataset, metric string
	level                Level
	task                 data.Task
	full                 grwnn.Settings // of level Paper
	search, records      []Record
	chose                bool // whether the search decided λ
}

// Figure1a compares the test score of the plan's models on its datasets, by default OGB's two, with the
// published one. The figure has the ROC curves. A model may end in "+flag".
//
// Level Paper is each model's published size and epochs with ten seeds. Standard gives GRWNN one run
// of 100 epochs, and the others one shorter run at width 64. Quick has GRWNN alone, for two epochs.
// The paper has no λ for these datasets, so above Quick it is chosen from 1/5, 1/10 and 1/20 on the
// validation graphs, unless the plan has one. On ogbg-molhiv, Standard's short trials cannot tell the
// three apart, so it shows them and keeps the default. With RecordedOnly, a cell shows its fullest level.
func Figure1a(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan, err := plan.asPublished(0)
	if err != nil {
		return nil, err
	}
	rows, sources := plan.models(byLevel(plan.Level, []string{"grwnn"}, figure1aModels, figure1aModels)), plan.ogbSources()
	if err := checkRows(rows); err != nil {
		return nil, err
	}
	var cells []ogbCell
	var records []Record
	remarks, advice := "", ""
	for i, s := range sources {
		for j, row := range rows {
			c, own := ogbCell{row: row}, plan.forOGB(s).part(i*len(rows)+j, len(sources)*len(rows), title(row))
			if _, err := s.use(ctx, own.Runner, func(subject *Subject) error { return c.measure(ctx, subject, own) }); err != nil {
				return nil, err
			}
			if c.dataset = s.name; s.name == code2 && row == "grwnn" && c.records == nil {
				advice = code2Remark
			}
			cells, records = append(cells, c), append(records, c.records...)
		}
		remarks += s.finish()
	}
	e := figure1aExhibit(cells)
	e.Caption = "Figure 1a: test score in per cent, as the mean and sample standard deviation over seeds, of the epoch with the best validation score. " +
		"Measured cells: " + origin(records) + "." + remarks + advice
	return e, nil
}

func checkRows(rows []string) error {
	for _, row := range rows {
		model := strings.TrimSuffix(row, "+flag")
		if isKernel(model) {
			return fmt.Errorf("the model %s is a kernel, and this figure is of networks", model)
		}
		if err := checkModels(model); err != nil && !slices.Contains(publishedOnly, row) {
			return err
		}
	}
	return nil
}

func (c *ogbCell) measure(ctx context.Context, subject *Subject, plan Plan) (err error) {
	if c.metric, c.task = subject.metric(), subject.task(); slices.Contains(publishedOnly, c.row) {
		return nil
	}
	levels := []Level{plan.Level}
	if plan.RecordedOnly && plan.Level != Quick {
		levels = []Level{Paper, Standard}
	}
	for _, c.level = range levels {
		if err = c.run(ctx, subject, plan); !errors.Is(err, ErrNotRecorded) {
			break
		}
	}
	return err
}

func (c *ogbCell) run(ctx context.Context, subject *Subject, plan Plan) (err error) {
	s, b := plan.Settings, budgetOf(c.level, c.row)
	model, flag := strings.CutSuffix(c.row, "+flag")
	if s.Model, s.FLAG, s.ChooseBy = model, s.FLAG || flag, cmp.Or(s.ChooseBy, c.metric); model == "gin" {
		s.Model = "gine"
	}
	full, err := subject.resolve(Run{Settings: grwnn.Settings{Model: s.Model, Preset: s.Preset}})
	if err != nil {
		return err
	}
	c.full = full.Settings
	s.Epochs, s.Width, s.Batch = cmp.Or(s.Epochs, b.epochs), cmp.Or(s.Width, b.width), cmp.Or(s.Batch, b.batch)
	if model != "grwnn" || s.Preset == "auto" || s.Lambda != 0 || b.searchEpochs < 0 {
		c.records, err = plan.Do(ctx, subject, repeated(s, 1, b.seeds))
		return err
	}
	var trials []Run
	for _, inverse := range []float64{5, 10, 20} {
		trial := s
		trial.Lambda, trial.Epochs = 1/inverse, min(s.Epochs, cmp.Or(b.searchEpochs, s.Epochs))
		trials = append(trials, Run{0, trial})
	}
	c.records, err = plan.inStages(ctx, subject, trials, b.seeds, func(tried []Record) []Run {
		if c.search, c.chose = tried, c.level == Paper || subject.id.Name != molhiv; c.chose {
			s.Lambda = bestOnValidation(tried).Settings.Lambda
		}
		return repeated(s, 1, b.seeds)
	})
	return err
}

// percent writes the mean of the records' scores, and their spread if there are several.
func (c ogbCell) percent(of func(Record) grwnn.Metrics) string {
	scores := make([]float64, len(c.records))
	for i, r := range c.records {
		scores[i] = 100 * scoreIn(of(r), c.metric)
	}
	mean, std := stat.MeanStdDev(scores, nil)
	if len(scores) == 1 {
		return fmt.Sprintf("%.2f", mean)
	}
	return fmt.Sprintf("%.2f ± %.2f", mean, std)
}

// share says how much of level Paper the cell has.
func (c ogbCell) share() string {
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
	for _, r := range c.search {
		tried = append(tried, fmt.Sprintf("%.2f at %s", 100*scoreIn(r.Chosen().Validation, r.Settings.ChooseBy), fraction(r.Settings.Lambda)))
	}
	how := "was chosen by the validation score"
	if !c.chose {
		how = "is the default. For comparison, the best validation score"
	}
	return fmt.Sprintf(" On %s, λ = %s %s within %d epochs: %s.",
		c.dataset, fraction(c.records[0].Settings.Lambda), how, c.search[0].Settings.Epochs, strings.Join(tried, ", "))
}

func figure1aExhibit(cells []ogbCell) *plots.Exhibit {
	e := &plots.Exhibit{}
	e.Summary.Caption = "The paper gives no λ for these datasets."
	e.Summary.Header = []string{"dataset", "model", "metric", "published", "measured", "validation", "constant answer", "share of the protocol"}
	e.Numbers.Header = []string{"dataset", "model", "metric", "level", "seed", "epochs", "width", "lambda", "best_epoch", "validation", "test", "published_mean", "published_std"}
	curves := map[string]*plots.Chart{}
	for _, c := range cells {
		theirs, numbers := "–", []any{"", ""}
		for _, p := range published("figure1a", c.row, c.dataset) {
			theirs, numbers = fmt.Sprintf("%.2f ± %.2f", p.value, p.spread), []any{p.value / 100, p.spread / 100}
		}
		ours := []any{notRun, "", "", ""}
		switch {
		case len(c.records) > 0:
			ours = []any{c.percent(func(r Record) grwnn.Metrics { return r.Test }), c.percent(func(r Record) grwnn.Metrics { return r.Chosen().Validation }),
				c.percent(func(r Record) grwnn.Metrics { return r.Constant }), c.share()}
		case theirs == "–" && ogbSplits[c.dataset] != "":
			continue
		case slices.Contains(publishedOnly, c.row):
			ours[0] = "published only"
		}
		e.Summary.Add(append([]any{c.dataset, title(c.row), task.Title(c.metric, c.task), theirs}, ours...)...)
		if len(c.records) == 0 {
			e.Numbers.Add(append([]any{c.dataset, c.row, c.metric, ours[0], "", "", "", "", "", "", ""}, numbers...)...)
			continue
		}
		for _, r := range c.records {
			s := r.Settings
			e.Numbers.Add(append([]any{c.dataset, c.row, c.metric, c.level, s.Seed, s.Epochs, s.Width, orEmpty(s.Lambda), r.Best,
				scoreIn(r.Chosen().Validation, c.metric), scoreIn(r.Test, c.metric)}, numbers...)...)
		}
		if len(c.search) > 0 {
			e.Summary.Caption += c.searched()
		}
		if roc := c.records[0].ROC; len(roc) > 0 {
			if curves[c.dataset] == nil {
				curves[c.dataset] = &plots.Chart{
					Title: c.dataset + ": test graphs, first seed", XLabel: "false positive rate", YLabel: "true positive rate",
					Series: []plots.Series{{Name: "chance", X: []float64{0, 1}, Y: []float64{0, 1}, Style: plots.Dashed, Colour: plots.Grey}},
				}
				e.Figure.Panels = append(e.Figure.Panels, curves[c.dataset])
			}
			curve := plots.Series{Name: title(c.row), Colour: plots.Colour(len(curves[c.dataset].Series))}
			for _, p := range roc {
				curve.X, curve.Y = append(curve.X, p[0]), append(curve.Y, p[1])
			}
			curves[c.dataset].Series = append(curves[c.dataset].Series, curve)
		}
	}
	e.Figure.Width, e.Figure.Height = 420*float64(len(curves)), 380
	return e
}
