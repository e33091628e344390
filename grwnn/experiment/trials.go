package experiment

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/plots"
)

// startingParts and startingEpochs are those of the candidate from which the preset stacked was chosen.
const (
	startingParts  = "batchnorm,returns,sum"
	startingEpochs = 50
)

// trials are that candidate, and each change that was tried on it.
var trials = []variant{
	{"the candidate", func(*grwnn.Settings) {}},
	{"the preset auto", func(s *grwnn.Settings) { s.Preset, s.Parts, s.Layers = "auto", "", 0 }},
	{"the preset far", func(s *grwnn.Settings) { s.Preset, s.Parts = "far", "" }},
	{"no return probabilities", withoutPart("returns")},
	{"no BatchNorm of vertices", withoutPart("batchnorm")},
	{"two blocks", func(s *grwnn.Settings) { s.Layers = 2 }},
	{"twice as wide", func(s *grwnn.Settings) { s.Width, s.HiddenGraphs = 128, 64 }},
	{"mean pooling too", withPart("mean")},
	{"maximum pooling too", withPart("max")},
	{"λ = 0.5", func(s *grwnn.Settings) { s.Lambda = 0.5 }},
	{"λ = 0.95", func(s *grwnn.Settings) { s.Lambda = 0.95 }},
	{"a spread of decays", withPart("spread")},
	{"kinds of edge", withPart("kinds")},
	{"averaged weights", withPart("averaging")},
	{"weight decay", withPart("decay")},
	{"twice the epochs", func(s *grwnn.Settings) { s.Epochs *= 2 }},
}

func withPart(part string) func(*grwnn.Settings) {
	return func(s *grwnn.Settings) { s.Parts += "," + part }
}

func withoutPart(part string) func(*grwnn.Settings) {
	return func(s *grwnn.Settings) {
		s.Parts = strings.Join(slices.DeleteFunc(strings.Split(s.Parts, ","), func(own string) bool { return own == part }), ",")
	}
}

// Trials repeats the trials from which the preset stacked was chosen: a candidate, and one change to it at a time.
// They score no test graphs. A trial's result is its validation score over the last tenth of the epochs. That is the
// accuracy, or the score that Settings.ChooseBy names if that is not the loss.
//
// The datasets are by default the paper's six smaller ones, or at level Quick MUTAG alone. Level Standard has
// three folds, and Paper has all. Kinds of edge are tried only where the edges have labels.
func Trials(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("trials")
	return plan.tabulate(ctx, plan.sources(smallDatasets...), trialRows(plan), drawTrials)
}

// trialRows lists the runs of each trial.
func trialRows(plan Plan) []row {
	candidate := grwnn.Settings{Preset: "stacked", Parts: startingParts, Layers: 1, Epochs: byLevel(plan.Level, 10, startingEpochs, startingEpochs)}
	plan.Settings = plan.Settings.Over(candidate)
	return plan.variantRows(trials, 3, true)
}

func (s *Subject) hasEdgeLabels() bool {
	return s.id.Name == molhiv || s.Dataset != nil && len(s.Dataset.Graphs[0].EdgeLabels) > 0
}

// lateScores returns each fold's late validation score, times 100.
func lateScores(cell outcome) (scores []float64) {
	for _, r := range cell.records {
		scores = append(scores, 100*late(r.Epochs, func(e grwnn.Epoch) float64 { return scoreIn(e.Validation, criterion(r.Settings)) }))
	}
	return scores
}

func drawTrials(measured *results) *plots.Exhibit {
	e := &plots.Exhibit{}
	datasets := xslices.Map(measured.columns, func(c column) string { return c.dataset })
	e.Summary.Header = slices.Concat([]string{"trial"}, datasets, []string{"all folds"})
	e.Numbers.Header = []string{"dataset", "trial", "fold", "validation_score_late"}
	panel := plots.Intervals{XLabel: "trial − candidate (points on validation graphs)", BarName: "mean difference over all folds, and its standard error"}
	for j, trial := range trials {
		row, own, candidate := trialRow(e, measured, j)
		if j > 0 && len(own) == 0 {
			continue
		}
		text := ""
		if j > 0 {
			interval := paired(trial.name, own, candidate)
			text, panel.Rows = signed(interval), append(panel.Rows, interval)
		}
		e.Summary.Add(append(row, text)...)
	}
	e.Figure = intervalFigure(panel, measured)
	e.Caption = fmt.Sprintf("The candidate's validation score over the last tenth of the epochs, times 100, and each trial's mean difference from it. "+
		"After ± stands the standard error over the folds of all datasets. Level %s, %s", measured.level, measured.provenance())
	return e
}

// trialRow adds the j-th trial to the exhibit's numbers. It returns its cells of the summary, and its and the
// candidate's scores on all folds that both have.
func trialRow(e *plots.Exhibit, measured *results, j int) (row []any, own, candidate []float64) {
	row = []any{trials[j].name}
	for _, c := range measured.columns {
		scores, base := lateScores(c.cells[j]), lateScores(c.cells[0])
		for fold, score := range scores {
			e.Numbers.Add(c.dataset, trials[j].name, fold, score/100)
		}
		switch {
		case len(scores) == 0 || len(base) == 0:
			row = append(row, "–")
		case j == 0:
			row = append(row, fmt.Sprintf("%.1f", stat.Mean(scores, nil)))
		default:
			row = append(row, fmt.Sprintf("%+.1f", stat.Mean(scores, nil)-stat.Mean(base, nil)))
			own, candidate = append(own, scores...), append(candidate, base...)
		}
	}
	return row, own, candidate
}
