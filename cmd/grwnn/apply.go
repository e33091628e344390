package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/predictions"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/plots"
)

// application is a saved model on its way through a file.
type application struct {
	*reader
	model   *grwnn.Model
	backend string

	graphs, unfinished, unusual int
	hasHeader                   bool // of the table on standard output
}

// applied is the model's view of one part of the file.
type applied struct {
	predictions.List
	graphs []*data.Graph
}

func (r *reader) load(file string) (*application, error) {
	model, err := grwnn.Load(file)
	if err != nil {
		return nil, err
	}
	r.readLike(model.Encoding)
	return &application{reader: r, model: model, backend: backend.Host}, nil
}

// apply visits each part of the file as soon as it is predicted, and then says how all went.
func (a *application) apply(source string, visit func(part applied) error) error {
	list, show := predictions.List{Model: a.model}, progress(a.cmd)
	for part, err := range a.parts(source) {
		if err != nil {
			return err
		}
		if list, err = list.Next(a.cmd.Context(), part.Dataset); err != nil {
			return err
		}
		a.count(list)
		if err := visit(applied{list, part.Graphs}); err != nil {
			return err
		}
		if isOneOfSeveral := len(list.Rows) < part.Total; isOneOfSeveral {
			done := float64(part.Done) / float64(part.Total)
			show(fmt.Sprintf("%s %s of %s", bar(done), humanize.Comma(int64(part.Done)), humanize.Comma(int64(part.Total))), done)
		}
	}
	return a.summarise()
}

func bar(done float64) string {
	const width = 30
	filled := int(done * width)
	return "[" + strings.Repeat("#", filled) + strings.Repeat(" ", width-filled) + "]"
}

func (a *application) count(list predictions.List) {
	for _, row := range list.Rows {
		if row.Graph < 0 {
			continue
		}
		a.graphs++
		if len(row.Notices) > 0 {
			a.unusual++
		}
		if row.Outcome != fixedpoint.Converged {
			a.unfinished++
		}
	}
}

func (a *application) summarise() error {
	if a.model.Report.Backend != backend.Host {
		b, err := backend.Open(a.cmd.Context())
		if err != nil {
			return err
		}
		a.backend = b.Label
	}
	tellUnusedFeatures(a.cmd, a.model.Settings, a.model.Encoding)
	a.cmd.PrintErrf("%s on %s, by %s\n", english.Plural(a.graphs, "graph", ""), a.backend, a.model.Settings.Summary())
	if a.unfinished > 0 {
		notice(a.cmd, fmt.Sprintf("the series did not converge for %d graphs; see the columns outcome and safe_lambda", a.unfinished))
	}
	if a.unusual > 0 {
		notice(a.cmd, english.Plural(a.unusual, "graph is", "graphs are")+" unlike those of the training; see the column notices")
	}
	return nil
}

// print writes a part's table as CSV, with the header only the first time.
func (a *application) print(table plots.Table) error {
	text := table.CSV()
	if a.hasHeader {
		text = bytes.TrimPrefix(text, plots.Table{Header: table.Header}.CSV())
	}
	a.hasHeader = true
	_, err := a.cmd.OutOrStdout().Write(text)
	return err
}
