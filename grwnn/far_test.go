package grwnn_test

import (
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	families "github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// If these numbers change on purpose, raise the revision of far and make its shipped records again.
func TestTheNumbersOfFar(t *testing.T) {
	golden := map[int][]float64{1: {0.64991, 0.44783, 0.36877}}
	Near(t, "losses", losses(fitPreset(t, "far", grwnn.Settings{Epochs: 3})), golden[families.Of("grwnn", "far").Revision], 3e-3)
}

func TestFarRefusesWhatItHasNot(t *testing.T) {
	for want, s := range map[string]grwnn.Settings{
		"below 1 under the preset far": {Lambda: 1}, "no setting solver": {Solver: fixedpoint.Anderson}, "no part spread": {Parts: "sum,spread"},
	} {
		s.Preset = "far"
		if _, err := s.Resolve(mutag); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestFarSeesMarksSixteenStepsApart(t *testing.T) {
	XLA(t)
	d := Must(catalog.Reach("tree", 16))(t)
	m := Must(grwnn.Fit(t.Context(), d, d.Folds.All[0], grwnn.Settings{Preset: "far", Epochs: 10}, nil))(t)
	if m.Report.Test.Accuracy < 0.95 || m.Report.Trouble() != "" {
		t.Error(m.Report.Test.Accuracy, m.Report.Trouble())
	}
}

func TestAFarEnsembleIsSavedAndExplains(t *testing.T) {
	m := fitPreset(t, "far", grwnn.Settings{Epochs: 20, Ensemble: 2})
	file := filepath.Join(t.TempDir(), "far.grwnn")
	Must(0, m.Save(file))(t)
	graphs := mutag.Graphs[:20]
	predictions, alone := Must(m.Predict(t.Context(), graphs...))(t), Must(Must(grwnn.Load(file))(t).Predict(t.Context(), graphs[7]))(t)[0]
	Near(t, "reloaded, and alone", alone.Answers[0].Probabilities, predictions[7].Answers[0].Probabilities, 5e-3)
	for i, e := range Must(m.Explain(t.Context(), graphs...))(t) {
		want := math.Log(predictions[i].Answers[0].Probabilities[e.Class] / predictions[i].Answers[0].Probabilities[1-e.Class])
		NearByLargest(t, "margin", []float64{e.Margin, e.Base + floats.Sum(e.Vertices), 1}, []float64{want, want, 1}, 5e-3)
	}
	if hidden := Must(m.HiddenGraphs(t.Context(), graphs[0]))(t); len(hidden) != 2*8 {
		t.Error(hidden)
	}
}

func TestFarConvergesOnGraphsUnlikeItsTraining(t *testing.T) {
	var road []data.Edge
	for v := range 3000 {
		road = append(road, data.Edge{From: v, To: v + 1})
	}
	graphs := []*data.Graph{
		Complete(200, 5), RandomGraph(rand.New(rand.NewPCG(1, 1)), 150, 0.9, true, true), Complete(1, 0), Must(data.NewDirectedGraph(3001, road))(t),
	}
	for _, g := range graphs {
		g.Labels = [][]int{make([]int, g.Order())}
	}
	m := fitPreset(t, "far", grwnn.Settings{Epochs: 10, LearningRate: 5}) // such a rate drives every weight to an extreme
	for i, p := range Must(m.Predict(t.Context(), graphs...))(t) {
		if p.Outcome != fixedpoint.Converged || !(math.Abs(floats.Sum(p.Answers[0].Probabilities)-1) < 1e-4) {
			t.Errorf("graph %d: %+v", i, p)
		}
	}
}

// A path of three vertices has the class 1 if its edges are of the second kind, or point the other way, but not both.
func TestFarReadsTheLabelsAndTheDirectionsOfEdges(t *testing.T) {
	XLA(t)
	d, f := &data.Dataset{ClassNames: []string{"0", "1"}}, data.Fold{}
	for i := range 16 {
		kind, back := i%2, i/2%2
		g := Must(data.NewDirectedGraph(3, []data.Edge{{From: back, To: 1 - back}, {From: 1 + back, To: 2 - back}}))(t)
		g.Labels, g.EdgeLabels = [][]int{{0, 1, 2}}, [][]int{{kind, kind}}
		d.Graphs, d.Classes, f.Train = append(d.Graphs, g), append(d.Classes, kind^back), append(f.Train, i)
	}
	m := Must(grwnn.Fit(t.Context(), d, f, grwnn.Settings{Preset: "far", HiddenGraphs: 4, Width: 8, Epochs: 60, Dropout: -1}, nil))(t)
	if loss := m.Report.Epochs.Last().Loss; loss > 0.1 {
		t.Errorf("the last loss is %v", loss)
	}
}
