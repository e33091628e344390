package main

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/plots"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "train SOURCE", Short: "Train one model on one fold", Args: arguments(1, 1)}
	number := cmd.Flags().Int("fold", 0, "the fold, counted from 0")
	out := cmd.Flags().String("out", "", "save the model to this `file`, which must be new or an earlier model")
	var settings grwnn.Settings
	modelFlags(cmd, &settings)
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if cmd.Flags().Changed("out") && *out == "" {
			return errors.New("--out is empty: name a file, or leave the flag out")
		}
		if *out != "" {
			if err := checkModelFile(*out); err != nil {
				return err
			}
		}
		subject, err := read.subject(args[0])
		if err != nil {
			return err
		}
		if folds := len(subject.Folds.All); *number < 0 || *number >= folds {
			return fmt.Errorf("there is no fold %d: %s has folds 0 to %d", *number, subject.Dataset.Name, folds-1)
		}
		fold := subject.Folds.All[*number]
		tellUnusedFlags(cmd, settings, subject.Dataset, fold)
		if twins := task.TwinsNotice(subject.Dataset, fold); twins != "" {
			notice(cmd, twins)
		}
		ctx, dropCheckpoint := train.Hold(cmd.Context())
		model, err := grwnn.Fit(ctx, subject.Dataset, fold, settings, epochProgress(cmd))
		if err != nil {
			return err
		}
		var unsaved error
		if *out == "" {
			dropCheckpoint()
		} else {
			unsaved = saveModel(model, *out, dropCheckpoint)
		}
		for _, text := range model.Notices() {
			notice(cmd, text)
		}
		return cmp.Or(unsaved, output(trainResult(model, subject, *number)))
	}
	return cmd
}

func epochProgress(cmd *cobra.Command) func(*grwnn.Model) {
	show, member := progress(cmd), 0
	return func(m *grwnn.Model) {
		done, e := len(m.Report.Epochs), m.Report.Epochs.Last()
		if done == 0 {
			member++
			return
		}
		line := fmt.Sprintf("epoch %d of %d: loss %.3g, validation loss %.3g, %.1f iterations", done, m.Settings.Epochs, e.Loss, e.Validation.Loss, e.Forward.Iterations)
		if m.Settings.Ensemble > 1 {
			line = fmt.Sprintf("member %d of %d, %s", member, m.Settings.Ensemble, line)
		}
		show(line, float64(done)/float64(m.Settings.Epochs))
	}
}

func trainResult(m *grwnn.Model, subject *experiment.Subject, fold int) (map[string]any, string) {
	r, last := m.Report, m.Report.Epochs.Last()
	pass := func(p grwnn.Pass) map[string]float64 {
		return map[string]float64{"iterations": p.Iterations, "capped": p.Capped, "diverged": p.Diverged}
	}
	object := map[string]any{
		"dataset": subject.Dataset.Name, "fold": fold, "folds_origin": subject.Folds.Origin, "settings": m.Settings,
		"backend": r.Backend, "hardware": r.Hardware, "seconds_per_epoch": r.Epochs.SecondsPerEpoch(), "compile_seconds": r.CompileSeconds,
		"train_loss": spelled(last.Loss), "forward": pass(last.Forward), "backward": pass(last.Backward),
		"best_epoch": r.Best, "validation_accuracy": spelled(r.Chosen().Validation.Accuracy),
	}
	table := plots.Table{Header: []string{"dataset", fmt.Sprintf("%s, fold %d (%s)", subject.Dataset.Name, fold, subject.Folds.Origin)}}
	describeTraining(&table, m, len(subject.Folds.All[fold].Validation) > 0)
	if len(subject.Folds.All[fold].Test) == 0 {
		return object, table.String()
	}
	for _, name := range addScores(object, r.Test, r.Constant) {
		title := "test " + task.Title(name, m.Task)
		score, _ := r.Test.Score(name)
		text := fmt.Sprintf("%.4f", score)
		if constant, defined := r.Constant.Score(name); defined {
			text += fmt.Sprintf(" (a constant answer: %.4f)", constant)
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
	return object, table.String() + "\n" + byTarget.String()
}

func describeTraining(table *plots.Table, m *grwnn.Model, validated bool) {
	r, last, validation := m.Report, m.Report.Epochs.Last(), m.Report.Chosen().Validation
	table.Add("model", m.Settings.Summary())
	table.Add("backend", r.Backend+" ("+r.Hardware+")")
	if m.Settings.C > 0 {
		table.Add("best trial", fmt.Sprintf("%d of %d, at C = %g, with validation accuracy %.4f", r.Best, len(r.Epochs), m.Settings.C, validation.Accuracy))
		return
	}
	table.Add("time", fmt.Sprintf("%.3g s an epoch, and %.1f s of compiling", r.Epochs.SecondsPerEpoch(), r.CompileSeconds))
	table.Add("last epoch", fmt.Sprintf("loss %.4f, %.1f forward and %.1f backward iterations", last.Loss, last.Forward.Iterations, last.Backward.Iterations))
	if len(r.Members) > 0 {
		var epochs []string
		for _, member := range r.Members {
			epochs = append(epochs, fmt.Sprint(member.Best))
		}
		table.Add("members' best epochs", strings.Join(epochs, ", "))
	} else if validated {
		chosenBy, _ := validation.Score(m.Settings.ChooseBy)
		table.Add("best epoch", fmt.Sprintf("%d, with validation %s %.4f", r.Best, task.Title(m.Settings.ChooseBy, m.Task), chosenBy))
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
		object, row := map[string]any{"name": m.Targets[i].Name}, []string{m.Targets[i].Name}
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
