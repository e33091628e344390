package grwnn_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	families "github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestWhichPresetIsTheDefault(t *testing.T) {
	own := &data.Dataset{Graphs: []*data.Graph{Complete(3, 0)}}
	for _, c := range []struct {
		d    *data.Dataset
		s    grwnn.Settings
		want string
	}{
		{own, grwnn.Settings{}, "auto"}, {own, grwnn.Settings{Model: "grwnn-fixed"}, "auto"}, {mutag, grwnn.Settings{Without: "degrees"}, "auto"},
		{mutag, grwnn.Settings{}, "paper"}, {&data.Dataset{Name: "ogbg-code2"}, grwnn.Settings{}, "paper"},
		{own, grwnn.Settings{Lambda: 0.1}, "paper"}, {own, grwnn.Settings{Probabilistic: true}, "paper"}, {own, grwnn.Settings{Model: "gin"}, "paper"},
	} {
		got := Must(c.s.Resolve(c.d))(t)
		if got.Preset != c.want || Must(got.Resolve(c.d))(t) != got {
			t.Errorf("%+v became %+v", c.s, got)
		}
	}
	if got := Must(grwnn.Settings{ClassWeights: "balanced"}.Resolve(own))(t); got.ChooseBy != "loss" {
		t.Error("with class weights the epoch is chosen by", got.ChooseBy)
	}
	for want, s := range map[string]grwnn.Settings{
		"below 1 under": {Preset: "auto", Lambda: 1}, "at least 2 under": {Preset: "auto", Batch: 1}, "paper for gin": {Preset: "auto", Model: "gin"},
		"is head, but must be normalising,": {Without: "head"}, "no setting without": {Preset: "paper", Without: "degrees"}, "must be paper, auto, stacked or far": {Preset: "best"},
	} {
		if _, err := s.Resolve(own); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", s, err)
		}
	}
}

// If these numbers change on purpose, raise the revision of auto and make its shipped records again.
func TestTheNumbersOfAuto(t *testing.T) {
	golden := map[int][]float64{1: {0.52096, 0.44921, 0.40642}}
	Near(t, "losses", losses(fit(t, fold, grwnn.Settings{Preset: "auto", Epochs: 3, Dropout: -1})), golden[families.Of("grwnn", "auto").Revision], 1e-3)
}

func TestAutoConvergesOnGraphsFarDenserThanItsTraining(t *testing.T) {
	var spokes []data.Edge
	for v := range 3000 {
		spokes = append(spokes, data.Edge{From: v + 1, Weight: 1e6})
	}
	dense := []*data.Graph{
		Complete(400, 5), Must(data.NewGraph(3001, spokes))(t), Must(data.NewDirectedGraph(3001, spokes))(t),
		RandomGraph(rand.New(rand.NewPCG(1, 1)), 150, 0.9, true, true), Complete(1, 0),
	}
	for _, g := range dense {
		g.Labels = [][]int{make([]int, g.Order())}
	}
	few := data.Fold{Train: fold.Train[:32]}
	if p := Must(fit(t, few, grwnn.Settings{Epochs: 2}).Predict(t.Context(), dense[0]))(t)[0]; p.Outcome != fixedpoint.Diverged {
		t.Error("the preset paper converges here too:", p.Outcome)
	}
	// Edges by ReLU have no bound, and such a rate drives every weight to an extreme.
	m := fit(t, few, grwnn.Settings{Preset: "auto", Epochs: 10, HiddenVertices: 40, Edges: "relu", LearningRate: 5})
	if trouble := m.Report.Trouble(); trouble != "" {
		t.Error(trouble)
	}
	for i, p := range Must(m.Predict(t.Context(), dense...))(t) {
		bound := float64(40*dense[i].Order()) / (1 - m.Settings.Lambda)
		if p.Outcome != fixedpoint.Converged || !(slices.Max(p.Embedding) <= 1.001*bound) || !p.NoAnswer && !(math.Abs(floats.Sum(p.Answers[0].Probabilities)-1) < 1e-4) {
			t.Errorf("graph %d, with the bound %v: %+v", i, bound, p)
		}
	}
}

