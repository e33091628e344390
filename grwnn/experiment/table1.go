package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/grwnn/grwnn/plots"
)

// table1Models are the paper's rows, the plain walk kernel, and the 3-step RWNN of its Table 5.
var table1Models = []string{"sp", "gr", "wl", "rw", "dgcnn", "diffpool", "ecc", "gin", "graphsage", "rwnn1", "rwnn2", "rwnn3", "grwnn-fixed", "grwnn"}

// protocol is how much is run for one cell. Zero folds or epochs mean the level's.
type protocol struct {
	level         Level
	folds, epochs int
}

// protocols lists all that a cell can show, the fullest first.
var protocols = []protocol{{Paper, 0, 0}, {Standard, 0, 0}, {Standard, 3, 0}, {Standard, 3, 100}}

// affordable is what level Standard runs for a cell.
func affordable(model, dataset string) protocol {
	switch {
	case isKernel(model):
		return protocols[1]
	case slices.Contains([]string{"DD", "REDDIT-BINARY", "REDDIT-MULTI-5K", "COLLAB"}, dataset),
		dataset != "MUTAG" && (model == "diffpool" || model == "ecc"):
		return protocols[3]
	case dataset == "NCI1" && model != "grwnn":
		return protocols[2]
	}
	return protocols[1]
}

// cell is one model on one dataset. Its Score is nil if it was not run.
type cell struct {
	*Score
	level          Level
	model, dataset string
	paper          []point // one or none
}

// Table1 compares the test accuracy of the plan's models on its datasets with the published one.
// Its figure shows the differences.
//
// Level Standard is as for [CrossValidate], but with three folds of 100 epochs on the four largest
// datasets, and for DiffPool and ECC beyond MUTAG. On NCI1, networks other than GRWNN get three folds.
// With RecordedOnly, each cell shows the fullest protocol that is recorded for all its folds.
func Table1(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan, err := plan.asPublished(0)
	if err != nil {
		return nil, err
	}
	models, sources := plan.models(table1Models), plan.sources()
	if err := checkModels(models...); err != nil {
		return nil, err
	}
	var columns [][]cell
	var records []Record
	remarks := ""
	for i, s := range sources {
		column := make([]cell, len(models))
		for j, model := range models {
			if column[j], err = measureCell(ctx, s, model, plan.part(i*len(models)+j, len(sources)*len(models), title(model))); err != nil {
				return nil, err
			}
			if column[j].Score != nil {
				records = append(records, column[j].Records...)
			}
		}
		columns, remarks = append(columns, column), remarks+s.finish()
	}
	exhibit := &plots.Exhibit{Summary: table1Summary(columns), Figure: differences(columns)}
	exhibit.Numbers, exhibit.Folds = table1Numbers(columns)
	exhibit.Caption = "Table 1: test accuracy in per cent, as the mean and population standard deviation over folds. Measured cells: " + origin(records) + "." + remarks
	return exhibit, nil
}

func measureCell(ctx context.Context, s *source, model string, plan Plan) (c cell, err error) {
	c.model, plan.Settings.Model = model, model
	try := func(subject *Subject, p protocol) (err error) {
		own := plan
		own.Level, own.Folds, own.Settings.Epochs = p.level, cmp.Or(plan.Folds, p.folds), cmp.Or(plan.Settings.Epochs, p.epochs)
		if isKernel(model) {
			own.Settings.Epochs = 0
		}
		c.level = p.level
		c.Score, err = CrossValidate(ctx, subject, own)
		return err
	}
	_, err = s.use(ctx, plan.Runner, func(subject *Subject) (err error) {
		switch {
		case plan.Level == Quick, plan.Level == Paper && !plan.RecordedOnly:
			return try(subject, protocol{level: plan.Level})
		case !plan.RecordedOnly:
			return try(subject, affordable(model, subject.id.Name))
		}
		for _, p := range protocols {
			if err = try(subject, p); !errors.Is(err, ErrNotRecorded) {
				break
			}
		}
		return err
	})
	c.dataset, c.paper = s.name, published("table1", model, s.name)
	return c, err
}

