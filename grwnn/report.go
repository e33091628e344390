package grwnn

import (
	"maps"
	"slices"

	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
)

// Report is what a training measured. For a kernel model each "epoch" is one trial of C and the
// kernel's parameter, and a loss is the share of graphs that were classified wrongly.
type Report struct {
	// Backend is "xla:cuda", "xla:cpu", "go" or, for a kernel model, "host".
	// Hardware names the card or the processor.
	Backend  string `json:"backend"`
	Hardware string `json:"hardware"`
	// Best is the number of the chosen epoch, counted from 1.
	Best int `json:"best_epoch"`
	// Test scores the chosen epoch. Constant scores, on the same graphs, the answer that ignores them:
	// the training graphs' commonest class, mean value or commonest words. Both are zero if the fold
	// has no test graphs.
	Test     Metrics `json:"test"`
	Constant Metrics `json:"constant,omitzero"`
	// Rules shows how much the choice of the epoch matters. Under "loss", "accuracy" and "last" it scores
	// the epoch with the lowest validation loss, the one with the best validation accuracy, and the last.
	// It is empty for a kernel model, for a fold with no validation or test graphs, and in older records.
	Rules map[string]Choice `json:"rules,omitzero"`
	// Confusion counts the test graphs by true class (rows) and predicted class, for up to 100 classes.
	Confusion [][]int `json:"confusion,omitzero"`
	// ROC holds the corners of the test graphs' curve, as rates of false and of true positives.
	ROC [][2]float64 `json:"roc,omitzero"`
	// Targets has the scores of each of several. Test and Constant then hold the means over those that define a score.
	Targets []TargetReport `json:"targets,omitzero"`
	// Calibrated is true if every target's probabilities or intervals were fitted to the validation graphs.
	Calibrated bool `json:"calibrated,omitzero"`
	// Folds is their number in a model of [FitFolds]. The test scores are then over all their test graphs,
	// each answered by the members that did not see it.
	Folds int `json:"folds,omitzero"`
	// Unanswered is the share of the validation graphs on which a series diverged. If there are any,
	// SafeLambda is a λ with which the training would converge on the whole dataset.
	Unanswered float64 `json:"unanswered,omitzero"`
	SafeLambda float64 `json:"safe_lambda,omitzero"`
	// Members has the report of each network of an ensemble. Best, Resumed and Epochs are then the
	// first's, and the test scores are those of the whole.
	Members []Report `json:"members,omitzero"`
	// Resumed is the number of epochs that came from a checkpoint.
	Resumed        int     `json:"resumed,omitzero"`
	CompileSeconds float64 `json:"compile_seconds"`
	Epochs         History `json:"epochs"`
}

// TargetReport scores one of several targets, on the test graphs for which it is known.
type TargetReport struct {
	// Graphs counts those. The other fields are as in [Report].
	Graphs    int     `json:"graphs"`
	Test      Metrics `json:"test"`
	Constant  Metrics `json:"constant"`
	Confusion [][]int `json:"confusion,omitzero"`
}

func (r *Report) setTest(test train.Metrics) {
	r.Test, r.Confusion, r.ROC, r.Targets = newMetrics(test), test.Confusion, test.ROC, nil
	for _, part := range test.Parts {
		r.Targets = append(r.Targets, TargetReport{Graphs: part.Graphs, Test: newMetrics(train.Metrics{Result: part}), Confusion: part.Confusion})
	}
}

// setConstant follows setTest.
func (r *Report) setConstant(constant task.Result) {
	r.Constant = newMetrics(train.Metrics{Result: constant})
	for i, part := range constant.Parts {
		r.Targets[i].Constant = newMetrics(train.Metrics{Result: part})
	}
}

// History lists the epochs of a training.
type History []Epoch

