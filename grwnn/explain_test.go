package grwnn_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/notebooks/course"
)

func TestContributionsAddUpAndTheTopAtomMatters(t *testing.T) {
	m, graphs := fit(t, fold, grwnn.Settings{Epochs: 60, LearningRate: 0.01, Lambda: 0.1}), mutag.Graphs
	explanations, predictions := Must(m.Explain(t.Context(), graphs...))(t), Must(m.Predict(t.Context(), graphs...))(t)
	logOdds := func(p grwnn.Prediction, class int) float64 {
		return math.Log(p.Answers[0].Probabilities[class] / p.Answers[0].Probabilities[1-class])
	}
	var damaged []*data.Graph
	for i, e := range explanations {
		want := logOdds(predictions[i], predictions[i].Class)
		if math.Abs(e.Base+floats.Sum(e.Vertices)-want) > 2e-3 || math.Abs(e.Margin-want) > 2e-3 || len(e.Vertices) != graphs[i].Order() {
			t.Fatalf("graph %d: %+v does not add up to %v", i, e, want)
		}
		damaged = append(damaged, course.WithoutTop(graphs[i], e.Vertices, 1), course.WithoutRandom(graphs[i], 1, i))
	}
	var falls [2]float64 // without the top atom, and without a random one
	for at, p := range Must(m.Predict(t.Context(), damaged...))(t) {
		falls[at%2] += (explanations[at/2].Margin - logOdds(p, explanations[at/2].Class)) / float64(len(graphs))
	}
	if t.Log("mean falls of the log-odds:", falls); falls[0] <= falls[1] {
		t.Error("deleting the top atom hurts no more than deleting a random one")
	}
}

func TestHiddenGraphsGiveTheEmbedding(t *testing.T) {
	m, g := fit(t, data.Fold{Train: fold.Train[:64]}, grwnn.Settings{Epochs: 1, MinHiddenVertices: 2}), mutag.Graphs[0]
	var values []float64
	for _, h := range Must(m.HiddenGraphs(t.Context(), g))(t) {
		values = append(values, Must(kernel.Exact(g, h.Graph, kernel.Options{Lambda: m.Settings.Lambda, Similarity: h.Similarity}))(t).Value)
	}
	Near(t, "kernel values", Must(m.Predict(t.Context(), g))(t)[0].Embedding, values, 2e-4)
}
