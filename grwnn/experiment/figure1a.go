package experiment

import (
	"cmp"
	"context"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

// figure1aModels are the paper's rows.
var figure1aModels = []string{"gcn", "gin", "gcn+flag", "gin+flag", "gsn", "himp", "pna", "dgn", "grwnn"}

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
	case row == "himp":
		return budget{seeds: 1}
	}
	return budget{seeds: 1, epochs: 30, width: 64, batch: 128}
}

// Figure1a compares the test score of the plan's models on its datasets, by default OGB's two, with the
// published one. The figure has the ROC curves. A model may end in "+flag".
//
// Level Paper is each model's published size and epochs with ten seeds. Standard gives GRWNN one run
// of 100 epochs, HIMP one as published, and the others one shorter run at width 64.
// Quick has GRWNN alone, for two epochs.
// The paper has no λ for these datasets, so above Quick it is chosen from 1/5, 1/10 and 1/20 on the
// validation graphs, unless the plan has one. On ogbg-molhiv, Standard's short trials cannot tell the
// three apart, so it shows them and keeps the default. With RecordedOnly, a cell shows its fullest level.
func Figure1a(ctx context.Context, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("figure1a")
	return plan.tabulate(ctx, plan.ogbSources(), figure1aRows(plan), drawFigure1a)
}

// figure1aRows lists the runs of each model.
func figure1aRows(plan Plan) (rows []row) {
	for _, name := range plan.models(byLevel(plan.Level, []string{"grwnn"}, figure1aModels, figure1aModels)...) {
		rows = append(rows, row{title(name), name, func(subject *Subject, recordedOnly bool) ([]study, error) {
			levels := []Level{plan.Level}
			if recordedOnly && plan.Level != Quick {
				levels = []Level{Paper, Standard}
			}
			return studyEach(levels, func(level Level) (study, error) { return ogbStudy(subject, plan.Settings, level, name) })
		}})
	}
	return rows
}

// ogbStudy lists the runs of one row at one level: its seeds and, for GRWNN, the trials of λ before them.
func ogbStudy(subject *Subject, s grwnn.Settings, level Level, row string) (study, error) {
	model, flag := strings.CutSuffix(row, "+flag")
	s.Model, s.FLAG, s.ChooseBy = model, s.FLAG || flag, cmp.Or(s.ChooseBy, subject.metric())
	if model == "gin" { // OGB's GIN reads the edges' labels
		s.Model = "gine"
	}
	full, err := subject.resolve(Run{Settings: grwnn.Settings{Model: s.Model, Preset: s.Preset}})
	if err != nil {
		return study{}, err
	}
	b := budgetOf(level, row)
	s.Epochs, s.Width, s.Batch = cmp.Or(s.Epochs, b.epochs), cmp.Or(s.Width, b.width), cmp.Or(s.Batch, b.batch)
	listed := study{level: level, folds: 1, full: full.Settings}
	if model != "grwnn" || isNormalised(s) || s.Lambda != 0 || b.searchEpochs < 0 {
		listed.runs = repeated(s, 1, b.seeds)
		return listed, nil
	}
	for _, inverse := range []float64{5, 10, 20} {
		trial := s
		trial.Lambda, trial.Epochs = 1/inverse, min(s.Epochs, cmp.Or(b.searchEpochs, s.Epochs))
		listed.runs = append(listed.runs, Run{0, trial})
	}
	listed.finals = b.seeds
	listed.choose = func(trials []Record) []Run {
		final := s
		if trialsDecide(level, subject.id.Name) {
			final.Lambda = bestOnValidation(trials).Settings.Lambda
		}
		return repeated(final, 1, b.seeds)
	}
	return listed, nil
}

// trialsDecide reports whether the trials choose λ. On ogbg-molhiv, short ones cannot tell the values apart.
func trialsDecide(level Level, dataset string) bool { return level == Paper || dataset != molhiv }
