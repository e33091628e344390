// Package predictions applies a model to a file's graphs, and writes the table that the command and the notebooks give.
package predictions

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// Row is a graph's prediction, or stands for an entry of the file that gave no graph.
type Row struct {
	Name, SMILES string
	// Graph is the position among the dataset's graphs, or −1.
	Graph int
	grwnn.Prediction
}

// List has a row for each entry of a file, or of one part of it, in its order.
type List struct {
	Model *grwnn.Model
	Rows  []Row

	// The first part decides these columns for all.
	hasSMILES   bool
	hasInterval []bool // for each target
}

// Next applies the model to the next part of the file. A file's first list has only the Model.
func (l List) Next(ctx context.Context, d *data.Dataset) (List, error) {
	m := l.Model
	all, err := m.Predict(ctx, d.Graphs...)
	if err != nil {
		return List{}, err
	}
	var rows []Row
	for i, p := range all {
		rows = append(rows, Row{d.Graphs[i].Name, d.Graphs[i].SMILES(), i, p})
	}
	for _, s := range slices.Backward(d.Skipped) {
		none := grwnn.Prediction{NoAnswer: true, Answers: make([]grwnn.Answer, len(m.Targets)), Notices: []string{s.Cause}}
		rows = slices.Insert(rows, s.Before, Row{s.Name, s.SMILES, -1, none})
	}
	l.Rows = rows
	if l.hasInterval == nil {
		l.chooseColumns()
	}
	return l, nil
}

func (l *List) chooseColumns() {
	l.hasSMILES = slices.ContainsFunc(l.Rows, func(r Row) bool { return r.SMILES != "" })
	allHaveOne := l.Model.Task == data.Regression && l.Model.Report.Calibrated
	for target := range l.Model.Targets {
		hasOne := func(r Row) bool { return r.Answers[target].Interval != nil }
		l.hasInterval = append(l.hasInterval, allHaveOne || slices.ContainsFunc(l.Rows, hasOne))
	}
}

// Table has the columns of each target, those of the state, each target's spread and interval, and last any SMILES.
func (l List) Table() plots.Table {
	table := plots.Table{Rows: make([][]string, len(l.Rows))}
	add := func(prefix string, names []string, cells func(Row) []string) {
		for _, name := range names {
			table.Header = append(table.Header, prefix+name)
		}
		for i, r := range l.Rows {
			table.Rows[i] = append(table.Rows[i], cells(r)...)
		}
	}
	add("", []string{"graph"}, func(r Row) []string { return []string{r.Name} })
	for i, target := range l.Model.Targets {
		add(prefix(target), []string{"prediction"}, func(r Row) []string { return []string{l.Text(r, i)} })
		add(prefix(target)+"probability_", target.ClassNames, func(r Row) []string { return r.Numbers(r.Answers[i].Probabilities, len(target.ClassNames)) })
	}
	add("", StateColumns, Row.State)
	for i, target := range l.Model.Targets {
		if l.HasSpread() {
			add(prefix(target), []string{"spread"}, func(r Row) []string { return r.Numbers([]float64{r.Answers[i].Spread}, 1) })
		}
		if l.HasInterval(i) {
			add(prefix(target), []string{"lower", "upper"}, func(r Row) []string { return r.Values(i, r.Answers[i].Interval, 2) })
		}
	}
	if l.hasSMILES {
		add("", []string{"smiles"}, func(r Row) []string { return []string{r.SMILES} })
	}
	return table
}

// prefix starts the names of a target's columns, if there are several.
func prefix(target grwnn.Target) string {
	if target.Name == "" {
		return ""
	}
	return target.Name + "_"
}

// Caveat says how the probabilities must be read, if that is not as one would think.
func (l List) Caveat() string {
	switch m := l.Model; {
	case m.Task != data.Classification:
		return ""
	case m.Settings.C > 0:
		return "an SVM's probabilities are the fractions of its votes, and are not calibrated"
	case !m.Report.Calibrated:
		return "the probabilities are not calibrated, and may be far too sure: the model had no validation graphs, or is from an earlier release"
	}
	return ""
}

// HasSpread holds for an ensemble that predicts classes or values.
func (l List) HasSpread() bool { return l.Model.Settings.Ensemble > 1 && l.Model.Task != data.Naming }

// HasInterval holds if the target's values come with one.
func (l List) HasInterval(target int) bool { return l.hasInterval[target] }

// Text writes the predicted class, value or name.
func (l List) Text(r Row, target int) string {
	if l.Model.Task == data.Regression {
		return r.Values(target, []float64{r.Answers[target].Value}, 1)[0]
	}
	return r.Answers[target].Label
}

// StateColumns names the cells of State.
var StateColumns = []string{"outcome", "safe_lambda", "notices"}

// State says how far the row can be trusted. Its first cell is the outcome.
func (r Row) State() []string {
	outcome, lambda := r.Outcome.String(), ""
	if r.Graph < 0 {
		outcome = "unreadable"
	}
	if r.SafeLambda > 0 {
		lambda = strconv.FormatFloat(r.SafeLambda, 'g', 3, 64)
	}
	return []string{outcome, lambda, strings.Join(r.Notices, "; ")}
}

// Numbers writes so many numbers, or as many empty cells.
func (r Row) Numbers(numbers []float64, count int) []string {
	return r.cells(numbers, count, func(x float64) string { return strconv.FormatFloat(x, 'g', -1, 32) })
}

// Values is Numbers on a target's scale, with at least the eight digits that a network's float32 output holds.
func (r Row) Values(target int, values []float64, count int) []string {
	return r.cells(values, count, func(x float64) string { return r.Answers[target].Format(x, 8) })
}

func (r Row) cells(numbers []float64, count int, write func(float64) string) []string {
	if r.NoAnswer || len(numbers) == 0 {
		return make([]string, count)
	}
	return xslices.Map(numbers, write)
}
