package experiment

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// peptidesPublished are test scores from Dwivedi et al. (2022), Rampášek et al. (2022) and Luo et al. (2025).
var peptidesPublished = []struct {
	name  string
	score float64
}{{"GCN", 0.593}, {"GPS", 0.6535}, {"GCN+", 0.7261}}

// accuracies is the range that two panels share, so that a small difference looks small.
var accuracies = [2]float64{0.4, 1}

func (r reachResults) draw() *plots.Exhibit {
	e := &plots.Exhibit{}
	e.Numbers.Header = []string{"dataset", "model", "run", "score", "value"}
	byDistance, distances := r.drawTasks(&e.Numbers)
	byCap, caps := r.drawCaps(&e.Numbers)
	e.Summary, e.Parts = distances, []plots.Table{distances, caps}
	if r.peptides != nil {
		e.Parts = append(e.Parts, r.drawPeptides(&e.Numbers))
	}
	e.Figure = plots.Figure{
		Panels: []plots.Panel{byDistance, byCap, r.drawMemory(&e.Numbers)}, Width: 720, Height: 290,
		Caption: "Left: guessing gets 0.5. Middle: mean and standard error over the folds. Right: the published kernel, on 64 graphs.",
	}
	all := &results{columns: slices.Concat(r.tasks.columns, r.caps.columns), remarks: r.caps.remarks}
	e.Caption = fmt.Sprintf("How far the models see, at level %s. Measured cells: %s", r.tasks.level, all.provenance())
	return e
}

// testScores returns one score of each of a cell's runs, and adds them to the numbers.
func testScores(numbers *plots.Table, dataset, model string, cell outcome, score string) []float64 {
	scores := xslices.Map(cell.records, func(r Record) float64 { return scoreIn(r.Test, score) })
	for run, value := range scores {
		numbers.Add(dataset, model, run, score, value)
	}
	return scores
}

// drawTasks draws the trees. Its table has a row for each model and shape that was run.
func (r reachResults) drawTasks(numbers *plots.Table) (plots.Chart, plots.Table) {
	chart := plots.Chart{Title: "Marks on trees", XLabel: "distance of the marks", YLabel: "test accuracy", LogX: true, YRange: accuracies}
	table := plots.Table{Header: []string{"model", "shape", "seeds", "epochs"}, Caption: "Test accuracy on 200 graphs, by the distance of the marks. Of several seeds, the worst stands here."}
	for j, row := range r.tasks.rows {
		rowOf := map[string]int{}
		for _, c := range r.tasks.columns {
			shape, distance, _ := strings.Cut(strings.TrimPrefix(c.dataset, "reach-"), "-")
			if !slices.Contains(table.Header, distance) {
				table.Header = append(table.Header, distance)
			}
			scores := testScores(numbers, c.dataset, row.name, c.cells[j], task.Accuracy)
			if len(scores) == 0 {
				continue
			}
			if _, has := rowOf[shape]; !has {
				rowOf[shape] = len(table.Rows)
				table.Add(row.name, shape, len(scores), c.cells[j].records[0].Settings.Epochs)
			}
			cells := &table.Rows[rowOf[shape]]
			for len(*cells) < slices.Index(table.Header, distance) {
				*cells = append(*cells, "–")
			}
			*cells = append(*cells, fmt.Sprintf("%.2f", slices.Min(scores)))
			if x, _ := strconv.ParseFloat(distance, 64); shape == "tree" {
				chart.Add(row.name, x, stat.Mean(scores, nil))
			}
		}
	}
	for i := range chart.Series {
		if chart.Series[i].Name == "far" {
			chart.Series[i].Colour = plots.Black
		}
	}
	for i, cells := range table.Rows {
		table.Rows[i] = append(cells, slices.Repeat([]string{"–"}, len(table.Header)-len(cells))...)
	}
	return chart, table
}

func (r reachResults) drawCaps(numbers *plots.Table) (plots.Chart, plots.Table) {
	c := r.caps.columns[0]
	curve := plots.Series{Style: plots.Joined, Colour: plots.Black}
	table := plots.Table{
		Header:  []string{"cap", "folds", "test accuracy"},
		Caption: "The preset far on " + c.dataset + ", trained and scored under a cap on its iterations. After ± stands the standard error. With a cap of 1 it has no walks.",
	}
	for j, cell := range c.cells {
		if !cell.ran() {
			continue
		}
		scores, limit := cell.score().Folds, cell.records[0].Settings.MaxIterations
		for run, value := range scores {
			numbers.Add(c.dataset, "far, "+r.caps.rows[j].name, run, task.Accuracy, value)
		}
		mean := paired("", scores, make([]float64, len(scores)))
		curve.X, curve.Y, curve.Spread = append(curve.X, float64(limit)), append(curve.Y, mean.Value), append(curve.Spread, mean.Spread)
		table.Add(limit, len(scores), fmt.Sprintf("%.3f ± %.3f", mean.Value, mean.Spread))
	}
	return plots.Chart{
		Title: "far on " + c.dataset, XLabel: "cap on the iterations", YLabel: "test accuracy",
		LogX: true, YRange: accuracies, Series: []plots.Series{curve},
	}, table
}

func (r reachResults) drawMemory(numbers *plots.Table) plots.Chart {
	dataset := r.caps.columns[0].dataset
	curve := func(name string, style plots.Style, bytes func(stepMemory) int64) plots.Series {
		s := plots.Series{Name: name, Style: style, Colour: plots.Grey}
		for _, m := range r.memory {
			megabytes := math.Round(float64(bytes(m))/1e5) / 10
			s.X, s.Y = append(s.X, float64(m.Iterations)), append(s.Y, megabytes)
			numbers.Add(dataset, name, 0, fmt.Sprintf("megabytes at %d iterations", m.Iterations), megabytes)
		}
		return s
	}
	implicit := curve("implicit", plots.Line, func(m stepMemory) int64 { return m.Implicit })
	unrolled := curve("unrolled", plots.Joined, func(m stepMemory) int64 { return m.Unrolled })
	return plots.Chart{Title: "A step on " + dataset, XLabel: "iterations", YLabel: "scratch memory, MB", YRange: [2]float64{0, 1}, Series: []plots.Series{implicit, unrolled}}
}

func (r reachResults) drawPeptides(numbers *plots.Table) plots.Table {
	table := plots.Table{
		Header:  []string{"model", "seeds", "epochs", "validation", "test"},
		Caption: "Mean average precision on Peptides-func, with its official split. Our models do not read the bonds' types here. Measured rows: " + r.peptides.provenance(),
	}
	c := r.peptides.columns[0]
	for j, cell := range c.cells {
		name := r.peptides.rows[j].name
		scores := testScores(numbers, c.dataset, name, cell, task.PRAUC)
		if len(scores) == 0 {
			table.Add(name, "–", "–", notRun, notRun)
			continue
		}
		validation := cell.mean(func(r Record) float64 { return scoreIn(r.Validation, task.PRAUC) })
		table.Add(name, len(scores), cell.records[0].Settings.Epochs, threeDigits(validation), threeDigits(stat.Mean(scores, nil)))
	}
	for _, p := range peptidesPublished {
		table.Add(p.name+", published", "–", "–", "–", fmt.Sprint(p.score))
	}
	return table
}
