// Package history holds what a training measures in each epoch. Package grwnn offers its types under the same names.
package history

import "slices"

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
	// Accuracy is the fraction of wholly right answers. Regression has none, and this field then holds its score "r2".
	Loss, Accuracy float64
	// Capped and Diverged are the fractions of the pairs of an input graph and a hidden graph whose series ended so.
	Capped, Diverged float64
	// Others holds the further scores that suit the task: see [Metrics.Score].
	Others map[string]float64
}

// Score returns the score with a name: "loss"; "accuracy" and "balanced_accuracy" for classes, and
// "roc_auc" and "pr_auc" for two; "r2", "rmse" and "mae" for regression; "f1" for names. It is not defined
// if it does not suit the task, or if the graphs lack a class that it needs.
//
// A calibrated model's test scores also have "log_loss" for classes, which unlike "loss" is that of the
// calibrated probabilities, or "coverage" for regression, the fraction of values that lie in their interval.
func (m Metrics) Score(name string) (score float64, defined bool) {
	_, hasR2 := m.Others["r2"]
	_, hasRMSE := m.Others["rmse"]
	switch name {
	case "loss":
		return m.Loss, true
	case "accuracy":
		return m.Accuracy, !hasR2 && !hasRMSE
	case "r2":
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

// Pass describes an epoch's forward or backward solves: the mean number of iterations in a step,
// and fractions of pairs as in Metrics.
type Pass struct {
	Iterations, Capped, Diverged float64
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
