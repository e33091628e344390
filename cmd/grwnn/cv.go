package main

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/experiment"
)

func cvCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "cv SOURCE", Short: "Cross-validate a model", Args: arguments(1, 1),
		Long: "Cross-validate a model. Level quick is three folds of 40 epochs, and standard all folds of the model's own number.\n" +
			"Level paper chooses among the model's grid (16 settings for GRWNN) on each fold's validation graphs, then trains three more times.",
	}
	var plan experiment.Plan
	planFlags(cmd, &plan, experiment.Standard)
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		subject, err := read.subject(args[0])
		if err != nil {
			return err
		}
		description, show := read.describe(subject)
		tellUnusedFlags(cmd, plan.Settings, subject.Dataset, subject.Folds.All[0])
		advance := progress(cmd)
		plan.Progress = func(line string, done float64) {
			show()
			advance(line, done)
		}
		score, err := experiment.CrossValidate(cmd.Context(), subject, plan)
		if err != nil {
			return err
		}
		show()
		for _, text := range score.Notices() {
			notice(cmd, text)
		}
		used := xslices.Map(score.Records, usedSettings)
		object := map[string]any{
			"dataset": subject.Dataset.Name, "level": plan.Level, "backend": score.Records[0].Backend, "folds_origin": subject.Folds.Origin,
			"read": description, "folds": score.Folds, "caption": score.Caption, "settings": used,
		}
		addSummaries(object, score)
		addPositive(object, subject.Dataset.ClassNames)
		if score.PublishedMean > 0 {
			object["published_mean"], object["published_std"] = score.PublishedMean, score.PublishedStd
		}
		table := score.Table()
		table.Caption = "By " + summaries(used) + ". " + table.Caption
		text := table.String()
		if len(subject.Dataset.Targets) > 0 {
			var targets []map[string]any
			for i, target := range subject.Dataset.Targets {
				targets = append(targets, map[string]any{"name": target.Name})
				addSummaries(targets[i], score.Only(i))
				addPositive(targets[i], target.ClassNames)
			}
			object["targets"], text = targets, score.TargetTable().String()+"\n"+text
		}
		return output(object, text)
	}
	return cmd
}

func addSummaries(object map[string]any, score *experiment.Score) {
	for _, s := range score.Summaries() {
		object[s.Name+"_mean"], object[s.Name+"_std"], object[s.Name+"_constant"] = spelled(s.Mean), spelled(s.Std), spelled(s.Constant)
	}
}

// addPositive names the class that ROC-AUC and PR-AUC look for.
func addPositive(object map[string]any, classes []string) {
	if len(classes) == 2 {
		object["positive_class"] = classes[1]
	}
}

// usedSettings returns a training's, with what it chose on the validation graphs.
func usedSettings(r experiment.Record) grwnn.Settings { return *cmp.Or(r.Selected, &r.Settings) }

// summaries names each model, preset and λ once.
func summaries(used []grwnn.Settings) string {
	var distinct []string
	for _, s := range used {
		if !slices.Contains(distinct, s.Summary()) {
			distinct = append(distinct, s.Summary())
		}
	}
	return strings.Join(distinct, ", or ")
}
