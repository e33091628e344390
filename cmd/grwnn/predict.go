package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/predictions"
	"github.com/grwnn/grwnn/plots"
)

func predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "predict FILE SOURCE", Short: "Print a saved model's predictions as CSV", Args: arguments(2, 2),
		Long: "Print a saved model's predictions as CSV. SOURCE is read as the training graphs were. A graph whose series diverges,\n" +
			"one in other units, and a molecule that does not parse keep their rows with no prediction. An ensemble adds the column\n" +
			"spread, its members' standard deviation, and a regression adds lower and upper, the bounds of a 90% interval.\n" +
			"Molecules from SMILES end with the column smiles.\n" +
			"The probabilities are the classes' real chances, so a rare class may be predicted with a low one.",
	}
	read, output := tableFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.load(args[0])
		if err != nil {
			return err
		}
		asJSON, _ := cmd.Flags().GetBool("json")
		var all predictions.List // one object needs all rows
		err = a.apply(args[1], func(part applied) error {
			if !asJSON {
				return a.print(part.Table())
			}
			part.Rows = append(all.Rows, part.Rows...)
			all = part.List
			return nil
		})
		if err != nil {
			return err
		}
		if text := (predictions.List{Model: a.model}).Caveat(); text != "" {
			notice(cmd, text)
		}
		if asJSON {
			return output(predictionsObject(all, a.backend), "")
		}
		return nil
	}
	return cmd
}

// predictionsObject has a list for each column. Those of several targets are in an object for each, under "targets".
func predictionsObject(a predictions.List, backend string) map[string]any {
	object := map[string]any{
		"backend": backend, "settings": a.Model.Settings, "calibrated": a.Model.Report.Calibrated,
		"graphs":       xslices.Map(a.Rows, func(r predictions.Row) any { return r.Name }),
		"outcomes":     xslices.Map(a.Rows, func(r predictions.Row) any { return r.State()[0] }),
		"safe_lambdas": xslices.Map(a.Rows, func(r predictions.Row) any { return r.SafeLambda }),
		"notices":      xslices.Map(a.Rows, func(r predictions.Row) any { return r.Notices }),
	}
	if a.Model.Targets[0].Name == "" {
		maps.Copy(object, targetObject(a, 0))
		return object
	}
	var targets []map[string]any
	for i, target := range a.Model.Targets {
		targets = append(targets, targetObject(a, i))
		targets[i]["name"] = target.Name
	}
	object["targets"] = targets
	return object
}

func targetObject(a predictions.List, target int) map[string]any {
	column := func(field func(grwnn.Answer) any) []any {
		return xslices.Map(a.Rows, func(r predictions.Row) any {
			if r.NoAnswer {
				return nil
			}
			return field(r.Answers[target])
		})
	}
	object := map[string]any{
		"classes":       a.Model.Targets[target].ClassNames,
		"probabilities": column(func(answer grwnn.Answer) any { return answer.Probabilities }),
		"predictions":   column(func(answer grwnn.Answer) any { return answer.Label }),
	}
	if a.Model.Task == data.Regression {
		object["predictions"] = column(func(answer grwnn.Answer) any { return answer.Value })
	}
	if a.HasSpread() {
		object["spreads"] = column(func(answer grwnn.Answer) any { return answer.Spread })
	}
	if a.HasInterval(target) {
		object["intervals"] = column(func(answer grwnn.Answer) any { return answer.Interval })
	}
	return object
}

func embedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "embed FILE SOURCE", Short: "Print a saved model's graph vectors as CSV", Args: arguments(2, 2)}
	read := tableFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.load(args[0])
		if err != nil {
			return err
		}
		width := 0 // the first part has a graph that tells it
		return a.apply(args[1], func(part applied) error {
			for _, e := range part.Rows {
				width = max(width, len(e.Embedding))
			}
			return a.print(embeddingTable(part.Rows, width))
		})
	}
	return cmd
}

func embeddingTable(rows []predictions.Row, width int) plots.Table {
	table := plots.Table{Header: []string{"graph"}}
	for column := range width {
		table.Header = append(table.Header, fmt.Sprint("k", column))
	}
	table.Header = append(table.Header, predictions.StateColumns...)
	for _, e := range rows {
		table.Rows = append(table.Rows, slices.Concat([]string{e.Name}, e.Numbers(e.Embedding, width), e.State()))
	}
	return table
}
