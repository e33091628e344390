package grwnn_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	families "github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// If these losses change on purpose, raise the model's revision and make its shipped records again.
var goldenBaselines = map[string][]float64{
	"gin 1":       {2.30344, 1.06045, 0.70117},
	"graphsage 2": {0.65900, 0.65840, 0.65781},
	"dgcnn 1":     {0.69782, 0.69716, 0.69651},
	"diffpool 1":  {0.70231, 0.66681, 0.64410},
	"ecc 2":       {0.82659, 0.77536, 0.74269},
	"gcn 1":       {0.66261, 0.66122, 0.65985},
	"gine 1":      {0.73278, 0.72420, 0.71584},
	"pna 1":       {0.67279, 0.66499, 0.65876},
	"gsn 1":       {0.69444, 0.68895, 0.68391},
	"himp 1":      {0.80323, 0.80265, 0.80207},
	"dgn 1":       {0.63594, 0.63308, 0.63213},
	"sp 1":        {0.14474, 0.08553, 0.01316},
	"gr 1":        {0.25000, 0.21711, 0.21711},
	"wl 1":        {0.14474, 0.09211, 0.09211},
	"rw 1":        {0.17763, 0.15132, 0.15132},
}

func TestEveryBaselineTrainsSavesAndPredicts(t *testing.T) {
	for _, model := range strings.Fields("gin graphsage dgcnn diffpool ecc gcn gine pna gsn himp dgn sp gr wl rw") {
		t.Run(model, func(t *testing.T) {
			settings := grwnn.Settings{Model: model}
			if len(model) > 2 {
				settings = grwnn.Settings{Model: model, Layers: 1, Width: 8, Batch: 200, Epochs: 3, Dropout: -1}
			}
			m := fit(t, fold, settings)
			got := losses(m)
			if len(got) > 3 {
				got = got[3:6] // the first kernel at C = 10, 100 and 1000
			}
			Near(t, "losses", got, goldenBaselines[fmt.Sprint(model, " ", families.Of(model, "paper").Revision)], 1e-3)

			file := filepath.Join(t.TempDir(), "model.json")
			Must(0, m.Save(file))(t)
			before, after := Must(m.Predict(t.Context(), mutag.Graphs...))(t), Must(Must(grwnn.Load(file))(t).Predict(t.Context(), mutag.Graphs...))(t)
			correct := 0.0
			for _, i := range fold.Test {
				Near(t, "reloaded", after[i].Embedding, before[i].Embedding, 1e-6)
				if after[i].Class == mutag.Classes[i] {
					correct++
				}
			}
			Near(t, "test accuracy", []float64{correct / float64(len(fold.Test))}, []float64{m.Report.Test.Accuracy}, 1e-9)
			if _, err := m.Explain(t.Context(), mutag.Graphs[0]); err == nil {
				t.Error("a baseline has explanations")
			}
		})
	}
}

func TestAModelRefusesSettingsThatItDoesNotHave(t *testing.T) {
	for want, s := range map[string]grwnn.Settings{
		"gin has no setting lambda": {Model: "gin", Lambda: 0.1}, "wl has no setting epochs": {Model: "wl", Epochs: 5},
		"grwnn has no setting layers": {Layers: 2}, "must be sum or mean": {Model: "gin", Aggregation: "max"},
		"the quantile is 2": {Model: "dgcnn", Quantile: 2}, "C is -1": {Model: "sp", C: -1}, "is test, but must be loss, accuracy,": {ChooseBy: "test"},
		"the model is rwnn,": {Model: "rwnn"}, "layers is -1": {Model: "ecc", Layers: -1},
	} {
		if _, err := s.Resolve(nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

func TestChoosingByAccuracyAndStoppingEarly(t *testing.T) {
	r := fit(t, fold, grwnn.Settings{Epochs: 100, LearningRate: 0.01, ChooseBy: "accuracy", StopAfter: 7}).Report
	for i, e := range r.Epochs {
		if best := r.Chosen().Validation.Accuracy; e.Validation.Accuracy > best || e.Validation.Accuracy == best && i+1 < r.Best {
			t.Errorf("epoch %d scores %v, and the chosen epoch %d scores %v", i+1, e.Validation.Accuracy, r.Best, best)
		}
	}
	if len(r.Epochs) != r.Best+7 {
		t.Errorf("%d epochs, of which %d is the best", len(r.Epochs), r.Best)
	}
}

func TestGINHalvesItsRate(t *testing.T) {
	e := fit(t, fold, grwnn.Settings{Model: "gin", Layers: 1, Width: 8, Batch: 200, Epochs: 51}).Report.Epochs
	Near(t, "rates", []float64{e[49].LearningRate, e[50].LearningRate}, []float64{0.01, 0.005}, 0)
}

func TestECCDividesItsRateThreeTimes(t *testing.T) {
	epochs := fit(t, fold, grwnn.Settings{Model: "ecc", Layers: 1, Width: 8, Batch: 200, Epochs: 60}).Report.Epochs
	for epoch, want := range map[int]float64{25: 0.1, 26: 0.01, 35: 0.01, 36: 0.001, 45: 0.001, 46: 0.0001, 60: 0.0001} {
		Near(t, fmt.Sprint("the rate of epoch ", epoch), []float64{epochs[epoch-1].LearningRate / want}, []float64{1}, 1e-12)
	}
}

func TestAnRWNNTrainsAsItsAuthorsProgramDoes(t *testing.T) {
	m := fit(t, fold, grwnn.Settings{Model: "rwnn1", Batch: 200})
	epochs := m.Report.Epochs
	if len(epochs) != 200 || m.Settings.ChooseBy != "accuracy" {
		t.Fatalf("%d epochs with %+v", len(epochs), m.Settings)
	}
	Near(t, "rates", []float64{epochs[49].LearningRate, epochs[50].LearningRate, epochs[199].LearningRate}, []float64{0.01, 0.005, 0.00125}, 0)
}

func TestTheWalkKernelFlagsAGraphOnWhichItDiverges(t *testing.T) {
	m, dense := fit(t, fold, grwnn.Settings{Model: "rw", Lambda: 0.1}), Complete(8, 0)
	dense.Labels = [][]int{make([]int, 8)}
	p := Must(m.Predict(t.Context(), []*data.Graph{mutag.Graphs[0], dense}...))(t)
	if p[0].Outcome != fixedpoint.Converged || p[1].Outcome != fixedpoint.Diverged {
		t.Errorf("%+v", p)
	}
}
