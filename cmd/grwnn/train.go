package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/plots"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "train SOURCE", Short: "Train one model on one fold", Args: arguments(1, 1)}
	fold := cmd.Flags().Int("fold", 0, "the fold, counted from 0")
	out := cmd.Flags().String("out", "", "save the model to this `file`")
	var settings grwnn.Settings
	modelFlags(cmd, &settings)
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *out != "" {
			if err := checkOutputFile(*out); err != nil {
				return err
			}
		}
		subject, err := read.subject(args[0])
		if err != nil {
			return err
		}
		if folds := len(subject.Folds.All); *fold < 0 || *fold >= folds {
			return fmt.Errorf("there is no fold %d: %s has folds 0 to %d", *fold, subject.Dataset.Name, folds-1)
		}
		model, err := grwnn.Fit(cmd.Context(), subject.Dataset, subject.Folds.All[*fold], settings, epochProgress(cmd))
		if err != nil {
			return err
		}
		if *out != "" {
			if err := model.Save(*out); err != nil {
				return err
			}
		}
		if model.Report.Resumed > 0 {
			notice(cmd, fmt.Sprintf("went on from a checkpoint after epoch %d", model.Report.Resumed))
		}
		if trouble := model.Report.Trouble(); trouble != "" {
			notice(cmd, trouble)
		}
		return output(trainResult(model, subject, *fold))
	}
	return cmd
}

// checkOutputFile finds out before a long training whether its result could be saved.
func checkOutputFile(name string) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot save to %s: it is not a plain file", name)
	}
	if err := checkOutputFolder(filepath.Dir(name)); err != nil {
		return fmt.Errorf("cannot save to %s: %w", name, err)
	}
	return nil
}

// checkOutputFolder creates a folder and tries writing to it.
func checkOutputFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	trial, err := os.MkdirTemp(dir, ".grwnn")
	if err != nil {
		return err
	}
	return os.Remove(trial)
}

func epochProgress(cmd *cobra.Command) func(*grwnn.Model) {
	show := progress(cmd)
	return func(m *grwnn.Model) {
		if done, e := len(m.Report.Epochs), m.Report.Epochs.Last(); done > 0 {
			show(fmt.Sprintf("epoch %d of %d: loss %.3f, validation loss %.3f, %.1f iterations",
				done, m.Settings.Epochs, e.Loss, e.Validation.Loss, e.Forward.Iterations), float64(done)/float64(m.Settings.Epochs))
		}
	}
}

func trainResult(m *grwnn.Model, subject *experiment.Subject, fold int) (map[string]any, string) {
	r, last := m.Report, m.Report.Epochs.Last()
	validation := r.Chosen().Validation
	chosenBy, _ := validation.Score(m.Settings.ChooseBy)
	pass := func(p grwnn.Pass) map[string]float64 {
		return map[string]float64{"iterations": p.Iterations, "capped": p.Capped, "diverged": p.Diverged}
	}
	table := plots.Table{Header: []string{"dataset", fmt.Sprintf("%s, fold %d (%s)", subject.Dataset.Name, fold, subject.Folds.Origin)}}
	table.Add("backend", r.Backend+" ("+r.Hardware+")")
	if m.Settings.Lambda > 0 {
		table.Add("λ", m.Settings.Lambda)
	}
	if m.Settings.C > 0 {
		table.Add("best trial", fmt.Sprintf("%d of %d, at C = %g, with validation accuracy %.4f", r.Best, len(r.Epochs), m.Settings.C, validation.Accuracy))
	} else {
		table.Add("time", fmt.Sprintf("%.3g s an epoch, and %.1f s of compiling", r.Epochs.SecondsPerEpoch(), r.CompileSeconds))
		table.Add("last epoch", fmt.Sprintf("loss %.4f, %.1f forward and %.1f backward iterations", last.Loss, last.Forward.Iterations, last.Backward.Iterations))
		table.Add("best epoch", fmt.Sprintf("%d, with validation %s %.4f", r.Best, m.Settings.ChooseBy, chosenBy))
	}
	object := map[string]any{
		"dataset": subject.Dataset.Name, "fold": fold, "folds_origin": subject.Folds.Origin, "settings": m.Settings,
		"backend": r.Backend, "hardware": r.Hardware, "seconds_per_epoch": r.Epochs.SecondsPerEpoch(), "compile_seconds": r.CompileSeconds,
		"train_loss": spelled(last.Loss), "forward": pass(last.Forward), "backward": pass(last.Backward),
		"best_epoch": r.Best, "validation_accuracy": validation.Accuracy,
	}
	for _, name := range task.Scores {
		score, defined := r.Test.Score(name)
		if constant, _ := r.Constant.Score(name); defined && name != task.Loss && len(subject.Folds.All[fold].Test) > 0 {
			object["test_"+name], object["constant_"+name] = spelled(score), spelled(constant)
			table.Add("test "+task.Title(name, m.Task), fmt.Sprintf("%.4f (a constant answer: %.4f)", score, constant))
		}
	}
	return object, table.String()
}

func cvCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "cv SOURCE", Short: "Cross-validate a model", Args: arguments(1, 1),
		Long: "Cross-validate a model. Level quick is three folds of 40 epochs, and standard all folds of 300.\n" +
			"Level paper chooses among the model's grid (16 settings for GRWNN) on each fold's validation part, then trains three more times.",
	}
	var plan experiment.Plan
	planFlags(cmd, &plan, experiment.Standard)
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		subject, err := read.subject(args[0])
		if err != nil {
			return err
		}
		plan.Progress = progress(cmd)
		score, err := experiment.CrossValidate(cmd.Context(), subject, plan)
		if err != nil {
			return err
		}
		for _, r := range score.Records {
			if trouble := r.Trouble(); trouble != "" {
				notice(cmd, fmt.Sprintf("fold %d: %s", r.Fold, trouble))
			}
		}
		object := map[string]any{
			"dataset": subject.Dataset.Name, "level": plan.Level, "backend": score.Records[0].Backend, "folds_origin": subject.Folds.Origin,
			"accuracy_mean": score.Mean, "accuracy_std": score.Std, "folds": score.Folds, "caption": score.Caption,
		}
		for _, s := range score.Summaries() {
			object[s.Name+"_mean"], object[s.Name+"_std"], object[s.Name+"_constant"] = spelled(s.Mean), spelled(s.Std), spelled(s.Constant)
		}
		if score.PublishedMean > 0 {
			object["published_mean"], object["published_std"] = score.PublishedMean, score.PublishedStd
		}
		table := score.Table()
		table.Caption = subject.Dataset.Name + ". " + table.Caption
		return output(object, table.String())
	}
	return cmd
}
