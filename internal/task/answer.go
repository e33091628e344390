package task

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
)

// Answer is what a model says of one graph.
type Answer struct {
	Class int
	// Rank is higher the likelier the second of two classes is.
	Rank  float64
	Value float64
	Words []string
	// Outputs is a row of Head.Read, or the mean of an ensemble's.
	Outputs []float64
	// Calibrated holds the logarithms of the classes' probabilities, and Interval the bounds of a
	// value. They are nil unless the task has a Calibration.
	Calibrated, Interval []float64
	// Spread is the standard deviation, over an ensemble's members, of the value or of the probability of Class.
	Spread float64
	// ByTarget has an answer for each of several targets, in place of the fields above.
	ByTarget []Answer
}

// Probabilities returns the classes' calibrated ones, or else the network's own.
func (a Answer) Probabilities() []float64 {
	logs := a.Calibrated
	if logs == nil {
		logs = a.Outputs
	}
	probabilities := make([]float64, len(logs))
	for class, log := range logs {
		probabilities[class] = math.Exp(log)
	}
	return probabilities
}

// Answer interprets a row of Head.Read, or one from each member of an ensemble.
func (t Task) Answer(members ...[]float64) Answer {
	if len(t.ByTarget) > 0 {
		return t.answerOfSeveral(members)
	}
	a := Answer{Outputs: members[0]}
	if len(members) > 1 {
		a.Outputs = t.mean(members)
	}
	switch t.Kind {
	case data.Regression:
		a.Value = t.Mean + t.Scale*a.Outputs[0]
		a.Spread = spread(members, func(outputs []float64) float64 { return t.Scale * outputs[0] })
		a.Interval = t.Calibration.interval(a)
	case data.Naming:
		a.Words = t.words(a.Outputs)
	default:
		if t.Calibration.Temperature > 0 {
			a.Calibrated = t.tempered(a.Outputs, t.Calibration.Temperature)
		}
		a.Class, a.Rank = t.decide(a.Outputs), a.Outputs[1]-a.Outputs[0]
		a.Spread = spread(members, func(outputs []float64) float64 { return t.Answer(outputs).Probabilities()[a.Class] })
	}
	return a
}

// Digits returns the significant digits with which to print a value: at least so many, and more
// where the targets lie far from zero and close together.
func Digits(value, deviation float64, least int) int {
	const shown = 4
	if !(deviation > 0 && math.Abs(value) > deviation) {
		return least
	}
	return max(least, min(17, shown+int(math.Round(math.Log10(math.Abs(value)/deviation)))))
}

// mean averages the members' values or logits. So an ensemble's log-odds are the mean of its members',
// and so is each vertex's part in them.
func (t Task) mean(members [][]float64) []float64 {
	mean := make([]float64, len(members[0]))
	for _, outputs := range members {
		floats.AddScaled(mean, 1/float64(len(members)), outputs)
	}
	if t.Kind != data.Regression {
		for position := range slices.Chunk(mean, len(t.Names)) {
			normalise(position)
		}
	}
	return mean
}

// normalise turns logits into the logarithms of probabilities, in place.
func normalise(logits []float64) []float64 {
	floats.AddConst(-floats.LogSumExp(logits), logits)
	return logits
}

func spread(members [][]float64, of func(outputs []float64) float64) float64 {
	if len(members) < 2 {
		return 0
	}
	values := make([]float64, len(members))
	for i, outputs := range members {
		values[i] = of(outputs)
	}
	return stat.StdDev(values, nil)
}

// Constant returns the answer that ignores the graph: the training graphs' commonest class, their
// mean, or as many of their commonest words as score best on them.
func (t *Targets) Constant(train []int) (a Answer) {
	if len(t.byTarget) > 0 {
		for _, single := range t.byTarget {
			a.ByTarget = append(a.ByTarget, single.Constant(known(single.dataset, train)))
		}
		return a
	}
	if t.Kind == data.Regression {
		return Answer{Value: t.Mean, Outputs: []float64{0}}
	}
	h := t.Head()
	counts := slices.Repeat([]float64{0.5}, h.Outputs()) // so that no loss is infinite
	for _, i := range train {
		for position, choice := range t.Row(i)[:h.Positions] {
			counts[position*h.Choices+int(choice)]++
		}
	}
	for i, count := range counts {
		counts[i] = math.Log(count / (float64(len(train)) + 0.5*float64(h.Choices)))
	}
	a = t.Answer(counts)
	if t.Kind == data.Naming {
		a.Words = t.commonestWords(train)
	} else {
		a.Class, a.Calibrated = floats.MaxIdx(counts), counts // the classes' fractions need no calibration
	}
	return a
}
