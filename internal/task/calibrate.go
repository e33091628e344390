package task

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
)

// IntervalPercent is the share of true values that a regression's intervals are meant to hold.
const IntervalPercent = 90

// Calibration makes a network's confidence match how often it is right on graphs that it was not
// trained on. It changes no predicted class or value. The zero value does nothing.
type Calibration struct {
	// Temperature divides the logits (Guo et al., ICML 2017).
	Temperature float64 `json:"temperature,omitzero"`
	// A value's interval reaches Reach·√(Error² + spread²) to either side, where Error is the
	// validation graphs' RMSE. Reach is the quantile of split conformal prediction.
	Reach float64 `json:"reach,omitzero"`
	Error float64 `json:"error,omitzero"`
}

// Calibrated returns the task with a Calibration for each target. Answers has one for each of the
// picked graphs. A target with too few of them gets none.
func (t *Targets) Calibrated(picked []int, answers []Answer) Task {
	calibrated := t.Task
	if len(t.parts) > 0 {
		calibrated.Parts = nil
		for target, part := range t.parts {
			own := make([]Answer, len(answers))
			for at, a := range answers {
				own[at] = a.Parts[target]
			}
			calibrated.Parts = append(calibrated.Parts, part.Calibrated(picked, own))
		}
		return calibrated
	}
	var graphs []int
	var usable []Answer
	for at, i := range picked {
		if total := floats.Sum(answers[at].Outputs); t.dataset.HasTarget(i) && !math.IsNaN(total) && !math.IsInf(total, 0) {
			graphs, usable = append(graphs, i), append(usable, answers[at])
		}
	}
	switch {
	case len(graphs) == 0:
	case t.Kind == data.Classification:
		calibrated.Calibration = Calibration{Temperature: t.temperature(graphs, usable)}
	case t.Kind == data.Regression:
		calibrated.Calibration = t.conformal(graphs, usable)
	}
	return calibrated
}

// tempered returns the logarithms of the probabilities at a temperature. A network that learnt with
// class weights overstates each class's odds by its weight, so that is taken out.
func (t Task) tempered(outputs []float64, temperature float64) []float64 {
	logits := make([]float64, len(outputs))
	for class := range logits {
		logits[class] = outputs[class]/temperature + t.Offset(class)
	}
	return normalise(logits)
}

// Offset is what calibration adds to a class's logit, after dividing it by the temperature.
func (t Task) Offset(class int) float64 {
	if t.Weights == nil {
		return 0
	}
	return -math.Log(t.Weights[class])
}

// temperature has the lowest log loss on the graphs.
//
// As in Platt's scaling, a class of n graphs is taken to be right with probability (n + 1)/(n + 2).
// Otherwise a few graphs that are all classified rightly would make the model certain.
func (t *Targets) temperature(graphs []int, answers []Answer) float64 {
	counts, size := classCounts(t.dataset, graphs), 0.0
	wanted := make([][]float64, len(graphs))
	for at, i := range graphs {
		class := t.dataset.Classes[i]
		doubt := 1 / (counts[class] + 2)
		wanted[at] = slices.Repeat([]float64{doubt / float64(len(counts)-1)}, len(counts))
		wanted[at][class] = 1 - doubt
		size += (slices.Max(answers[at].Outputs) - slices.Min(answers[at].Outputs)) / float64(len(graphs))
	}
	// The loss is convex in 1/temperature, and this is its derivative by that.
	slope := func(temperature float64) (slope float64) {
		for at, a := range answers {
			for class, log := range t.tempered(a.Outputs, temperature) {
				slope += (math.Exp(log) - wanted[at][class]) * a.Outputs[class]
			}
		}
		return slope
	}
	// The validation graphs have chosen the epoch too, and flatter it, so they may at most double the
	// logits. At the other end, a network that is no better than chance on them keeps its ranking.
	low, high := 0.5, 10*max(1, size)
	for high/low > 1.0001 {
		if middle := math.Sqrt(low * high); slope(middle) > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(low * high)
}

// conformal finds the reach at which a new graph like these lies in its interval with the wanted
// probability. That takes at least nine graphs.
func (t *Targets) conformal(graphs []int, answers []Answer) Calibration {
	rank := (IntervalPercent*(len(graphs)+1) + 99) / 100 // rounded up
	if rank > len(graphs) {
		return Calibration{}
	}
	misses := make([]float64, len(graphs))
	for at, i := range graphs {
		misses[at] = math.Abs(answers[at].Value - t.dataset.Values[i])
	}
	c := Calibration{Error: floats.Norm(misses, 2) / math.Sqrt(float64(len(misses)))}
	if c.Error == 0 {
		return Calibration{}
	}
	for at, a := range answers {
		misses[at] /= math.Hypot(c.Error, a.Spread)
	}
	slices.Sort(misses)
	c.Reach = misses[rank-1]
	return c
}

func (c Calibration) interval(a Answer) []float64 {
	if c.Error == 0 {
		return nil
	}
	reach := c.Reach * math.Hypot(c.Error, a.Spread)
	return []float64{a.Value - reach, a.Value + reach}
}
