package grwnn_test

import (
	"context"
	"math"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/history"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func logOdds(p []float64) float64 { return math.Log(p[1] / p[0]) }

func reloaded(t *testing.T, m *grwnn.Model) *grwnn.Model {
	name := filepath.Join(t.TempDir(), "m.grwnn")
	Must(0, m.Save(name))(t)
	return Must(grwnn.Load(name))(t)
}

func TestAnEnsembleIsTheMeanOfItsSeeds(t *testing.T) {
	settings := grwnn.Settings{Epochs: 8, LearningRate: 0.02, ClassWeights: "balanced"}
	graphs := mutag.Graphs
	first := Must(grwnn.Uncalibrated(fit(t, fold, settings)).Predict(t.Context(), graphs...))(t)[0]
	settings.Seed = 1 << 32
	second := Must(grwnn.Uncalibrated(fit(t, fold, settings)).Predict(t.Context(), graphs...))(t)[0]
	settings.Seed, settings.Ensemble = 0, 2
	m := reloaded(t, fit(t, fold, settings))

	raw := Must(grwnn.Uncalibrated(m).Predict(t.Context(), graphs...))(t)[0]
	Near(t, "the log-odds and the spread", []float64{logOdds(raw.Answers[0].Probabilities), raw.Answers[0].Spread},
		[]float64{(logOdds(first.Answers[0].Probabilities) + logOdds(second.Answers[0].Probabilities)) / 2, math.Abs(first.Answers[0].Probabilities[0]-second.Answers[0].Probabilities[0]) / math.Sqrt2}, 1e-5)
	Near(t, "the embedding", raw.Embedding, slices.Concat(first.Embedding, second.Embedding), 1e-6)
	if hidden := Must(m.HiddenGraphs(t.Context(), graphs[0]))(t); len(hidden) != 16 || len(m.Report.Members) != 2 || raw.Answers[0].Spread == 0 {
		t.Error(len(hidden), len(m.Report.Members), raw.Answers)
	}

	all, loss := Must(m.Predict(t.Context(), graphs...))(t), 0.0
	for _, i := range fold.Test {
		loss -= math.Log(all[i].Answers[0].Probabilities[mutag.Classes[i]]) / float64(len(fold.Test))
	}
	e := Must(m.Explain(t.Context(), graphs[0]))(t)[0]
	margin := math.Log(all[0].Answers[0].Probabilities[e.Class] / all[0].Answers[0].Probabilities[1-e.Class])
	Near(t, "the reported log loss, the margin and its parts", []float64{m.Report.Test.Others["log_loss"], e.Margin, e.Base + floats.Sum(e.Vertices)}, []float64{loss, margin, margin}, 2e-3)
}

func TestCalibrationSeesOnlyTheValidationGraphs(t *testing.T) {
	XLA(t)
	settings, flipped := grwnn.Settings{HiddenGraphs: 8, Epochs: 8, LearningRate: 0.02}, *mutag
	flipped.Classes = slices.Clone(mutag.Classes)
	for _, i := range fold.Test {
		flipped.Classes[i] = 1 - flipped.Classes[i]
	}
	a, b := fit(t, fold, settings), Must(grwnn.Fit(t.Context(), &flipped, fold, settings, nil))(t)
	predict := func(m *grwnn.Model) []grwnn.Prediction { return Must(m.Predict(t.Context(), mutag.Graphs...))(t) }
	if !a.Report.Calibrated || !reflect.DeepEqual(predict(a), predict(b)) || reflect.DeepEqual(predict(a), predict(grwnn.Uncalibrated(a))) {
		t.Error("the probabilities are not calibrated, or depend on the test graphs' classes")
	}
	m := fit(t, data.Fold{Train: fold.Train, Test: fold.Test}, settings)
	if _, defined := m.Report.Test.Score("log_loss"); defined || m.Report.Calibrated || !strings.Contains(strings.Join(m.Notices(), " "), "not calibrated") {
		t.Errorf("with no validation graphs: %+v, %q", m.Report.Test, m.Notices())
	}
}

func TestAStoppedEnsembleKeepsItsFinishedMembers(t *testing.T) {
	XLA(t)
	EmptyCache(t)
	settings := grwnn.Settings{HiddenGraphs: 8, Epochs: 3, Ensemble: 2}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if _, err := grwnn.Fit(ctx, mutag, fold, settings, func(m *grwnn.Model) {
		if m.Settings.Seed > 0 {
			stop()
		}
	}); err == nil {
		t.Fatal("it was not stopped")
	}
	resumed, whole := fit(t, fold, settings).Report, fit(t, fold, settings).Report
	if resumed.Members[0].Resumed != 3 || whole.Members[0].Resumed != 0 || resumed.Test.Loss != whole.Test.Loss {
		t.Errorf("%+v, want %+v", resumed, whole)
	}
}

func TestSeveralValuesWithBlanksAreLearntInTheirOwnUnits(t *testing.T) {
	XLA(t)
	d := &data.Dataset{Name: "sizes", Graphs: mutag.Graphs, Targets: []data.Target{{Name: "atoms"}, {Name: "bonds"}}}
	for i, g := range d.Graphs {
		d.Targets[0].Values = append(d.Targets[0].Values, float64(g.Order()))
		d.Targets[1].Values = append(d.Targets[1].Values, []float64{1e4 - 100*float64(g.Size()), math.NaN()}[i%2])
	}
	m := reloaded(t, Must(grwnn.Fit(t.Context(), d, fold, grwnn.Settings{HiddenGraphs: 8, Epochs: 30}, nil))(t))
	for i, r := range m.Report.Targets {
		if r.Test.Others["rmse"] > r.Constant.Others["rmse"]/2 || (r.Graphs == len(fold.Test)) != (i == 0) {
			t.Errorf("%s: %+v", m.Targets[i].Name, r)
		}
	}
	answers := Must(m.Predict(t.Context(), d.Graphs...))(t)[1].Answers
	e := Must(m.ExplainTarget(t.Context(), 1, d.Graphs[1]))(t)[0]
	Near(t, "the explained value", []float64{e.Margin, e.Base + floats.Sum(e.Vertices)}, []float64{answers[1].Value, answers[1].Value}, 1e-3)
	if blank := 1e4 - 100*float64(d.Graphs[1].Size()); math.Abs(answers[1].Value-blank) > 300 || answers[0].Interval == nil {
		t.Errorf("%v, where the blank is %v", answers, blank)
	}
	if _, err := grwnn.Fit(t.Context(), d, fold, grwnn.Settings{Model: "wl"}, nil); err == nil {
		t.Error("an SVM took several targets")
	}
}

func TestTroubleNamesItsCauseInPlainNumbers(t *testing.T) {
	for want, e := range map[string]grwnn.Epoch{
		"100% diverged and 0% stopped": {Forward: history.Pass{Diverged: 1}}, "under 0.0001% diverged and 1.2% stopped": {Forward: history.Pass{Diverged: 1e-8, Capped: 0.012}},
		"Scale the features": {Skipped: 2},
	} {
		if got := (grwnn.Report{Epochs: grwnn.History{e}}).Trouble(); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestAGraphUnlikeTheTrainingsGetsAWideInterval(t *testing.T) {
	XLA(t)
	d := &data.Dataset{Name: "sizes", Graphs: mutag.Graphs}
	const largestTrained = 22
	var usual, large []int
	for i, g := range d.Graphs {
		d.Values = append(d.Values, float64(g.Order()))
		if g.Order() <= largestTrained {
			usual = append(usual, i)
		} else {
			large = append(large, i)
		}
	}
	bySize := data.Fold{Train: usual[30:], Validation: usual[:30], Test: large}
	m := reloaded(t, Must(grwnn.Fit(t.Context(), d, bySize, grwnn.Settings{HiddenGraphs: 8, Epochs: 30}, nil))(t))
	all := Must(m.Predict(t.Context(), d.Graphs...))(t)
	width := func(i int) float64 { return all[i].Answers[0].Interval[1] - all[i].Answers[0].Interval[0] }
	held := 0.0
	for _, i := range large {
		if width(i) < 2*width(bySize.Train[0]) {
			t.Fatalf("graph %d has an interval of %.2f, and a training graph one of %.2f: want at least twice that", i, width(i), width(bySize.Train[0]))
		}
		if interval := all[i].Answers[0].Interval; interval[0] <= d.Values[i] && d.Values[i] <= interval[1] {
			held++
		}
	}
	Near(t, "the reported coverage, against the predictions'", []float64{m.Report.Test.Others["coverage"]}, []float64{held / float64(len(large))}, 1e-5)
}