func TestAutoLearnsIsSavedAndExplains(t *testing.T) {
	m := fit(t, fold, grwnn.Settings{Preset: "auto", Epochs: 20, Tolerance: 1e-5})
	rates := m.Report.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.LearningRate / m.Settings.LearningRate })
	if got := fmt.Sprint(rates[8:]); got != "[1 1 0.5 0.5 0.25 0.25 0.125 0.125 0.0625 0.0625 0.03125 0.03125]" || m.Report.Best <= 10 || m.Report.Epochs.Last().Accuracy < 0.8 {
		t.Errorf("the rates are %s, epoch %d was chosen, and the last is %+v", got, m.Report.Best, m.Report.Epochs.Last())
	}
	file := filepath.Join(t.TempDir(), "auto.grwnn")
	Must(0, m.Save(file))(t)
	graphs := mutag.Graphs[:20]
	predictions, alone := Must(m.Predict(t.Context(), graphs...))(t), Must(Must(grwnn.Load(file))(t).Predict(t.Context(), graphs[7]))(t)[0]
	Near(t, "reloaded, and alone", alone.Answers[0].Probabilities, predictions[7].Answers[0].Probabilities, 1e-3)
	for i, e := range Must(m.Explain(t.Context(), graphs...))(t) {
		want := math.Log(predictions[i].Answers[0].Probabilities[e.Class] / predictions[i].Answers[0].Probabilities[1-e.Class])
		NearByLargest(t, "margin", []float64{e.Margin, e.Base + floats.Sum(e.Vertices), 1}, []float64{want, want, 1}, 5e-3)
	}
	if hidden := Must(m.HiddenGraphs(t.Context(), graphs[0]))(t); len(hidden) != 8 || mat.Max(hidden[0].Similarity) > 1 {
		t.Error(hidden)
	}
}

func TestEveryPartOfAutoChangesTheTraining(t *testing.T) {
	var seen []float64
	for _, part := range strings.Split(",normalising,batchnorm,standardising,degrees,annealing", ",") {
		loss := losses(fit(t, data.Fold{Train: fold.Train[:32]}, grwnn.Settings{Preset: "auto", Without: part, Epochs: 4}))[3]
		if slices.Contains(seen, loss) || math.IsNaN(loss) {
			t.Errorf("without %s the loss is %v, beside %v", part, loss, seen)
		}
		seen = append(seen, loss)
	}
}

// The class is in one attribute. Another is constant, and the labels are so many that they are looked up.
func TestAutoIgnoresTheUnitsOfAttributesAndTheGraphsThatItDoesNotTrainOn(t *testing.T) {
	XLA(t)
	train := func(scale, shift, heldOut float64) []float64 {
		d, f := &data.Dataset{ClassNames: []string{"a", "b"}}, data.Fold{Test: []int{40}}
		for i := range 41 {
			g := Complete(8, 0)
			g.Labels, g.Attributes = [][]int{make([]int, 8)}, mat.NewDense(8, 2, nil)
			for v := range 8 {
				g.Labels[0][v] = 8*i + v
				g.Attributes.SetRow(v, []float64{shift + scale*float64(i%2*3+v%2), 0.1 * scale})
			}
			if d.Graphs, d.Classes = append(d.Graphs, g), append(d.Classes, i%2); i < 40 {
				f.Train = append(f.Train, i)
			}
		}
		d.Graphs[40].Attributes.Set(0, 0, heldOut)
		return losses(Must(grwnn.Fit(t.Context(), d, f, grwnn.Settings{HiddenGraphs: 4, Epochs: 12}, nil))(t))
	}
	plain := train(1, 0, 0)
	if Near(t, "losses", train(1e4, 1e9, -1e12), plain, 1e-3); !(plain[11] < 0.8*plain[0]) {
		t.Error(plain)
	}
}

func TestOnlyOwnGraphsGetTheDefaultsForARareClass(t *testing.T) {
	papers := *mutag
	papers.Classes = make([]int, len(mutag.Graphs))
	for i := 0; i < len(papers.Classes); i += 10 {
		papers.Classes[i] = 1
	}
	own := papers
	own.Lambda = 0
	for name, c := range map[string]struct {
		d     *data.Dataset
		given grwnn.Settings
		want  [3]string // the threshold, the weights and the score that chooses
	}{
		"her own":     {&own, grwnn.Settings{}, [3]string{"balanced", "balanced", "loss"}},
		"turned off":  {&own, grwnn.Settings{Threshold: "likeliest"}, [3]string{"likeliest", "", "accuracy"}},
		"her weights": {&own, grwnn.Settings{ClassWeights: "1=3"}, [3]string{"", "1=3", "loss"}},
		"the paper's": {&papers, grwnn.Settings{Preset: "auto"}, [3]string{"", "", "accuracy"}},
	} {
		s := Must(c.given.Resolve(c.d))(t)
		if got := [3]string{s.Threshold, s.ClassWeights, s.ChooseBy}; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
