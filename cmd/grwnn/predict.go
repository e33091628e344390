package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/plots"
)

// applied is a saved model's view of a file.
type applied struct {
	model   *grwnn.Model
	entries []entry
	backend string
}

// entry is a graph's prediction, or stands for a row of the file that gave no graph.
type entry struct {
	name, outcome string
	grwnn.Prediction
	// answered is false where the values would mislead.
	answered bool
}

func (r *reader) apply(file, source string) (*applied, error) {
	model, err := grwnn.Load(file)
	if err != nil {
		return nil, err
	}
	given := r.options
	r.options = model.Encoding.ReadOptions()
	r.options.VertexTable, r.options.Weight = given.VertexTable, cmp.Or(given.Weight, r.options.Weight)
	d, err := r.dataset(source)
	if err != nil {
		return nil, err
	}
	predictions, err := model.Predict(r.cmd.Context(), d.Graphs...)
	if err != nil {
		return nil, err
	}
	a := &applied{model: model, backend: backend.Host}
	if model.Report.Backend != backend.Host {
		b, err := backend.Open(r.cmd.Context())
		if err != nil {
			return nil, err
		}
		a.backend = b.Label
	}
	unfinished, unusual := 0, 0
	for i, p := range predictions {
		a.entries = append(a.entries, entry{d.Graphs[i].Name, p.Outcome.String(), p, p.Outcome != fixedpoint.Diverged})
		if unusual += min(1, len(p.Notices)); p.Outcome != fixedpoint.Converged {
			unfinished++
		}
	}
	for _, s := range slices.Backward(d.Skipped) {
		a.entries = slices.Insert(a.entries, s.Before, entry{name: s.Name, outcome: "unreadable", Prediction: grwnn.Prediction{Notices: []string{s.Cause}}})
	}
	r.cmd.PrintErrf("%d graphs on %s\n", len(predictions), a.backend)
	if unfinished > 0 {
		notice(r.cmd, fmt.Sprintf("the series did not converge for %d graphs; see the columns outcome and safe_lambda", unfinished))
	}
	if unusual > 0 {
		notice(r.cmd, fmt.Sprintf("%d graphs are unlike those of the training; see the column notices", unusual))
	}
	return a, nil
}

var stateColumns = []string{"outcome", "safe_lambda", "notices"}

func (e entry) state() []string {
	lambda := ""
	if e.SafeLambda > 0 {
		lambda = strconv.FormatFloat(e.SafeLambda, 'g', 3, 64)
	}
	return []string{e.outcome, lambda, strings.Join(e.Notices, "; ")}
}

// numbers writes so many values, or as many empty cells.
func (e entry) numbers(values []float64, count int) []string {
	if !e.answered {
		return make([]string, count)
	}
	return appendNumbers(nil, values, 32)
}

// answer returns the prediction for JSON and as text.
func (a *applied) answer(e entry) (any, string) {
	switch {
	case !e.answered:
		return nil, ""
	case a.model.Task == data.Regression:
		return e.Value, strconv.FormatFloat(e.Value, 'g', 8, 64)
	case a.model.Task == data.Naming:
		return strings.Join(e.Words, " "), strings.Join(e.Words, " ")
	}
	return a.model.ClassNames[e.Class], a.model.ClassNames[e.Class]
}

func predictCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "predict FILE SOURCE", Short: "Print a saved model's predictions as CSV", Args: arguments(2, 2),
		Long: "Print a saved model's predictions as CSV. SOURCE is read as the training graphs were. A graph whose series diverges,\n" +
			"or a molecule that does not parse, keeps its row with no prediction.",
	}
	read, output := tableFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.apply(args[0], args[1])
		if err != nil {
			return err
		}
		table, lists := plots.Table{Header: []string{"graph", "prediction"}}, map[string][]any{}
		for _, name := range a.model.ClassNames {
			table.Header = append(table.Header, "probability_"+name)
		}
		table.Header = append(table.Header, stateColumns...)
		for _, e := range a.entries {
			value, text := a.answer(e)
			table.Rows = append(table.Rows, slices.Concat([]string{e.name, text}, e.numbers(e.Probabilities, len(a.model.ClassNames)), e.state()))
			if !e.answered {
				e.Probabilities = nil
			}
			for key, cell := range map[string]any{
				"graphs": e.name, "predictions": value, "probabilities": e.Probabilities, "outcomes": e.outcome, "safe_lambdas": e.SafeLambda, "notices": e.Notices,
			} {
				lists[key] = append(lists[key], cell)
			}
		}
		object := map[string]any{"backend": a.backend, "classes": a.model.ClassNames}
		for key, list := range lists {
			object[key] = list
		}
		return output(object, string(table.CSV()))
	}
	return cmd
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
