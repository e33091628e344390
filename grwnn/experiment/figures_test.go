package experiment

import (
	"strings"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestFigure2HoldsItsValuesAndShrinksLambdaAboveTenVertices(t *testing.T) {
	subject, plan := shipped(t, "ENZYMES")
	plan.Counts, plan.Sizes, plan.Folds = []int{7}, []int{5, 10, 19, 100}, 1
	var got []float64
	for _, j := range Must(Jobs(plan, func(p Plan) error { _, err := Figure2(t.Context(), subject, p); return err }))(t) {
		got = append(got, float64(j.Settings.HiddenGraphs), float64(j.Settings.HiddenVertices), 1/j.Settings.Lambda)
		if j.Settings.ChooseBy != "accuracy" {
			t.Errorf("the epoch is chosen by %s, want accuracy", j.Settings.ChooseBy)
		}
	}
	Near(t, "hidden graphs, vertices and 1/λ", got, []float64{7, 10, 20, 64, 5, 20, 64, 10, 20, 64, 19, 40, 64, 100, 220}, 1e-12)
}

func TestFigure2GivesAnRWNNNoLambda(t *testing.T) {
	plan := Plan{Folds: 1, Counts: []int{4}, Sizes: []int{3}, Settings: tiny}
	plan.Settings.Model = "rwnn2"
	figure := Must(Figure2(t.Context(), mutag(t), plan))(t)
	if got := figure.Summary.Rows[0][2]; got != "–" {
		t.Errorf("the summary has the λ %q, want a dash", got)
	}
	if got := figure.Numbers.Rows[0][5]; got != "" {
		t.Errorf("the numbers have the λ %q, want an empty cell", got)
	}
}

func TestAShortRunIsNotDrawnAgainstThePublishedCurves(t *testing.T) {
	enzymes, _ := shipped(t, "ENZYMES")
	for epochs, want := range map[int]bool{300: true, 40: false} {
		settings := Must(grwnn.Settings{Epochs: epochs, Lambda: 0.05}.Resolve(nil))(t)
		records := []Record{{Run: Run{Settings: settings}, Report: grwnn.Report{Epochs: make(grwnn.History, epochs)}}}
		points := []sweepPoint{{5, outcome{study: study{folds: 1}, records: records}}}
		first := drawFigure1b(enzymes, Plan{}, records)
		second := drawFigure2(enzymes, Plan{}, []sweepPanel{{name: "count", points: points}, {name: "size", points: points}}, records)
		for _, picture := range [][]byte{Must(first.Figure.Encode("svg"))(t), Must(second.Figure.Encode("svg"))(t)} {
			if svg := string(picture); strings.Contains(svg, "published") != want || !strings.Contains(svg, "ENZYMES") || !strings.Contains(svg, counted(epochs, "epoch")) {
				t.Errorf("with %d epochs:\n%s", epochs, svg)
			}
		}
		if (first.Summary.Rows[0][2] != "–") != want || (second.Summary.Rows[0][6] != "–") != want {
			t.Errorf("with %d epochs:\n%s\n%s", epochs, first, second)
		}
	}
}

func TestOtherGraphsUnderACatalogueNameHaveNoPublishedFigure(t *testing.T) {
	own := mutag(t)
	d := *own.Dataset
	d.Name = "mine"
	if got := Must(NewSubject(&d, own.Folds))(t).catalogued(); got != "MUTAG" {
		t.Errorf("MUTAG's graphs under another name are %q", got)
	}
	d.Name, d.Graphs, d.Classes = "MUTAG", d.Graphs[1:], d.Classes[1:]
	if got := Must(NewSubject(&d, own.Folds))(t).catalogued(); got != "" {
		t.Errorf("other graphs are %q", got)
	}
}
