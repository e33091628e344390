package task

import (
	"math"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
)

// IntervalPercent is the fraction of true values that a regression's intervals are meant to hold.
const IntervalPercent = 90

// Calibration makes a network's confidence match how often it is right on graphs that it was not
// trained on. It changes no value, and no class unless the task is Balanced. The zero value does nothing.
type Calibration struct {
	// Temperature divides the logits (Guo et al., ICML 2017).
	Temperature float64 `json:"temperature,omitzero"`
	// Offsets are then added to them (Platt, 1999), and Thresholds decide the class. Both are nil unless the task is Balanced.
	Offsets    []float64 `json:"offsets,omitzero"`
	Thresholds []float64 `json:"thresholds,omitzero"`
	// A value's interval reaches Reach·√(Error² + spread²) to either side, where Error is the
	// validation graphs' RMSE. Reach is the quantile of split conformal prediction.
	Reach float64 `json:"reach,omitzero"`
	Error float64 `json:"error,omitzero"`
	// Crossed marks an ensemble of folds, whose misses were measured on one member at a time. Those hold
	// the members' usual spread already, so an interval reaches Reach·max(Error, spread).
	Crossed bool `json:"crossed,omitzero"`
}

// IsFitted is false for the zero value.
func (c Calibration) IsFitted() bool { return c.Temperature > 0 || c.Error > 0 }

// Calibrated returns the task with a Calibration for each target. Answers has one for each of the
// picked graphs. A target with too few of them gets none.
func (t *Targets) Calibrated(picked []int, answers []Answer) Task {
	return t.calibrated(picked, answers, nil)
}

