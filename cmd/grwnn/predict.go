package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/plots"
)

// applied is a saved model's view of a dataset.
type applied struct {
	model       *grwnn.Model
	graphs      []*data.Graph
	predictions []grwnn.Prediction
	backend     string
}

func (r *reader) apply(file, source string) (*applied, error) {
	model, err := grwnn.Load(file)
	if err != nil {
		return nil, err
	}
	d, err := r.dataset(source)
	if err != nil {
		return nil, err
	}
	predictions, err := model.Predict(r.cmd.Context(), d.Graphs...)
	if err != nil {
		return nil, err
	}
	b, err := backend.Open(r.cmd.Context())
	if err != nil {
		return nil, err
	}
	unfinished := 0
	for _, p := range predictions {
		if p.Outcome != fixedpoint.Converged {
			unfinished++
		}
	}
	r.cmd.PrintErrf("%d graphs on %s\n", len(predictions), b.Label)
	if unfinished > 0 {
		notice(r.cmd, fmt.Sprintf("the series did not converge for %d graphs; see the column outcome", unfinished))
	}
	return &applied{model, d.Graphs, predictions, b.Label}, nil
}

func predictCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "predict FILE SOURCE", Short: "Print a saved model's predictions as CSV", Args: arguments(2, 2)}
	read, output := readerFlags(cmd), jsonFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.apply(args[0], args[1])
		if err != nil {
			return err
		}
		table := plots.Table{Header: []string{"graph", "prediction", "outcome"}}
		for _, name := range a.model.ClassNames {
			table.Header = append(table.Header, "probability_"+name)
		}
		var classes, outcomes []string
		for i, p := range a.predictions {
			classes, outcomes = append(classes, a.model.ClassNames[p.Class]), append(outcomes, p.Outcome.String())
			table.Rows = append(table.Rows, appendNumbers([]string{a.graphs[i].Name, classes[i], outcomes[i]}, p.Probabilities, 32))
		}
		return output(map[string]any{"predictions": classes, "outcomes": outcomes, "backend": a.backend}, string(table.CSV()))
	}
	return cmd
}

func embedCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "embed FILE SOURCE", Short: "Print a saved model's graph vectors as CSV", Args: arguments(2, 2)}
	read := readerFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		a, err := read.apply(args[0], args[1])
		if err != nil {
			return err
		}
		table := plots.Table{Header: []string{"graph"}}
		for i := range a.predictions[0].Embedding {
			table.Header = append(table.Header, fmt.Sprint("k", i))
		}
		table.Header = append(table.Header, "outcome")
		for i, p := range a.predictions {
			table.Rows = append(table.Rows, append(appendNumbers([]string{a.graphs[i].Name}, p.Embedding, 32), p.Outcome.String()))
		}
		_, err = cmd.OutOrStdout().Write(table.CSV())
		return err
	}
	return cmd
}
