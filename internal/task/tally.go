package task

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task/metric"
)

// The names of the scores.
const (
	Loss             = "loss"
	Accuracy         = "accuracy"
	BalancedAccuracy = "balanced_accuracy"
	ROCAUC           = "roc_auc"
	PRAUC            = "pr_auc"
	F1               = "f1"
	R2               = "r2"
	RMSE             = "rmse"
	MAE              = "mae"
	// LogLoss and Coverage are defined only after calibration. They score the probabilities and the intervals.
	LogLoss  = "log_loss"
	Coverage = "coverage"
)

// Scores lists those that may choose an epoch, and Reported those that a result shows.
var (
	Scores   = []string{Loss, Accuracy, BalancedAccuracy, ROCAUC, PRAUC, F1, R2, RMSE, MAE}
	Reported = []string{Accuracy, BalancedAccuracy, ROCAUC, PRAUC, LogLoss, F1, R2, RMSE, MAE, Coverage}
)

// Title returns a score's name as a reader knows it.
func Title(name string, kind data.Task) string {
	switch {
	case Named(name, kind) == R2:
		return "R²"
	case name == Coverage:
		return fmt.Sprintf("%d%% coverage", IntervalPercent)
	case name == Loss || name == Accuracy || name == BalancedAccuracy || name == LogLoss:
		return strings.ReplaceAll(name, "_", " ")
	}
	return strings.ToUpper(strings.ReplaceAll(name, "_", "-"))
}

// TitleFor is Title, with the positive class in a score that looks for one.
func TitleFor(name string, kind data.Task, classes []string) string {
	if (name == ROCAUC || name == PRAUC) && len(classes) == 2 {
		return fmt.Sprintf("%s for %.20q", Title(name, kind), classes[1])
	}
	return Title(name, kind)
}

// WithPositive returns the name of one of several targets, with its positive class if it has two.
func WithPositive(target string, classes []string) string {
	if len(classes) != 2 {
		return target
	}
	return fmt.Sprintf("%s = %.20s", target, classes[1])
}

// Named returns the score that a name stands for in a task. Regression has R² in place of the accuracy.
func Named(name string, kind data.Task) string {
	if name == Accuracy && kind == data.Regression {
		return R2
	}
	return name
}

// Cost turns a score so that lower is better.
func Cost(name string, score float64) float64 {
	if name == Loss || name == LogLoss || name == RMSE || name == MAE {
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

	byTarget []*Tally
}

// Tally returns an empty one.
func (t *Targets) Tally() *Tally {
	tally := &Tally{targets: t, sums: map[string]float64{}}
	for _, single := range t.byTarget {
		tally.byTarget = append(tally.byTarget, single.Tally())
	}
	return tally
}

// Add counts the answer for graph i.
func (t *Tally) Add(i int, a Answer) {
	t.graphs++
	switch {
	case len(t.byTarget) > 0:
		for target, single := range t.byTarget {
			if single.targets.dataset.HasTarget(i) {
				single.Add(i, a.ByTarget[target])
			}
		}
	case t.targets.Kind == data.Regression:
		t.addValue(t.targets.dataset.Values[i], a)
	default:
		t.addChoices(i, a)
	}
}

func (t *Tally) addValue(value float64, a Answer) {
	miss := (a.Value - value) / t.targets.Scale
	t.sums[Loss] += miss * miss
	t.sums[R2] += 1 - miss*miss
	t.sums[MAE] += math.Abs(miss) * t.targets.Scale
	if a.Interval != nil {
		inside := 0.0
		if a.Interval[0] <= value && value <= a.Interval[1] {
			inside = 1
		}
		t.sums[Coverage] += inside
	}
}

func (t *Tally) addChoices(i int, a Answer) {
	row, h := t.targets.Row(i), t.targets.Head()
	if a.Calibrated != nil {
		t.sums[LogLoss] -= a.Calibrated[int(row[0])]
	}
	right := 1.0
	for position, choice := range row[:h.Positions] {
		logs := a.Outputs[position*h.Choices:][:h.Choices]
		t.sums[Loss] -= logs[int(choice)] * float64(row[h.Positions]) / float64(h.Positions)
		given := floats.MaxIdx(logs)
		if t.targets.Kind == data.Classification {
			given = a.Class
		}
		if given != int(choice) {
			right = 0
		}
	}
	t.sums[Accuracy] += right
	if t.targets.Kind == data.Naming {
		t.sums[F1] += metric.F1(a.Words, t.targets.dataset.Words[i])
	} else {
		t.wanted, t.given, t.ranks = append(t.wanted, int(row[0])), append(t.given, a.Class), append(t.ranks, a.Rank)
	}
}

// Result is what a Tally found. It is empty if there were no answers.
type Result struct {
	Graphs int
	// Scores holds those that suit the task and are defined.
	Scores map[string]float64
	// Confusion has a row for each true class, and a column for each predicted one.
	Confusion [][]int
	ROC       [][2]float64
	// ByTarget has a result for each of several targets. A score above is the mean of those that define it.
	ByTarget []Result
}

// Result returns the scores so far.
func (t *Tally) Result() (r Result) {
	if t.graphs == 0 {
		return r
	}
	if len(t.byTarget) > 0 {
		return t.resultOfSeveral()
	}
	r.Graphs, r.Scores = int(t.graphs), map[string]float64{}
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
		members[class]++
		if t.given[i] == class {
			found[class]++
		}
		positive[i] = class == 1
		if r.Confusion != nil {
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
	case t.Head().Choices == 2 && (name == ROCAUC || name == PRAUC):
		return fmt.Errorf("the validation graphs of fold %d have only one class, so %s is not defined", fold.Number, name)
	}
	suitable := slices.DeleteFunc(slices.Clone(Scores), func(name string) bool { _, has := scores[name]; return !has })
	return fmt.Errorf("the score to choose by is %s, but this task has only %s", name, strings.Join(suitable, ", "))
}
