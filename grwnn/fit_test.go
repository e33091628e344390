package grwnn_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/go-xla/pjrt"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/history"
	families "github.com/grwnn/grwnn/internal/model"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var (
	mutag    = catalog.MUTAG()
	folds, _ = data.StratifiedFolds(mutag, 10, 0)
	fold     = folds.All[0]
)

// fit trains a small model. Most tests share its architecture, and so its compiled programs.
func fit(t *testing.T, f data.Fold, s grwnn.Settings) *grwnn.Model {
	XLA(t)
	if s.Model == "" || strings.Contains(s.Model, "rwnn") {
		s.HiddenGraphs = 8
	}
	return Must(grwnn.Fit(t.Context(), mutag, f, s, nil))(t)
}

func losses(m *grwnn.Model) []float64 {
	return m.Report.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.Loss })
}

func TestItLearnsAndKeepsTheBestEpoch(t *testing.T) {
	m := fit(t, fold, grwnn.Settings{Epochs: 120, LearningRate: 0.01})
	if last := m.Report.Epochs.Last(); last.Accuracy < 0.75 || last.Backward.Iterations != 0 { // the majority is 0.665
		t.Errorf("%+v", last)
	}
	curve := m.Report.Epochs.Curve(func(e grwnn.Epoch) float64 { return e.Validation.Loss })
	if best := 1 + slices.Index(curve, slices.Min(curve)); m.Report.Best != best || best == len(curve) {
		t.Errorf("epoch %d was chosen, and the lowest loss is at %d", m.Report.Best, best)
	}
	all, loss, accuracy := Must(grwnn.Uncalibrated(m).Predict(t.Context(), mutag.Graphs...))(t), 0.0, 0.0
	for _, i := range fold.Validation {
		loss -= math.Log(all[i].Answers[0].Probabilities[mutag.Classes[i]]) / float64(len(fold.Validation))
	}
	for _, i := range fold.Test {
		if all[i].Class == mutag.Classes[i] {
			accuracy += 1 / float64(len(fold.Test))
		}
	}
	Near(t, "the model's validation loss and test accuracy", []float64{loss, accuracy}, []float64{slices.Min(curve), m.Report.Test.Accuracy}, 1e-3)
	Near(t, "a graph alone", Must(m.Predict(t.Context(), mutag.Graphs[7]))(t)[0].Embedding, all[7].Embedding, 1e-3)
}

// If these numbers change on purpose, raise the model's revision and make the shipped records again.
func TestTheNumbersOfThisRevision(t *testing.T) {
	golden := map[string][]float64{
		"grwnn 1":       {0.647045, 0.619182, 0.611868},
		"grwnn-fixed 1": {0.646917, 0.615408, 0.614405},
		"rwnn2 2":       {0.563245, 0.441843, 0.442961},
	}
	for _, model := range []string{"grwnn", "grwnn-fixed", "rwnn2"} {
		got := losses(fit(t, fold, grwnn.Settings{Model: model, Epochs: 3, LearningRate: 0.01, Dropout: -1}))
		Near(t, model, got, golden[fmt.Sprint(model, " ", families.Of(model, "paper").Revision)], 1e-4)
	}
}

func TestASeedRepeatsARun(t *testing.T) {
	run := func(seed uint64, dropout float64) []float64 {
		return losses(fit(t, fold, grwnn.Settings{Epochs: 3, Seed: seed, Dropout: dropout}))
	}
	first := run(1, 0.5)
	Near(t, "the same seed", run(1, 0.5), first, 1e-6)
	if math.Abs(run(2, 0.5)[2]-first[2]) < 1e-4 || math.Abs(run(1, 0)[2]-first[2]) < 1e-4 {
		t.Error("the seed or the dropout changes nothing")
	}
}

func TestTestGraphsInformNothing(t *testing.T) {
	with, without := fit(t, fold, grwnn.Settings{Epochs: 5}), fit(t, data.Fold{Train: fold.Train, Validation: fold.Validation}, grwnn.Settings{Epochs: 5})
	Near(t, "probabilities", Must(with.Predict(t.Context(), mutag.Graphs[0]))(t)[0].Answers[0].Probabilities, Must(without.Predict(t.Context(), mutag.Graphs[0]))(t)[0].Answers[0].Probabilities, 1e-6)
}

