package main

import (
	"fmt"
	"maps"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/plots"
)

func predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "predict FILE SOURCE", Short: "Print a saved model's predictions as CSV", Args: arguments(2, 2),
		Long: "Print a saved model's predictions as CSV. SOURCE is read as the training graphs were. A graph whose series diverges,\n" +
			"one in other units, and a molecule that does not parse keep their rows with no prediction. An ensemble adds the column\n" +
			"spread, its members' standard deviation, and a regression adds lower and upper, the bounds of a 90% interval.\n" +
			"The probabilities are the classes' real chances, so a rare class may be predicted with a low one.",
	}
	read, output := tableFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.apply(args[0], args[1])
		if err != nil {
			return err
		}
		if text := a.caveat(); text != "" {
			notice(cmd, text)
		}
		return output(a.object(), string(a.table().CSV()))
	}
	return cmd
}

// caveat says how the probabilities must be read, if that is not as one would think.
func (a *applied) caveat() string {
	switch m := a.model; {
	case m.Task != data.Classification:
		return ""
	case m.Settings.C > 0:
		return "an SVM's probabilities are the fractions of its votes, and are not calibrated"
	case !m.Report.Calibrated:
		return "the probabilities are not calibrated, and may be far too sure: the model had no validation graphs, or is from an earlier release"
	}
	return ""
}

func (a *applied) hasSpread() bool {
	return a.model.Settings.Ensemble > 1 && a.model.Task != data.Naming
}

func (a *applied) hasInterval(target int) bool {
	return slices.ContainsFunc(a.entries, func(e entry) bool { return e.answer(target).Interval != nil })
}

// table has the columns of each target, those of the state, and last each target's spread and interval.
func (a *applied) table() plots.Table {
	table := plots.Table{Header: []string{"graph"}, Rows: make([][]string, len(a.entries))}
	add := func(prefix string, names []string, cells func(e entry) []string) {
		for _, name := range names {
			table.Header = append(table.Header, prefix+name)
		}
		for row, e := range a.entries {
			table.Rows[row] = append(table.Rows[row], cells(e)...)
		}
	}
	add("", nil, func(e entry) []string { return []string{e.name} })
	for i, target := range a.model.Targets {
		add(a.prefix(i), []string{"prediction"}, func(e entry) []string {
			_, text := a.prediction(e, i)
			return []string{text}
		})
		add(a.prefix(i)+"probability_", target.ClassNames, func(e entry) []string { return e.numbers(e.answer(i).Probabilities, len(target.ClassNames)) })
	}
	add("", stateColumns, entry.state)
	for i := range a.model.Targets {
		if a.hasSpread() {
			add(a.prefix(i), []string{"spread"}, func(e entry) []string { return e.numbers([]float64{e.answer(i).Spread}, 1) })
		}
		if a.hasInterval(i) {
			add(a.prefix(i), []string{"lower", "upper"}, func(e entry) []string { return e.interval(i) })
		}
	}
	return table
}

// prefix starts the names of a target's columns, if there are several.
func (a *applied) prefix(target int) string {
	if name := a.model.Targets[target].Name; name != "" {
		return name + "_"
	}
	return ""
}

// object has a list for each column. Those of several targets are in an object for each, under "targets".
func (a *applied) object() map[string]any {
	object := map[string]any{
		"backend": a.backend, "settings": a.model.Settings, "calibrated": a.model.Report.Calibrated,
		"graphs":       xslices.Map(a.entries, func(e entry) any { return e.name }),
		"outcomes":     xslices.Map(a.entries, func(e entry) any { return e.outcome }),
		"safe_lambdas": xslices.Map(a.entries, func(e entry) any { return e.SafeLambda }),
		"notices":      xslices.Map(a.entries, func(e entry) any { return e.Notices }),
	}
	if a.prefix(0) == "" {
		maps.Copy(object, a.targetObject(0))
		return object
	}
	var targets []map[string]any
	for i, target := range a.model.Targets {
		targets = append(targets, a.targetObject(i))
		targets[i]["name"] = target.Name
	}
	object["targets"] = targets
	return object
}

func (a *applied) targetObject(target int) map[string]any {
	object := map[string]any{
		"classes":       a.model.Targets[target].ClassNames,
		"probabilities": xslices.Map(a.entries, func(e entry) any { return e.answer(target).Probabilities }),
		"predictions": xslices.Map(a.entries, func(e entry) any {
			value, _ := a.prediction(e, target)
			return value
		}),
	}
	if a.hasSpread() {
		object["spreads"] = xslices.Map(a.entries, func(e entry) any {
			if !e.answered {
				return nil
			}
			return e.answer(target).Spread
		})
	}
	if a.hasInterval(target) {
		object["intervals"] = xslices.Map(a.entries, func(e entry) any { return e.answer(target).Interval })
	}
	return object
}

func embedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "embed FILE SOURCE", Short: "Print a saved model's graph vectors as CSV", Args: arguments(2, 2)}
	read := tableFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.apply(args[0], args[1])
		if err != nil {
			return err
		}
		table, width := plots.Table{Header: []string{"graph"}}, 0
		for _, e := range a.entries {
			for ; width < len(e.Embedding); width++ {
				table.Header = append(table.Header, fmt.Sprint("k", width))
			}
		}
		table.Header = append(table.Header, stateColumns...)
		for _, e := range a.entries {
			table.Rows = append(table.Rows, slices.Concat([]string{e.name}, e.numbers(e.Embedding, width), e.state()))
		}
		_, err = cmd.OutOrStdout().Write(table.CSV())
		return err
	}
	return cmd
}
