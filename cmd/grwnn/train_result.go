package main

import (
	"fmt"
	"math"
	"strings"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

func trainResult(m *grwnn.Model, subject *experiment.Subject, fold int) (map[string]any, string) {
	r, last := m.Report, m.Report.Epochs.Last()
	pass := func(p history.Pass) map[string]float64 {
		return map[string]float64{"iterations": p.Iterations, "capped": p.Capped, "diverged": p.Diverged}
	}
	object := map[string]any{
		"dataset": subject.Dataset.Name, "fold": fold, "folds_origin": subject.Folds.Origin, "settings": m.Settings,
		"backend": r.Backend, "hardware": r.Hardware, "seconds_per_epoch": r.Epochs.SecondsPerEpoch(), "compile_seconds": r.CompileSeconds,
		"train_loss": spelled(last.Loss), "forward": pass(last.Forward), "backward": pass(last.Backward),
		"best_epoch": r.Best, "validation_" + task.Named(task.Accuracy, m.Task): spelled(r.Chosen().Validation.Accuracy),
	}
	addPositive(object, m.ClassNames)
	table := plots.Table{Header: []string{"model", m.Settings.Summary()}}
	if r.Folds > 0 {
		delete(object, "fold")
		object["folds"] = r.Folds
		table.Add("trained on", fmt.Sprintf("all %d folds, and scored where each graph was held out", r.Folds))
	} else {
		table.Add("trained on", fmt.Sprint("fold ", fold))
	}
	describeTraining(&table, m, len(subject.Folds.All[fold].Validation) > 0)
	if len(subject.Folds.All[fold].Test) == 0 {
		return object, table.String()
	}
	for _, name := range addScores(object, r.Test, r.Constant) {
		title := "test " + task.TitleFor(name, m.Task, m.ClassNames)
		score, _ := r.Test.Score(name)
		text := fmt.Sprintf("%#.4g", score)
		if constant, defined := r.Constant.Score(name); defined {
			text += fmt.Sprintf(" (a constant answer: %#.4g)", withoutRounding(name, constant))
		}
		if len(r.Targets) > 0 {
			title, object[name+"_mean"] = "mean "+title, spelled(score)
		}
		table.Add(title, text)
	}
	if len(r.Targets) == 0 {
		return object, table.String()
	}
	targets, byTarget := targetResults(m)
	object["targets"] = targets
	return object, table.String() + "\n\n" + byTarget.String()
}

func describeTraining(table *plots.Table, m *grwnn.Model, validated bool) {
	r, last, validation := m.Report, m.Report.Epochs.Last(), m.Report.Chosen().Validation
	table.Add("backend", r.Backend+" ("+r.Hardware+")")
	if m.Settings.C > 0 && r.Folds > 0 {
		table.Add("penalty", fmt.Sprintf("C = %g, which the most folds chose", m.Settings.C))
		return
	}
	if m.Settings.C > 0 {
		table.Add("best trial", fmt.Sprintf("%d of %d, at C = %g, with validation accuracy %#.4g", r.Best, len(r.Epochs), m.Settings.C, validation.Accuracy))
		return
	}
	table.Add("time", fmt.Sprintf("%.3g s an epoch, and %.1f s of compiling", r.Epochs.SecondsPerEpoch(), r.CompileSeconds))
	table.Add("last epoch", fmt.Sprintf("loss %#.4g, %.1f forward and %.1f backward iterations", last.Loss, last.Forward.Iterations, last.Backward.Iterations))
	if len(r.Members) > 0 {
		epochs := xslices.Map(r.Members, func(member grwnn.Report) string { return fmt.Sprint(member.Best) })
		table.Add("members' best epochs", strings.Join(epochs, ", "))
	} else if validated {
		chosenBy, _ := validation.Score(m.Settings.ChooseBy)
		table.Add("best epoch", fmt.Sprintf("%d, with validation %s %#.4g", r.Best, task.Title(m.Settings.ChooseBy, m.Task), chosenBy))
	}
}

// addScores puts the test scores that are defined into the object, and returns their names.
func addScores(object map[string]any, test, constant grwnn.Metrics) (names []string) {
	for _, name := range task.Reported {
		if score, defined := test.Score(name); defined {
			object["test_"+name], names = spelled(score), append(names, name)
			if score, defined := constant.Score(name); defined {
				object["constant_"+name] = spelled(score)
			}
		}
	}
	return names
}

// targetResults gives the test scores of each of several targets.
func targetResults(m *grwnn.Model) (objects []map[string]any, table plots.Table) {
	table.Header = []string{"target"}
	names := addScores(map[string]any{}, m.Report.Test, m.Report.Constant)
	for _, name := range names {
		table.Header = append(table.Header, task.Title(name, m.Task))
	}
	for i, r := range m.Report.Targets {
		object, row := map[string]any{"name": m.Targets[i].Name}, []string{task.WithPositive(m.Targets[i].Name, m.Targets[i].ClassNames)}
		addPositive(object, m.Targets[i].ClassNames)
		if r.Graphs > 0 {
			addScores(object, r.Test, r.Constant)
		}
		for _, name := range names {
			cell := "–"
			if score, defined := r.Test.Score(name); defined && r.Graphs > 0 {
				cell = fmt.Sprintf("%#.3g", score)
			}
			row = append(row, cell)
		}
		objects, table.Rows = append(objects, object), append(table.Rows, row)
	}
	return objects, table
}

// withoutRounding makes 0 of the R² that the mean has on its own graphs.
func withoutRounding(name string, score float64) float64 {
	if name == task.R2 && math.Abs(score) < 1e-12 {
		return 0
	}
	return score
}
