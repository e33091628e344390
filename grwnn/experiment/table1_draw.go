package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/grwnn/grwnn/plots"
)

// table1Cell is one model on one dataset.
type table1Cell struct {
	outcome
	model, dataset string
	paper          []point // one or none
}

// datasetsInAPart is the width of each half of the paper's table.
const datasetsInAPart = 5

func drawTable1(models []string, measured *sheet) *plots.Exhibit {
	var columns [][]table1Cell
	for _, c := range measured.columns {
		var cells []table1Cell
		for i, model := range models {
			cells = append(cells, table1Cell{c.cells[i], model, c.dataset, published("table1", model, c.catalogued)})
		}
		columns = append(columns, cells)
	}
	e := &plots.Exhibit{Summary: table1Summary(columns), Figure: differences(columns)}
	e.Numbers, e.Folds = table1Numbers(columns)
	e.Caption = "Table 1: test accuracy in per cent, as the mean and population standard deviation over folds. Measured cells: " +
		origin(measured.records()) + "." + measured.remarks
	e.Summary.Caption = "Q, S and P are the levels quick, standard and paper, followed by the number of folds and, if under 300, of epochs. " +
		"For each dataset the best measured and the best published mean are bold, and the best networks are underlined. " +
		"Published values come from a search over each model's grid. The paper's table has no plain walk kernel and no 3-step RWNN, and its ECC ran out of resources on three datasets."
	if len(columns) > datasetsInAPart {
		for part := range slices.Chunk(columns, datasetsInAPart) {
			e.Parts = append(e.Parts, table1Summary(part))
		}
		e.Parts[len(e.Parts)-1].Caption = e.Summary.Caption
	}
	return e
}

// share writes the level's initial, the folds, and the epochs if they are few.
func (c table1Cell) share() string {
	text := fmt.Sprintf("%c%d", c.level[0]-'a'+'A', c.folds)
	if epochs := c.records[0].Settings.Epochs; epochs > 0 && epochs < publishedEpochs {
		text += fmt.Sprint("×", epochs)
	}
	return text
}

func (c table1Cell) measured() (text string, value float64) {
	if !c.ran() {
		return notRun, 0
	}
	score := c.score()
	return fmt.Sprintf("%.1f ± %.1f (%s)", 100*score.Mean, 100*score.Std, c.share()), math.Round(1000*score.Mean) / 10
}

func (c table1Cell) published() (text string, value float64) {
	if len(c.paper) == 0 {
		return "–", 0
	}
	return fmt.Sprintf("%.1f ± %.1f", c.paper[0].value, c.paper[0].spread), c.paper[0].value
}

func table1Summary(columns [][]table1Cell) plots.Table {
	t := plots.Table{Header: []string{"model", ""}}
	for _, c := range columns[0] {
		t.Add(title(c.model), "measured")
		t.Add("", "published")
	}
	for at, column := range columns {
		t.Header = append(t.Header, column[0].dataset)
		for side, read := range []func(table1Cell) (string, float64){table1Cell.measured, table1Cell.published} {
			values, networks := make([]float64, len(column)), make([]float64, len(column))
			for row, c := range column {
				text, value := read(c)
				t.Rows[2*row+side] = append(t.Rows[2*row+side], text)
				values[row] = value
				if !isKernel(c.model) {
					networks[row] = value
				}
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

func table1Numbers(columns [][]table1Cell) (cells, folds plots.Table) {
	cells.Header = []string{"dataset", "model", "level", "folds", "epochs", "accuracy_mean", "accuracy_std", "validation_accuracy", "published_mean", "published_std"}
	folds.Header = []string{"dataset", "model", "level", "fold", "accuracy"}
	for _, c := range slices.Concat(columns...) {
		ours, theirs := []any{notRun, "", "", "", "", ""}, []any{"", ""}
		if c.ran() {
			score := c.score()
			validation := c.mean(func(r Record) float64 { return r.Chosen().Validation.Accuracy })
			ours = []any{c.level, c.folds, c.records[0].Settings.Epochs, score.Mean, score.Std, validation}
			for fold, accuracy := range score.Folds {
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

// differences has a row for each cell that is both measured and published, grouped by dataset. The groups
// fill up to two panels of one scale.
func differences(columns [][]table1Cell) (f plots.Figure) {
	var rows []plots.Interval
	var starts []int // of the groups
	reach := 0.0
	for _, column := range columns {
		group := []plots.Interval{{Name: column[0].dataset, Heading: true}}
		for _, c := range column {
			if c.ran() && len(c.paper) > 0 {
				score := c.score()
				row := plots.Interval{Name: title(c.model) + " (" + c.share() + ")", Value: 100*score.Mean - c.paper[0].value, Spread: 100 * score.Std, Band: c.paper[0].spread}
				group, reach = append(group, row), max(reach, math.Abs(row.Value)+row.Spread, row.Band)
			}
		}
		if len(group) > 1 {
			starts, rows = append(starts, len(rows)), append(rows, group...)
		}
	}
	if len(rows) == 0 {
		return f
	}
	longer := func(cut int) int { return max(cut, len(rows)-cut) }
	cut := slices.MinFunc(starts, func(a, b int) int { return longer(a) - longer(b) })
	for _, half := range [][]plots.Interval{rows[:cut], rows[cut:]} {
		if len(half) > 0 {
			blank := slices.Repeat([]plots.Interval{{Heading: true}}, longer(cut)-len(half))
			f.Panels = append(f.Panels, plots.Intervals{
				XLabel: "measured − published (points)", Rows: slices.Concat(half, blank), Reach: reach,
				BarName: "measured mean and its spread over folds", BandName: "published spread",
			})
		}
	}
	f.Width, f.Height = max(420, 290*float64(len(f.Panels))), 80+12*float64(longer(cut))
	f.Caption = "Test accuracy. In brackets: the level quick, standard or paper, the folds, and the epochs if under 300."
	return f
}
