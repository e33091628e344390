package experiment

import (
	"fmt"
	"math"
	"slices"

	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/plots"
)

// table1Cell is one model on one dataset.
type table1Cell struct {
	outcome
	model, dataset string
	paper          *point
	allFolds       int // of the dataset
}

// datasetsInAHalf is the width of each half of the paper's table.
const datasetsInAHalf = 5

func drawTable1(measured *results) *plots.Exhibit {
	var columns [][]table1Cell
	for _, c := range measured.columns {
		var cells []table1Cell
		for i, row := range measured.rows {
			cells = append(cells, table1Cell{c.cells[i], row.model, c.dataset, published("table1", row.model, c.asPublished), c.folds})
		}
		columns = append(columns, cells)
	}
	e := &plots.Exhibit{Summary: table1Summary(columns), Figure: differences(columns)}
	e.Numbers, e.Folds = table1Numbers(columns)
	e.Caption = "Table 1: test accuracy in per cent, as the mean and population standard deviation over folds. Measured cells: " + measured.provenance()
	e.Summary.Caption = "Q, S and P are the levels quick, standard and paper, followed by the number of folds and, if the training was shortened, of epochs. " +
		"For each dataset the best measured and the best published mean are bold, and the best networks are underlined. " +
		"A cell with fewer folds or epochs gets neither mark, and one fold has no spread. " +
		"Published values come from a search over each model's grid. The paper's table has no plain walk kernel and no 3-step RWNN, and its ECC ran out of resources on three datasets."
	if len(columns) > datasetsInAHalf {
		for half := range slices.Chunk(columns, datasetsInAHalf) {
			e.Parts = append(e.Parts, table1Summary(half))
		}
		e.Parts[len(e.Parts)-1].Caption = e.Summary.Caption
	}
	return e
}

// shortened tells whether a cell that ran had fewer epochs than its model has by default.
func (c table1Cell) shortened() bool {
	s := c.records[0].Settings
	return s.Epochs < s.Family().DefaultsFor(model.Settings{}, nil).Epochs
}

// reduced tells whether a cell that ran had only some of its folds or epochs.
func (c table1Cell) reduced() bool { return c.folds < c.allFolds || c.shortened() }

// extent writes the level's initial, the folds, and the epochs if they were shortened.
func (c table1Cell) extent() string {
	text := fmt.Sprintf("%c%d", c.level[0]-'a'+'A', c.folds)
	if c.shortened() {
		text += fmt.Sprint("×", c.records[0].Settings.Epochs)
	}
	return text
}

// table1Entry is the measured or the published half of a cell. Only a whole one may be marked as the best.
type table1Entry struct {
	text  string
	value float64
	whole bool
}

func (c table1Cell) measured() table1Entry {
	if !c.ran() {
		return table1Entry{text: notRun}
	}
	score := c.score()
	text := fmt.Sprintf("%.1f", 100*score.Mean)
	if c.folds > 1 { // one fold has no spread
		text += fmt.Sprintf(" ± %.1f", 100*score.Std)
	}
	text += " (" + c.extent() + ")"
	return table1Entry{text, math.Round(1000*score.Mean) / 10, !c.reduced()}
}

func (c table1Cell) published() table1Entry {
	if c.paper == nil {
		return table1Entry{text: "–"}
	}
	return table1Entry{c.paper.text(1), c.paper.value, true}
}

func table1Summary(columns [][]table1Cell) plots.Table {
	t := plots.Table{Header: []string{"model", ""}}
	for _, c := range columns[0] {
		t.Add(title(c.model), "measured")
		t.Add("", "published")
	}
	for at, column := range columns {
		t.Header = append(t.Header, column[0].dataset)
		for side, read := range []func(table1Cell) table1Entry{table1Cell.measured, table1Cell.published} {
			var best, bestNetwork float64
			entries := make([]table1Entry, len(column))
			for i, c := range column {
				entries[i] = read(c)
				best = max(best, entries[i].value)
				if !isKernel(c.model) {
					bestNetwork = max(bestNetwork, entries[i].value)
				}
			}
			for i, c := range column {
				entry, row := entries[i], 2*i+side
				t.Rows[row] = append(t.Rows[row], entry.text)
				if entry.whole && entry.value == best {
					t.Emphasise(row, 2+at, plots.Bold)
				}
				if entry.whole && entry.value == bestNetwork && !isKernel(c.model) {
					t.Emphasise(row, 2+at, plots.Underlined)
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
		ours := []any{notRun, "", "", "", "", ""}
		if c.ran() {
			score := c.score()
			validation := c.mean(chosenValidation)
			ours = []any{c.level, c.folds, c.records[0].Settings.Epochs, score.Mean, score.Std, validation}
			for fold, accuracy := range score.Folds {
				folds.Add(c.dataset, c.model, c.level, fold, accuracy)
			}
		}
		cells.Add(slices.Concat([]any{c.dataset, c.model}, ours, c.paper.cells())...)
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
			if c.ran() && c.paper != nil {
				score := c.score()
				row := plots.Interval{Name: title(c.model) + " (" + c.extent() + ")", Value: 100*score.Mean - c.paper.value, Spread: 100 * score.Std, Band: c.paper.spread}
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
	f.Caption = "Test accuracy. In brackets: the level quick, standard or paper, the folds, and the epochs of a shortened training."
	return f
}
