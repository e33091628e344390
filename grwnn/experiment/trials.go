package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
	plan, err := plan.resolve(0)
	if err := cmp.Or(err, plan.refuseGrid()); err != nil {
		return nil, err
	}
	return plan.tabulate(ctx, plan.sources(smallDatasets...), trialRows(plan), drawTrials)
}

// trialRows lists the runs of each trial.
func trialRows(plan Plan) (rows []row) {
	candidate := plan.Settings
	candidate.Preset = "stacked"
	candidate.Parts = cmp.Or(candidate.Parts, startingParts)
	candidate.Layers = cmp.Or(candidate.Layers, 1)
	candidate.Epochs = cmp.Or(candidate.Epochs, byLevel(plan.Level, 10, startingEpochs, startingEpochs))
	for _, trial := range trials {
		settings := candidate
		trial.change(&settings)
		rows = append(rows, row{name: trial.name, studies: func(subject *Subject, _ bool) ([]study, error) {
			if strings.HasSuffix(settings.Parts, ",kinds") && !subject.hasEdgeLabels() {
				return nil, nil
			}
			folds := plan.foldsOf(subject, 2, 3)
			return []study{{runs: repeated(settings, folds, 1), validationOnly: true, level: plan.Level, folds: folds}}, nil
		}})
	}
	return rows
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
	e.Summary.Header = []string{"trial"}
	for _, c := range measured.columns {
		e.Summary.Header = append(e.Summary.Header, c.dataset)
	}
	e.Summary.Header = append(e.Summary.Header, "all folds")
	e.Numbers.Header = []string{"dataset", "trial", "fold", "validation_score_late"}
	panel := plots.Intervals{XLabel: "trial − candidate (points on validation graphs)", BarName: "mean difference over all folds, and its standard error"}
	for j, trial := range trials {
		row, own, candidate := trialRow(e, measured, j)
		if j > 0 && len(own) == 0 {
			continue
		}
		text := ""
		if j > 0 {
			interval := plots.Interval{Name: trial.name}
			interval.Value, interval.Spread = paired(own, candidate)
			text, panel.Rows = fmt.Sprintf("%+.1f ± %.1f", interval.Value, interval.Spread), append(panel.Rows, interval)
		}
		e.Summary.Add(append(row, text)...)
	}
	if len(panel.Rows) > 0 {
		e.Figure = plots.Figure{Panels: []plots.Panel{panel}, Width: 460, Height: 100 + 18*float64(len(panel.Rows)), Caption: measured.extent()}
	}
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
