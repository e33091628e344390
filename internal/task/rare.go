package task

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/compute/support/xslices"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
)

// rareRatio is how many times commoner the largest class must be for a class to count as rare.
const rareRatio = 4

// HasRareClass reports whether any target of a dataset has a rare class.
func HasRareClass(d *data.Dataset) bool {
	for target := range d.Targets {
		if HasRareClass(d.Only(target)) {
			return true
		}
	}
	if len(d.Classes) == 0 {
		return false
	}
	counts := classCounts(d, known(d, xslices.Iota(0, len(d.Classes))))
	return slices.ContainsFunc(counts, func(count float64) bool { return count > 0 && rareRatio*count <= slices.Max(counts) })
}

// AsBalanced returns the task with Balanced set for each target.
func (t Task) AsBalanced() Task {
	t.Balanced = t.Kind == data.Classification
	if len(t.ByTarget) > 0 {
		t.ByTarget = xslices.Map(t.ByTarget, Task.AsBalanced)
	}
	return t
}

// MayChooseEarly tells whether these validation graphs may choose an epoch from the first half of a training.
// A network soon knows a rare class's graphs by heart, so an early epoch is often the best. But with only
// a few of them to validate on, one would win by luck.
func (t *Targets) MayChooseEarly(validation []int) bool {
	const enough = 10
	each := t.byTarget
	if each == nil {
		each = []*Targets{t}
	}
	rare := 0.0
	for _, own := range each {
		if own.Balanced {
			rare += slices.Min(classCounts(own.dataset, known(own.dataset, validation)))
		}
	}
	return rare >= enough
}

// againstRest returns the log-odds of one class against all others, given the logarithms of their probabilities.
func againstRest(outputs []float64, class int) float64 {
	return outputs[class] - floats.LogSumExp(slices.Delete(slices.Clone(outputs), class, class+1))
}

// thresholds returns, for each class, the log-odds midway between the median of its graphs and that of all others.
// A network is far too sure of its rare classes' absence, and a few held-out graphs would make the
// best cut through them erratic. It returns nil if a class has none of the graphs.
func (t *Targets) thresholds(graphs []int, answers []Answer) (cuts []float64) {
	median := func(values []float64) float64 {
		slices.Sort(values)
		return (values[len(values)/2] + values[(len(values)-1)/2]) / 2
	}
	for class := range t.Names {
		var own, others []float64
		for at, i := range graphs {
			if odds := againstRest(answers[at].Outputs, class); t.dataset.Classes[i] == class {
				own = append(own, odds)
			} else {
				others = append(others, odds)
			}
		}
		if own == nil || others == nil {
			return nil
		}
		cuts = append(cuts, (median(own)+median(others))/2)
	}
	return cuts
}

// decide returns the class whose log-odds are furthest above their threshold.
func (t Task) decide(outputs []float64) int {
	if t.Calibration.Thresholds == nil {
		return floats.MaxIdx(outputs)
	}
	excess := make([]float64, len(outputs))
	for class, threshold := range t.Calibration.Thresholds {
		excess[class] = againstRest(outputs, class) - threshold
	}
	return floats.MaxIdx(excess)
}

// Missed describes the rare classes of which fewer than half were found, by a confusion matrix.
// Target is empty unless there are several.
func Missed(target string, classes []string, confusion [][]int) (found []string) {
	if len(confusion) != len(classes) {
		return nil
	}
	members := make([]int, len(confusion))
	for class, row := range confusion {
		for _, count := range row {
			members[class] += count
		}
	}
	for class, count := range members {
		if rareRatio*count > slices.Max(members) || 2*confusion[class][class] >= count {
			continue
		}
		text := fmt.Sprintf("%d of %d in the class %q", confusion[class][class], count, classes[class])
		if target != "" {
			text += " of " + target
		}
		found = append(found, text)
	}
	return found
}

// RareNotice returns the notice for what Missed found, with the remedy, or "" if it found nothing or the remedy is in use.
func RareNotice(missed []string, balanced, isNetwork bool) string {
	if len(missed) == 0 || balanced {
		return ""
	}
	if len(missed) > 4 {
		missed = append(missed[:3:3], fmt.Sprintf("and under half in %d more", len(missed)-3))
	}
	remedy := `Settings.Threshold = "balanced" finds more, at the price of more false alarms`
	if !isNetwork {
		remedy = "A network finds more than a kernel does, at the price of more false alarms"
	}
	return fmt.Sprintf("The model misses most test graphs of a rare class, which accuracy hides: it finds %s. %s.", strings.Join(missed, ", "), remedy)
}
