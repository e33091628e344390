package task

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheVocabularyFollowsOGB(t *testing.T) {
	d := &data.Dataset{Words: [][]string{{"b", "a"}, {"c", "a", "d", "e", "f", "g"}, {"unseen", "b"}, nil}}
	targets := Must(New(d, []int{1, 0}, ""))(t).On(d)
	if got := strings.Join(targets.Names, " "); got != "a c d e f g b __UNK__ __EOS__" {
		t.Error(got)
	}
	if got := fmt.Sprint(targets.Row(1), targets.Row(2)); got != "[1 0 2 3 4 1] [7 6 8 8 8 1]" {
		t.Error(got)
	}
	outputs := make([]float64, 5*9)
	for position, choice := range []int{7, 0, 8, 1, 1} {
		outputs[9*position+choice] = 1
	}
	if got := targets.Answer(outputs).Words; !slices.Equal(got, []string{"__UNK__", "a"}) {
		t.Error(got)
	}
	for i := range 6000 {
		d.Words[3] = append(d.Words[3], fmt.Sprint(i))
	}
	if got := Must(New(d, []int{3}, ""))(t).Names; len(got) != 5002 || got[4999] != "4999" {
		t.Error(len(got))
	}
}

func TestScoresOfClasses(t *testing.T) {
	d := &data.Dataset{Classes: []int{0, 0, 0, 1}, ClassNames: []string{"no", "yes"}}
	targets := Must(New(d, []int{0, 1, 2, 3}, "balanced"))(t).On(d)
	Near(t, "weights", targets.Weights, []float64{2.0 / 3, 2}, 1e-12)
	tally := targets.Tally()
	for i, p := range []float64{0.1, 0.2, 0.9, 0.8} {
		tally.Add(i, targets.Answer([]float64{math.Log(1 - p), math.Log(p)}))
	}
	r, constant := tally.Result(), targets.Baseline([]int{0, 1, 2, 3}, []int{0, 1, 2, 3}).Scores
	Near(t, "scores", []float64{r.Scores[Accuracy], r.Scores[BalancedAccuracy], r.Scores[ROCAUC], r.Scores[PRAUC]}, []float64{0.75, 5.0 / 6, 2.0 / 3, 0.5}, 1e-12)
	Near(t, "constant", []float64{constant[Accuracy], constant[BalancedAccuracy], constant[ROCAUC], constant[PRAUC]}, []float64{0.75, 0.5, 0.5, 0.25}, 1e-12)
	if fmt.Sprint(r.Confusion) != "[[2 1] [0 1]]" {
		t.Error(r.Confusion)
	}
	if err := targets.CheckScore(ROCAUC, data.Fold{Train: []int{0, 3}, Validation: []int{1, 2}}); err == nil || !strings.Contains(err.Error(), "only one class") {
		t.Error(err)
	}
	if _, err := New(d, []int{0, 3}, "maybe=2"); err == nil || !strings.Contains(err.Error(), "maybe=2") {
		t.Error(err)
	}
}

func TestARegressionIsScaledByItsTrainingGraphsAlone(t *testing.T) {
	d := &data.Dataset{Values: []float64{10, 14, 15, 8}}
	scores := Must(New(d, []int{0, 1}, ""))(t).On(d).Baseline([]int{0, 1}, []int{2, 3}).Scores
	Near(t, "scores", []float64{scores[MAE], scores[RMSE], scores[Loss]}, []float64{3.5, math.Sqrt(12.5), 12.5 / 4}, 1e-12)
}
