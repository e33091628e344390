package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/task"
)

func trainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "train SOURCE", Short: "Train a model, and score it on graphs that it did not see", Args: arguments(1, 1),
		Long: "Train a model. On your own graphs it cross-validates, and keeps the folds' networks as one ensemble, which has\n" +
			"learnt from all of them. With --fold, with a file that names a single test part, and on the paper's datasets it trains on one fold.",
	}
	number := cmd.Flags().Int("fold", 0, "train on this fold alone, counted from 0")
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
		description, show := read.describe(subject)
		folds := *subject.Folds
		if isPapers := subject.Dataset.Lambda != 0; isPapers || cmd.Flags().Changed("fold") {
			folds.All = folds.All[*number:][:1]
		}
		tellUnusedFlags(cmd, settings, subject.Dataset, folds.All[0])
		if twins := task.TwinsNotice(subject.Dataset, folds.All...); twins != "" {
			notice(cmd, twins)
		}
		trainer := grwnn.Trainer{Watch: epochProgress(cmd, show), KeepCheckpoints: *out != ""}
		model, err := trainer.FitFolds(cmd.Context(), subject.Dataset, &folds, settings)
		if err != nil {
			return err
		}
		show()
		var unsaved error
		if *out != "" {
			unsaved = saveModel(model, *out, model.DropCheckpoints)
		}
		for _, text := range model.Notices() {
			notice(cmd, text)
		}
		object, text := trainResult(model, subject, *number)
		object["read"] = description
		return cmp.Or(unsaved, output(object, text))
	}
	return cmd
}

// epochProgress calls begin before each network's first epoch.
func epochProgress(cmd *cobra.Command, begin func()) func(*grwnn.Model) {
	show, member := progress(cmd), 0
	return func(m *grwnn.Model) {
		done, e := len(m.Report.Epochs), m.Report.Epochs.Last()
		if done == 0 {
			begin()
			member++
			return
		}
		line := fmt.Sprintf("epoch %d of %d: loss %.3g, validation loss %.3g, %.1f iterations", done, m.Settings.Epochs, e.Loss, e.Validation.Loss, e.Forward.Iterations)
		members := max(1, m.Settings.Ensemble)
		if members > 1 {
			line = fmt.Sprintf("member %d of %d, %s", member, members, line)
		}
		show(line, (float64(member-1)+float64(done)/float64(m.Settings.Epochs))/float64(members))
	}
}