func TestTheBackwardLoopGivesTheSameTraining(t *testing.T) {
	looped := fit(t, fold, grwnn.Settings{Epochs: 3, BackwardSolve: true})
	Near(t, "losses", losses(looped), losses(fit(t, fold, grwnn.Settings{Epochs: 3})), 1e-4)
	if last := looped.Report.Epochs.Last(); last.Backward.Iterations < 3 || last.Forward.Iterations < 3 {
		t.Errorf("%+v", last)
	}
}

func TestADivergingLambdaIsSurvivedAndReported(t *testing.T) {
	for _, lambda := range []float64{2, 1000} {
		m, err := grwnn.Fit(t.Context(), mutag, fold, grwnn.Settings{HiddenGraphs: 8, Epochs: 3, Lambda: lambda, BackwardSolve: true}, nil)
		if !errors.Is(err, grwnn.ErrDiverged) {
			t.Fatalf("λ = %v gives %v", lambda, err)
		}
		last, p := m.Report.Epochs.Last(), Must(m.Predict(t.Context(), mutag.Graphs[0]))(t)[0]
		if last.Forward.Iterations != 100 || last.Forward.Diverged < 0.1 || last.Backward.Diverged < 0.1 || !strings.Contains(m.Report.Trouble(), "diverged") {
			t.Errorf("%+v", last)
		}
		if !(last.Loss < 10) || !p.NoAnswer || p.Class != -1 || p.Answers[0].Probabilities != nil || p.Outcome != fixedpoint.Diverged {
			t.Errorf("loss %v, %+v", last.Loss, p)
		}
	}
}

func TestPatienceHalvesTheRateOnAPlateau(t *testing.T) {
	epochs := fit(t, fold, grwnn.Settings{Epochs: 30, LearningRate: 0.05, Patience: 1}).Report.Epochs
	lowest, rate := math.Inf(1), 0.05
	for i, e := range epochs {
		if e.LearningRate != rate {
			t.Fatalf("epoch %d has rate %v, want %v", i+1, e.LearningRate, rate)
		}
		if e.Validation.Loss >= lowest {
			rate /= 2
		}
		lowest = min(lowest, e.Validation.Loss)
	}
	if rate == 0.05 {
		t.Error("there was no plateau")
	}
}

func TestCancellingStopsAtOnceAndLeaksNothing(t *testing.T) {
	XLA(t)
	ctx, cancel := context.WithCancel(t.Context())
	var alive []int64
	_, err := grwnn.Fit(ctx, mutag, fold, grwnn.Settings{HiddenGraphs: 8}, func(m *grwnn.Model) {
		if alive = append(alive, pjrt.BuffersAlive()); len(m.Report.Epochs) == 10 {
			cancel()
		}
	})
	if !errors.Is(err, context.Canceled) || len(alive) != 11 || alive[10] > alive[2] {
		t.Error(err, alive)
	}
}