// calibrated may be given the fold that each graph was held out of.
func (t *Targets) calibrated(picked []int, answers []Answer, foldOf map[int]int) Task {
	calibrated := t.Task
	if len(t.byTarget) > 0 {
		calibrated.ByTarget = nil
		for target, single := range t.byTarget {
			own := make([]Answer, len(answers))
			for at, a := range answers {
				own[at] = a.ByTarget[target]
			}
			calibrated.ByTarget = append(calibrated.ByTarget, single.calibrated(picked, own, foldOf))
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
		calibrated.Calibration = t.scaling(graphs, usable, t.highestTemperature(graphs, usable, foldOf))
	case t.Kind == data.Regression:
		calibrated.Calibration = t.conformal(graphs, usable)
	}
	return calibrated
}

// CalibratedAcross is Calibrated for an ensemble of folds. The answers go through each fold's held-out graphs
// in turn, and are by the members that did not see them.
func (t *Targets) CalibratedAcross(heldOut [][]int, answers []Answer) Task {
	foldOf := map[int]int{}
	for fold, graphs := range heldOut {
		for _, i := range graphs {
			foldOf[i] = fold
		}
	}
	calibrated := t.calibrated(slices.Concat(heldOut...), xslices.Map(answers, Answer.withoutSpread), foldOf)
	calibrated.Calibration.Crossed = calibrated.Calibration.Error > 0
	for i, single := range calibrated.ByTarget {
		calibrated.ByTarget[i].Calibration.Crossed = single.Calibration.Error > 0
	}
	return calibrated
}

func (a Answer) withoutSpread() Answer {
	a.Spread, a.ByTarget = 0, xslices.Map(a.ByTarget, Answer.withoutSpread)
	return a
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
	if t.Calibration.Offsets != nil {
		return t.Calibration.Offsets[class]
	}
	if t.Weights == nil {
		return 0
	}
	return -math.Log(t.Weights[class])
}

// highestTemperature is the second highest that a fold would have alone, if there are at least four. The log loss
// has no bound, so one fold whose graphs are unlike all others would otherwise flatten every probability.
func (t *Targets) highestTemperature(graphs []int, answers []Answer, foldOf map[int]int) float64 {
	graphsOf, answersOf := map[int][]int{}, map[int][]Answer{}
	for at, i := range graphs {
		fold := foldOf[i]
		graphsOf[fold], answersOf[fold] = append(graphsOf[fold], i), append(answersOf[fold], answers[at])
	}
	if len(graphsOf) < 4 {
		return math.Inf(1)
	}
	var temperatures []float64
	for fold := range graphsOf {
		temperatures = append(temperatures, t.scaling(graphsOf[fold], answersOf[fold], math.Inf(1)).Temperature)
	}
	slices.Sort(temperatures)
	return temperatures[len(temperatures)-2]
}

// scaling has the temperature, and for a Balanced task the offsets, with the lowest log loss on the graphs.
//
// As in Platt's scaling, a class of n graphs is taken to be right with probability (n + 1)/(n + 2).
// Otherwise a few graphs that are all classified rightly would make the model certain.
func (t *Targets) scaling(graphs []int, answers []Answer, highest float64) Calibration {
	counts, size := classCounts(t.dataset, graphs), 0.0
	wanted := make([][]float64, len(graphs))
	for at, i := range graphs {
		class := t.dataset.Classes[i]
		doubt := 1 / (counts[class] + 2)
		wanted[at] = slices.Repeat([]float64{doubt / float64(len(counts)-1)}, len(counts))
		wanted[at][class] = 1 - doubt
		size += (slices.Max(answers[at].Outputs) - slices.Min(answers[at].Outputs)) / float64(len(graphs))
	}
	fitted := t.Task
	fitted.Calibration = Calibration{}
	if t.Balanced {
		fitted.Calibration.Thresholds = t.thresholds(graphs, answers)
	}
	// The loss is convex in 1/temperature, and this is its derivative by that.
	slope := func(temperature float64) (slope float64) {
		if fitted.Calibration.Thresholds != nil {
			fitted.Calibration.Offsets = fitted.offsets(answers, wanted, temperature)
		}
		for at, a := range answers {
			for class, log := range fitted.tempered(a.Outputs, temperature) {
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
	fitted.Calibration.Temperature = math.Sqrt(low * high)
	if fitted.Calibration.Temperature > highest {
		fitted.Calibration.Temperature = highest
		slope(highest) // which fits the offsets
	}
	return fitted.Calibration
}

// offsets gives each class as much probability in all as is wanted, by iterative scaling from the task's own.
func (t Task) offsets(answers []Answer, wanted [][]float64, temperature float64) []float64 {
	const mostRounds, tolerance = 100, 1e-4
	offsets, wantedSums := make([]float64, len(t.Names)), make([]float64, len(t.Names))
	for class := range offsets {
		offsets[class] = t.Offset(class)
	}
	for _, probabilities := range wanted {
		floats.Add(wantedSums, probabilities)
	}
	t.Calibration.Offsets = offsets
	for range mostRounds {
		sums := make([]float64, len(offsets))
		for _, a := range answers {
			for class, log := range t.tempered(a.Outputs, temperature) {
				sums[class] += math.Exp(log)
			}
		}
		for class := range offsets {
			offsets[class] += math.Log(wantedSums[class] / max(sums[class], 1e-30))
		}
		if floats.EqualApprox(sums, wantedSums, tolerance) {
			break
		}
	}
	return offsets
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
	if c.Crossed {
		reach = c.Reach * max(c.Error, a.Spread)
	}
	return []float64{a.Value - reach, a.Value + reach}
}

// Widened returns the answer for a graph that is unlike the training's. The held-out misses say nothing of such a
// graph, so its interval is at least that of a model whose error is the target's whole deviation.
func (t Task) Widened(a Answer) Answer {
	a.ByTarget = slices.Clone(a.ByTarget)
	for i, single := range a.ByTarget {
		a.ByTarget[i] = t.ByTarget[i].Widened(single)
	}
	if a.Interval != nil {
		c := t.Calibration
		c.Error = max(c.Error, t.Scale)
		a.Interval = c.interval(a)
	}
	return a
}
