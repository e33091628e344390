package task

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/metric"
)

// The names of the scores.
const (
	Loss             = "loss"
	Accuracy         = "accuracy"
	BalancedAccuracy = "balanced_accuracy"
	ROCAUC           = "roc_auc"
	PRAUC            = "pr_auc"
	F1               = "f1"
	RMSE             = "rmse"
	MAE              = "mae"
)

// Scores lists them all.
var Scores = []string{Loss, Accuracy, BalancedAccuracy, ROCAUC, PRAUC, F1, RMSE, MAE}

// Title returns a score's name as a reader knows it.
func Title(name string, kind data.Task) string {
	switch {
	case name == Accuracy && kind == data.Regression:
		return "R²"
	case name == Loss || name == Accuracy || name == BalancedAccuracy:
		return strings.ReplaceAll(name, "_", " ")
	}
	return strings.ToUpper(strings.ReplaceAll(name, "_", "-"))
}

// Cost turns a score so that lower is better.
func Cost(name string, score float64) float64 {
	if name == Loss || name == RMSE || name == MAE {
		return score
	}
	return -score
}

// maxConfused is the most classes that get a confusion matrix.
const maxConfused = 100

// Tally scores answers as they come.
type Tally struct {
	targets *Targets
	graphs  float64
	sums    map[string]float64

	wanted, given []int
	ranks         []float64
}

// Tally returns an empty one.
func (t *Targets) Tally() *Tally { return &Tally{targets: t, sums: map[string]float64{}} }

// Add counts the answer for graph i.
func (t *Tally) Add(i int, a Answer) {
	row, h := t.targets.Row(i), t.targets.Head()
	if t.graphs++; t.targets.Kind == data.Regression {
		miss := (a.Value - t.targets.dataset.Values[i]) / t.targets.Scale
		t.sums[Loss] += miss * miss
		t.sums[Accuracy] += 1 - miss*miss
		t.sums[MAE] += math.Abs(miss) * t.targets.Scale
		return
	}
	right := 1.0
	for position, choice := range row[:h.Positions] {
		logs := a.Outputs[position*h.Choices:][:h.Choices]
		if t.sums[Loss] -= logs[int(choice)] * float64(row[h.Positions]) / float64(h.Positions); floats.MaxIdx(logs) != int(choice) {
			right = 0
		}
	}
	if t.sums[Accuracy] += right; t.targets.Kind == data.Naming {
		t.sums[F1] += metric.F1(a.Words, t.targets.dataset.Words[i])
	} else {
		t.wanted, t.given, t.ranks = append(t.wanted, int(row[0])), append(t.given, a.Class), append(t.ranks, a.Rank)
	}
}

// Result is what a Tally found. It is empty if there were no answers.
type Result struct {
	// Scores holds those that suit the task and are defined.
	Scores map[string]float64
	// Confusion has a row for each true class, and a column for each predicted one.
	Confusion [][]int
	ROC       [][2]float64
}

// Result returns the scores so far.
func (t *Tally) Result() (r Result) {
	if t.graphs == 0 {
		return r
	}
	r.Scores = map[string]float64{}
	for name, sum := range t.sums {
		r.Scores[name] = sum / t.graphs
	}
	switch t.targets.Kind {
	case data.Regression:
		r.Scores[RMSE] = math.Sqrt(r.Scores[Loss]) * t.targets.Scale
	case data.Classification:
		t.scoreClasses(&r)
	}
	return r
}

func (t *Tally) scoreClasses(r *Result) {
	classes := len(t.targets.Names)
	for len(r.Confusion) < classes && classes <= maxConfused {
		r.Confusion = append(r.Confusion, make([]int, classes))
	}
	members, found, positive := make([]float64, classes), make([]float64, classes), make([]bool, len(t.wanted))
	for i, class := range t.wanted {
		if members[class]++; t.given[i] == class {
			found[class]++
		}
		if positive[i] = class == 1; r.Confusion != nil {
			r.Confusion[class][t.given[i]]++
		}
	}
	present := float64(floats.Count(func(n float64) bool { return n > 0 }, members))
	for class, n := range members {
		r.Scores[BalancedAccuracy] += found[class] / max(n, 1) / present
	}
	if curve, err := metric.NewCurve(t.ranks, positive); err == nil && classes == 2 {
		r.Scores[ROCAUC], r.Scores[PRAUC], r.ROC = curve.ROCAUC(), curve.PRAUC(), curve.ROC()
	}
}

// Baseline scores the constant answer of the training graphs on the picked ones.
func (t *Targets) Baseline(train, picked []int) Result {
	constant, tally := t.Constant(train), t.Tally()
	for _, i := range picked {
		tally.Add(i, constant)
	}
	return tally.Result()
}

// CheckScore returns an error unless the score is defined on the fold's validation graphs.
func (t *Targets) CheckScore(name string, fold data.Fold) error {
	scores := t.Baseline(fold.Train, fold.Validation).Scores
	switch _, defined := scores[name]; {
	case defined || len(fold.Validation) == 0:
		return nil
	case len(t.Names) == 2 && (name == ROCAUC || name == PRAUC):
		return fmt.Errorf("the validation graphs of fold %d have only one class, so %s is not defined", fold.Number, name)
	}
	suitable := slices.DeleteFunc(slices.Clone(Scores), func(name string) bool { _, has := scores[name]; return !has })
	return fmt.Errorf("the score to choose by is %s, but this task has only %s", name, strings.Join(suitable, ", "))
}
