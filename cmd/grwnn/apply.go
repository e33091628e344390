package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// applied is a saved model's view of a file.
type applied struct {
	model   *grwnn.Model
	graphs  []*data.Graph
	entries []entry
	backend string
}

// entry is a graph's prediction, or stands for a row of the file that gave no graph.
type entry struct {
	name, outcome string
	// graph is the position among the graphs, or −1.
	graph int
	grwnn.Prediction
	// answered is false where the values would mislead.
	answered bool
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
	predictions, err := model.Predict(r.cmd.Context(), d.Graphs...)
	if err != nil {
		return nil, err
	}
	a := &applied{model: model, graphs: d.Graphs, backend: backend.Host}
	if model.Report.Backend != backend.Host {
		b, err := backend.Open(r.cmd.Context())
		if err != nil {
			return nil, err
		}
		a.backend = b.Label
	}
	unfinished, unusual := 0, 0
	for i, p := range predictions {
		a.entries = append(a.entries, entry{d.Graphs[i].Name, p.Outcome.String(), i, p, !p.NoAnswer})
		unusual += min(1, len(p.Notices))
		if p.Outcome != fixedpoint.Converged {
			unfinished++
		}
	}
	for _, s := range slices.Backward(d.Skipped) {
		unreadable := entry{name: s.Name, outcome: "unreadable", graph: -1, Prediction: grwnn.Prediction{Notices: []string{s.Cause}}}
		a.entries = slices.Insert(a.entries, s.Before, unreadable)
	}
	r.cmd.PrintErrf("%s on %s, by %s\n", english.Plural(len(predictions), "graph", ""), a.backend, model.Settings.Summary())
	if unfinished > 0 {
		notice(r.cmd, fmt.Sprintf("the series did not converge for %d graphs; see the columns outcome and safe_lambda", unfinished))
	}
	if unusual > 0 {
		notice(r.cmd, english.Plural(unusual, "graph is", "graphs are")+" unlike those of the training; see the column notices")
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
	if !e.answered || len(values) == 0 {
		return make([]string, count)
	}
	return appendNumbers(nil, values, 32)
}

// valueDigits is about what a network's float32 output holds.
const valueDigits = 8

// values is numbers for a regression's, which need the digits that their target's scale asks for.
func (e entry) values(target int, values ...float64) []string {
	return xslices.Map(values, func(value float64) string { return e.Answers[target].Format(value, valueDigits) })
}

// interval returns the two bounds, or empty cells.
func (e entry) interval(target int) []string {
	if bounds := e.answer(target).Interval; bounds != nil {
		return e.values(target, bounds...)
	}
	return make([]string, 2)
}

// answer returns the entry's for a target. It is empty if the entry is not answered.
func (e entry) answer(target int) grwnn.Answer {
	if !e.answered {
		return grwnn.Answer{}
	}
	return e.Answers[target]
}

// prediction returns the class, the value or the name, for JSON and as text.
func (a *applied) prediction(e entry, target int) (any, string) {
	switch answer := e.answer(target); {
	case !e.answered:
		return nil, ""
	case a.model.Task == data.Regression:
		return answer.Value, answer.Format(answer.Value, valueDigits)
	default:
		return answer.Label, answer.Label
	}
}