// Epoch is what one pass over the training graphs measured.
type Epoch struct {
	// Loss and Accuracy are means over the pass, while the weights were changing.
	Loss, Accuracy float64
	// Validation is measured at the end of the pass. Its Others has only the score that chooses the epoch.
	Validation Metrics
	// Backward is zero where the gradient needs no loop of its own.
	Forward, Backward Pass
	// Skipped counts the steps that were left out because their gradient was not finite.
	Skipped      float64
	LearningRate float64
	// Seconds includes batching, and leaves out compilation and validation.
	Seconds float64
}

// Metrics score a set of graphs.
type Metrics struct {
	// Loss is the cross-entropy, or for regression the squared error over the training values' variance.
	// Accuracy is the share of wholly right answers. Regression has none, and this field then holds its score "r2".
	Loss, Accuracy float64
	// Capped and Diverged are the shares of the pairs of an input graph and a hidden graph whose series ended so.
	Capped, Diverged float64
	// Others holds the further scores that suit the task: see [Metrics.Score].
	Others map[string]float64
}

// Score returns the score with a name: "loss"; "accuracy" and "balanced_accuracy" for classes, and
// "roc_auc" and "pr_auc" for two; "r2", "rmse" and "mae" for regression; "f1" for names. It is not defined
// if it does not suit the task, or if the graphs lack a class that it needs.
//
// A calibrated model's test scores also have "log_loss" for classes, which unlike "loss" is that of the
// calibrated probabilities, or "coverage" for regression, the share of values that lie in their interval.
func (m Metrics) Score(name string) (score float64, defined bool) {
	_, hasR2 := m.Others[task.R2]
	_, hasRMSE := m.Others[task.RMSE]
	switch name {
	case task.Loss:
		return m.Loss, true
	case task.Accuracy:
		return m.Accuracy, !hasR2 && !hasRMSE
	case task.R2:
		return m.Accuracy, hasR2 || hasRMSE
	}
	score, defined = m.Others[name]
	return score, defined
}

func (m *Metrics) set(name string, score float64) {
	if field := m.fields()[name]; field != nil {
		*field = score
	} else if m.Others == nil {
		m.Others = map[string]float64{name: score}
	} else {
		m.Others[name] = score
	}
}

func newMetrics(measured train.Metrics) Metrics {
	m := Metrics{Capped: measured.Capped, Diverged: measured.Diverged}
	for name, score := range measured.Scores {
		m.set(name, score)
	}
	if r2, defined := measured.Scores[task.R2]; defined {
		m.Accuracy = r2
	}
	return m
}

// Pass describes an epoch's forward or backward solves: the mean number of iterations in a step,
// and shares of pairs as in Metrics.
type Pass struct {
	Iterations, Capped, Diverged float64
}

func newEpoch(e train.Epoch, chosenBy string) Epoch {
	maps.DeleteFunc(e.Validation.Scores, func(name string, _ float64) bool {
		return name != chosenBy && name != task.Loss && name != task.Accuracy && name != task.R2
	})
	return Epoch{e.Loss, e.Accuracy, newMetrics(e.Validation), Pass(e.Forward), Pass(e.Backward), float64(e.Skipped), e.Rate, e.Time.Seconds()}
}

// Curve returns one value of each epoch.
func (h History) Curve(value func(Epoch) float64) []float64 {
	curve := make([]float64, len(h))
	for i, e := range h {
		curve[i] = value(e)
	}
	return curve
}

// Last returns the latest epoch, or a zero one.
func (h History) Last() Epoch {
	if len(h) == 0 {
		return Epoch{}
	}
	return h[len(h)-1]
}

// SecondsPerEpoch returns the median of the epochs' Seconds.
func (h History) SecondsPerEpoch() float64 {
	if len(h) == 0 {
		return 0
	}
	seconds := h.Curve(func(e Epoch) float64 { return e.Seconds })
	slices.Sort(seconds)
	return (seconds[len(h)/2] + seconds[(len(h)-1)/2]) / 2
}

// Chosen returns epoch number Best, or a zero one if there is none.
func (r Report) Chosen() Epoch { return r.Epochs[:min(max(r.Best, 0), len(r.Epochs))].Last() }
