package grwnn_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	families "github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// fitPreset trains on one batch, so that the tests compile few programs.
func fitPreset(t *testing.T, preset string, s grwnn.Settings) *grwnn.Model {
	s.Preset, s.Batch, s.Dropout = preset, 200, -1
	return fit(t, fold, s)
}

// If these numbers change on purpose, raise the revision of stacked and make its shipped records again.
func TestTheNumbersOfStacked(t *testing.T) {
	golden := map[int][]float64{1: {0.67821, 0.47971, 0.39025}}
	Near(t, "losses", losses(fitPreset(t, "stacked", grwnn.Settings{Epochs: 3})), golden[families.Of("grwnn", "stacked").Revision], 1e-3)
}

func TestStackedRefusesWhatWouldNotConvergeOrPool(t *testing.T) {
	for want, s := range map[string]grwnn.Settings{
		"below 1 under the preset stacked": {Lambda: 1}, "at least 2 under the preset stacked": {Batch: 1}, "must have a pooling": {Parts: "returns"},
		"a part is retruns, but must be returns,": {Parts: "sum,retruns"}, "no setting without": {Without: "degrees"}, "no setting edges": {Edges: "relu"},
	} {
		s.Preset = "stacked"
		if _, err := s.Resolve(mutag); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", s, err)
		}
	}
	if got := Must(grwnn.Settings{Preset: "stacked", Parts: "sum, returns,batchnorm,sum"}.Resolve(mutag))(t); got != Must(grwnn.Settings{Preset: "stacked"}.Resolve(mutag))(t) {
		t.Errorf("the default parts in another order give %+v", got)
	}
}

func TestAStackedEnsembleLearnsIsSavedAndExplains(t *testing.T) {
	m := fitPreset(t, "stacked", grwnn.Settings{Epochs: 40, Ensemble: 2})
	if last := m.Report.Epochs.Last(); last.Accuracy < 0.85 || last.Backward.Iterations < 2 {
		t.Errorf("%+v", last)
	}
	file := filepath.Join(t.TempDir(), "stacked.grwnn")
	Must(0, m.Save(file))(t)
	graphs := mutag.Graphs[:20]
	predictions, alone := Must(m.Predict(t.Context(), graphs...))(t), Must(Must(grwnn.Load(file))(t).Predict(t.Context(), graphs[7]))(t)[0]
	Near(t, "reloaded, and alone", alone.Answers[0].Probabilities, predictions[7].Answers[0].Probabilities, 5e-3)
	for i, e := range Must(m.Explain(t.Context(), graphs...))(t) {
		want := math.Log(predictions[i].Answers[0].Probabilities[e.Class] / predictions[i].Answers[0].Probabilities[1-e.Class])
		NearByLargest(t, "margin", []float64{e.Margin, e.Base + floats.Sum(e.Vertices), 1}, []float64{want, want, 1}, 5e-3)
	}
	if hidden := Must(m.HiddenGraphs(t.Context(), graphs[0]))(t); len(hidden) != 2*8 || hidden[0].Similarity.RawMatrix().Rows != graphs[0].Order() {
		t.Error(hidden)
	}
}

func TestStackedConvergesOnGraphsFarDenserThanItsTraining(t *testing.T) {
	dense := []*data.Graph{Complete(200, 5), RandomGraph(rand.New(rand.NewPCG(1, 1)), 150, 0.9, true, true), Complete(1, 0)}
	for _, g := range dense {
		g.Labels = [][]int{make([]int, g.Order())}
	}
	m := fitPreset(t, "stacked", grwnn.Settings{Epochs: 10, LearningRate: 5}) // such a rate drives every weight to an extreme
	for i, p := range Must(m.Predict(t.Context(), dense...))(t) {
		if p.Outcome != fixedpoint.Converged || !(math.Abs(floats.Sum(p.Answers[0].Probabilities)-1) < 1e-4) {
			t.Errorf("graph %d: %+v", i, p)
		}
	}
}

func TestAveragingChangesTheWeightsThatAreKeptAndNoStep(t *testing.T) {
	const parts = "batchnorm,returns,sum"
	plain, averaged := fitPreset(t, "stacked", grwnn.Settings{Epochs: 6, Parts: parts}), fitPreset(t, "stacked", grwnn.Settings{Epochs: 6, Parts: parts + ",averaging"})
	Near(t, "training losses", losses(averaged), losses(plain), 1e-6)
	validation := func(m *grwnn.Model) []float64 {
		return m.Report.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.Validation.Loss })
	}
	Near(t, "up to the first epoch of the mean", validation(averaged)[:4], validation(plain)[:4], 1e-6)
	if math.Abs(validation(averaged)[5]-validation(plain)[5]) < 1e-3 {
		t.Error(validation(averaged), validation(plain))
	}
}

// The class is which kind of bond a path has. Nothing else tells the graphs apart.
func TestOnlyKindsOfEdgeLetStackedReadBonds(t *testing.T) {
	XLA(t)
	d, f := &data.Dataset{ClassNames: []string{"single", "double"}}, data.Fold{}
	for i := range 16 {
		g := Must(data.NewGraph(3, []data.Edge{{From: 0, To: 1}, {From: 1, To: 2}}))(t)
		g.EdgeLabels = [][]int{{i % 2, i % 2}}
		d.Graphs, d.Classes, f.Train = append(d.Graphs, g), append(d.Classes, i%2), append(f.Train, i)
	}
	var last []float64
	for _, parts := range []string{"batchnorm,sum", "batchnorm,sum,kinds"} {
		m := Must(grwnn.Fit(t.Context(), d, f, grwnn.Settings{Preset: "stacked", Parts: parts, HiddenGraphs: 4, Width: 8, Epochs: 20, Dropout: -1}, nil))(t)
		last = append(last, slices.Min(losses(m)))
	}
	if last[0] < 0.6 || last[1] > 0.1 {
		t.Errorf("the lowest loss is %v without kinds, and %v with them", last[0], last[1])
	}
}