// measured writes the score with its level's initial, its folds, and its epochs if they are few.
func (c cell) measured() (text string, value float64) {
	if c.Score == nil {
		return notRun, 0
	}
	note := fmt.Sprintf("%c%d", c.level[0]-'a'+'A', len(c.Folds))
	if epochs := c.Records[0].Settings.Epochs; epochs > 0 && epochs < 300 {
		note += fmt.Sprint("×", epochs)
	}
	return fmt.Sprintf("%.1f ± %.1f (%s)", 100*c.Mean, 100*c.Std, note), math.Round(1000*c.Mean) / 10
}

func (c cell) published() (text string, value float64) {
	if len(c.paper) == 0 {
		return "–", 0
	}
	return fmt.Sprintf("%.1f ± %.1f", c.paper[0].value, c.paper[0].spread), c.paper[0].value
}

func table1Summary(columns [][]cell) plots.Table {
	t := plots.Table{
		Header: []string{"model", ""},
		Caption: "Q, S and P are the levels quick, standard and paper, followed by the number of folds and, if under 300, of epochs. " +
			"For each dataset the best measured and the best published mean are bold, and the best networks are underlined. " +
			"Published values come from a search over each model's grid. The paper's table has no plain walk kernel and no 3-step RWNN, and its ECC ran out of resources on three datasets.",
	}
	for _, c := range columns[0] {
		t.Add(title(c.model), "measured")
		t.Add("", "published")
	}
	for at, column := range columns {
		t.Header = append(t.Header, column[0].dataset)
		for side, read := range []func(cell) (string, float64){cell.measured, cell.published} {
			values, networks := make([]float64, len(column)), make([]float64, len(column))
			for row, c := range column {
				var text string
				if text, values[row] = read(c); !isKernel(c.model) {
					networks[row] = values[row]
				}
				t.Rows[2*row+side] = append(t.Rows[2*row+side], text)
			}
			for emphasis, among := range map[plots.Emphasis][]float64{plots.Bold: values, plots.Underlined: networks} {
				for row, value := range among {
					if value > 0 && value == slices.Max(among) {
						t.Emphasise(2*row+side, 2+at, emphasis)
					}
				}
			}
		}
	}
	return t
}

func table1Numbers(columns [][]cell) (cells, folds plots.Table) {
	cells.Header = []string{"dataset", "model", "level", "folds", "epochs", "accuracy_mean", "accuracy_std", "validation_accuracy", "published_mean", "published_std"}
	folds.Header = []string{"dataset", "model", "level", "fold", "accuracy"}
	for _, c := range slices.Concat(columns...) {
		ours, theirs := []any{notRun, "", "", "", "", ""}, []any{"", ""}
		if c.Score != nil {
			validation := 0.0
			for _, r := range c.Records {
				validation += r.Chosen().Validation.Accuracy / float64(len(c.Records))
			}
			ours = []any{c.level, len(c.Folds), c.Records[0].Settings.Epochs, c.Mean, c.Std, validation}
			for fold, accuracy := range c.Folds {
				folds.Add(c.dataset, c.model, c.level, fold, accuracy)
			}
		}
		for _, p := range c.paper {
			theirs = []any{p.value / 100, p.spread / 100}
		}
		cells.Add(slices.Concat([]any{c.dataset, c.model}, ours, theirs)...)
	}
	return cells, folds
}

// differences has a panel for each dataset with a cell that is both measured and published.
func differences(columns [][]cell) (f plots.Figure) {
	for _, column := range columns {
		panel, shown := plots.Intervals{
			Title: column[0].dataset, XLabel: "measured − published (points)",
			BarName: "measured mean and its spread over folds", BandName: "published spread",
		}, false
		for _, c := range column {
			if len(published("table1", c.model, "MUTAG")) == 0 { // not a row of the paper's
				continue
			}
			row := plots.Interval{Name: title(c.model), Value: math.NaN()}
			if c.Score != nil && len(c.paper) > 0 {
				row.Value, row.Spread, row.Band, shown = 100*c.Mean-c.paper[0].value, 100*c.Std, c.paper[0].spread, true
			}
			panel.Rows = append(panel.Rows, row)
		}
		if shown {
			f.Panels = append(f.Panels, panel)
		}
	}
	f.Columns = min(3, len(f.Panels))
	f.Width, f.Height = max(420, 240*float64(f.Columns)), 40+float64((len(f.Panels)+2)/3*(70+13*len(columns[0])))
	return f
}
