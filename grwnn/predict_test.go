package grwnn_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// pathBesideClique has MUTAG's label for carbon everywhere.
func pathBesideClique(t testing.TB, path, clique int) *data.Graph {
	var edges []data.Edge
	for v := 1; v < path; v++ {
		edges = append(edges, data.Edge{From: v - 1, To: v})
	}
	for u := range clique {
		for v := range u {
			edges = append(edges, data.Edge{From: path + u, To: path + v})
		}
	}
	g := Must(data.NewGraph(path+clique, edges))(t)
	g.Labels = [][]int{make([]int, g.Order())}
	return g
}

func TestADivergingGraphIsFlaggedAloneWithALambdaThatWorks(t *testing.T) {
	m := fit(t, fold, grwnn.Settings{Epochs: 2})
	alone := Must(m.Predict(t.Context(), mutag.Graphs[0]))(t)[0]
	for _, g := range []*data.Graph{pathBesideClique(t, 0, 300), pathBesideClique(t, 100_000, 14)} {
		all := Must(m.Predict(t.Context(), g, mutag.Graphs[0], pathBesideClique(t, g.Order(), 0)))(t)
		if all[0].Outcome != fixedpoint.Diverged || all[1].Outcome != fixedpoint.Converged || all[2].Outcome != fixedpoint.Converged || all[1].SafeLambda != 0 {
			t.Fatalf("%d vertices: %+v", g.Order(), all)
		}
		Near(t, "the neighbour", slices.Concat(all[1].Answers[0].Probabilities, all[1].Embedding), slices.Concat(alone.Answers[0].Probabilities, alone.Embedding), 1e-3)
		safe := *m
		if safe.Settings.Lambda = all[0].SafeLambda; Must(safe.Predict(t.Context(), g))(t)[0].Outcome != fixedpoint.Converged || safe.Settings.Lambda <= 0 {
			t.Error("no convergence at", safe.Settings.Lambda)
		}
	}
}

func TestARegressionLearnsInTheTargetsUnit(t *testing.T) {
	XLA(t)
	d := &data.Dataset{Name: "sizes", Graphs: mutag.Graphs}
	for _, g := range d.Graphs {
		d.Values = append(d.Values, 5000+100*float64(slices.Max(g.Labels[0])))
	}
	m := Must(grwnn.Fit(t.Context(), d, fold, grwnn.Settings{HiddenGraphs: 8, Epochs: 150, LearningRate: 0.02, ChooseBy: "mae"}, nil))(t)
	all, miss := Must(m.Predict(t.Context(), d.Graphs...))(t), 0.0
	for _, i := range fold.Test {
		miss += max(all[i].Value-d.Values[i], d.Values[i]-all[i].Value) / float64(len(fold.Test))
	}
	if Near(t, "MAE", []float64{m.Report.Test.Others["mae"]}, []float64{miss}, 1e-2); !(miss < m.Report.Constant.Others["mae"]/2) {
		t.Errorf("%+v against %+v", m.Report.Test, m.Report.Constant)
	}
	e := Must(m.Explain(t.Context(), d.Graphs[0]))(t)[0]
	for _, part := range e.Vertices {
		e.Base += part
	}
	Near(t, "the explanation", []float64{e.Margin, e.Base}, []float64{all[0].Value, all[0].Value}, 1e-3)
}

func TestClassWeightsMoveThePredictions(t *testing.T) {
	for want, weights := range []string{"-1=100", "1=100"} {
		m := fit(t, fold, grwnn.Settings{Epochs: 10, LearningRate: 0.02, ClassWeights: weights})
		if c := m.Report.Confusion; c[0][want]+c[1][want] != len(fold.Test) {
			t.Error(weights, c)
		}
	}
}

func TestFLAGLearnsAndChangesTheTraining(t *testing.T) {
	s := grwnn.Settings{Model: "gcn", Layers: 2, Width: 8, Dropout: -1, Batch: 200, Epochs: 60, LearningRate: 0.02}
	plain := losses(fit(t, fold, s))
	s.FLAG = true
	if augmented := losses(fit(t, fold, s)); slices.Equal(plain, augmented) || !(augmented[59] < 0.8*augmented[0]) {
		t.Error(plain, augmented)
	}
}

func TestAModelThatIsTooLargeIsRefused(t *testing.T) {
	_, err := grwnn.Fit(t.Context(), mutag, fold, grwnn.Settings{HiddenGraphs: 4096, HiddenVertices: 1024}, nil)
	if err == nil || !strings.Contains(err.Error(), "the limit is") {
		t.Error(err)
	}
}
