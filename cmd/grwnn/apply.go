package main

import (
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/predictions"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// applied is a saved model's view of a file.
type applied struct {
	predictions.List
	graphs  []*data.Graph
	backend string
}

func (r *reader) apply(file, source string) (*applied, error) {
	model, err := grwnn.Load(file)
	if err != nil {
		return nil, err
	}
	r.readLike(model.Encoding)
	d, err := r.dataset(source)
	if err != nil {
		return nil, err
	}
	tellUnusedFeatures(r.cmd, model.Settings, model.Encoding)
	list, err := predictions.Make(r.cmd.Context(), model, d)
	if err != nil {
		return nil, err
	}
	a := &applied{List: list, graphs: d.Graphs, backend: backend.Host}
	if model.Report.Backend != backend.Host {
		b, err := backend.Open(r.cmd.Context())
		if err != nil {
			return nil, err
		}
		a.backend = b.Label
	}
	unfinished, unusual := 0, 0
	for _, row := range a.Rows {
		if row.Graph >= 0 && len(row.Notices) > 0 {
			unusual++
		}
		if row.Graph >= 0 && row.Outcome != fixedpoint.Converged {
			unfinished++
		}
	}
	r.cmd.PrintErrf("%s on %s, by %s\n", english.Plural(len(d.Graphs), "graph", ""), a.backend, model.Settings.Summary())
	if unfinished > 0 {
		notice(r.cmd, fmt.Sprintf("the series did not converge for %d graphs; see the columns outcome and safe_lambda", unfinished))
	}
	if unusual > 0 {
		notice(r.cmd, english.Plural(unusual, "graph is", "graphs are")+" unlike those of the training; see the column notices")
	}
	return a, nil
}