func TestImpossibleSettingsAreNamed(t *testing.T) {
	for want, s := range map[string]grwnn.Settings{
		"lambda is NaN": {Lambda: math.NaN()}, "dropout is 1": {Dropout: 1}, "model is gnn": {Model: "gnn"}, "epochs is -1": {Epochs: -1},
		"hidden vertices is 6": {MinHiddenVertices: 6}, "edge function is tanh": {Edges: "tanh"},
	} {
		if _, err := grwnn.Fit(t.Context(), mutag, fold, s, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	own := &data.Dataset{Graphs: []*data.Graph{Complete(11, 0)}}
	Near(t, "a safe λ", []float64{Must(grwnn.Settings{Preset: "paper"}.Resolve(own))(t).Lambda}, []float64{1.0 / 50}, 1e-6)
}

func TestSaveAndLoad(t *testing.T) {
	m, name := fit(t, fold, grwnn.Settings{Epochs: 2}), filepath.Join(t.TempDir(), "model.grwnn")
	Must(0, m.Save(name))(t)
	loaded := Must(grwnn.Load(name))(t)
	if !reflect.DeepEqual(Must(loaded.Predict(t.Context(), mutag.Graphs...))(t), Must(m.Predict(t.Context(), mutag.Graphs...))(t)) {
		t.Error("the loaded model predicts otherwise")
	}
	stranger := Complete(2, 0)
	stranger.Labels = [][]int{{0, 42}}
	if p := Must(loaded.Predict(t.Context(), stranger))(t)[0]; len(p.Notices) != 3 || !strings.Contains(p.Notices[0], "label 42") || !strings.Contains(p.Notices[1], "vertices is 2") {
		t.Error(p)
	}
	text := string(Must(os.ReadFile(name))(t))
	for want, damaged := range map[string]string{
		"cut short": text[:len(text)/2], "newer release": strings.Replace(text, `"grwnn_format":4`, `"grwnn_format":5`, 1),
		"checksum": strings.Replace(text, `"lambda":0.2`, `"lambda":0.3`, 1),
	} {
		Must(0, os.WriteFile(name, []byte(damaged), 0o644))(t)
		if _, err := grwnn.Load(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestReportsSpellNumbersThatJSONLacks(t *testing.T) {
	report := grwnn.Report{Test: grwnn.Metrics{Loss: math.Inf(1)}, Epochs: grwnn.History{{Loss: math.NaN(), Backward: history.Pass{Iterations: 3, Capped: 0.5}}}}
	var read grwnn.Report
	Must(0, json.Unmarshal(Must(json.Marshal(report))(t), &read))(t)
	if fmt.Sprint(read) != fmt.Sprint(report) {
		t.Errorf("got %v, want %v", read, report)
	}
}

func ExampleFit() {
	ctx, d := context.Background(), catalog.MUTAG()
	folds, _ := data.StratifiedFolds(d, 10, 0)
	model, err := grwnn.Fit(ctx, d, folds.All[0], grwnn.Settings{HiddenGraphs: 8, Epochs: 20}, nil)
	if err != nil {
		fmt.Println(err)
		return
	}
	predictions, _ := model.Predict(ctx, d.Graphs[0])
	fmt.Println("class", model.ClassNames[predictions[0].Class], "from", len(predictions[0].Embedding), "kernel values")
	// Output: class 1 from 8 kernel values
}

func TestRWNNsLearnAndAreSavedWithTheirStatistics(t *testing.T) {
	m, name := fit(t, fold, grwnn.Settings{Model: "rwnn2", Epochs: 40}), filepath.Join(t.TempDir(), "rwnn.grwnn")
	if m.Report.Chosen().Validation.Accuracy < 0.75 || m.Settings.Dropout != 0.2 || m.Report.Trouble() != "" { // the majority is 0.665
		t.Errorf("%+v with %+v", m.Report.Chosen(), m.Settings)
	}
	Must(0, m.Save(name))(t)
	among, alone := Must(m.Predict(t.Context(), mutag.Graphs...))(t)[5], Must(Must(grwnn.Load(name))(t).Predict(t.Context(), mutag.Graphs[5]))(t)[0]
	Near(t, "a graph alone", alone.Answers[0].Probabilities, among.Answers[0].Probabilities, 1e-4)
	if _, err := m.Explain(t.Context(), mutag.Graphs[0]); err == nil || len(alone.Embedding) != 3*8 {
		t.Error(err, len(alone.Embedding))
	}
}

func TestEverySolverGivesTheSameTraining(t *testing.T) {
	twoBatches := data.Fold{Train: fold.Train[:128]} // one shape, so one compilation
	plain := losses(fit(t, twoBatches, grwnn.Settings{Epochs: 3}))
	for _, solver := range []fixedpoint.Method{fixedpoint.Anderson, fixedpoint.ConjugateGradients} {
		Near(t, string(solver), losses(fit(t, twoBatches, grwnn.Settings{Epochs: 3, Solver: solver})), plain, 1e-3)
	}
}
