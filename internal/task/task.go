// Package task says what a network's outputs mean: a class, a value or a name. It makes the targets
// that a training step takes, and scores the answers.
package task

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
)

// Task is fitted to the training graphs alone.
type Task struct {
	Kind data.Task `json:"kind"`
	// Names lists the classes, or the vocabulary.
	Names []string `json:"names,omitzero"`
	// Weights has one for each class, or is nil.
	Weights []float64 `json:"weights,omitzero"`
	// Balanced has the calibration also fit each class's offset and threshold, so that a rare class is found.
	Balanced bool `json:"balanced,omitzero"`
	// A regression learns (value − Mean) / Scale.
	Mean  float64 `json:"mean,omitzero"`
	Scale float64 `json:"scale,omitzero"`
	// Calibration is fitted after the training, to the validation graphs.
	Calibration Calibration `json:"calibration,omitzero"`

	// ByTarget has a task for each of several targets, and Name is a target's. Of the fields above, only
	// Kind is then set. TargetWeight weighs a known target, so that a training graph's add up to 1 on average.
	ByTarget     []Task  `json:"parts,omitzero"`
	Name         string  `json:"name,omitzero"`
	TargetWeight float64 `json:"share,omitzero"`
}

// New fits a task. ClassWeights is empty, "balanced", or a list such as "active=10,inactive=1".
func New(d *data.Dataset, train []int, classWeights string) (t Task, err error) {
	if len(d.Targets) > 0 {
		return newSeveral(d, train, classWeights)
	}
	t.Kind = d.Task()
	if classWeights != "" && t.Kind != data.Classification {
		return t, errors.New("class weights are for classification")
	}
	switch t.Kind {
	case data.Classification:
		if t.Names = d.ClassNames; len(t.Names) < 2 {
			return t, fmt.Errorf("%s has fewer than two classes, so there is nothing to learn", d.Name)
		}
		t.Weights, err = t.weigh(classWeights, classCounts(d, train))
	case data.Regression:
		values := make([]float64, len(train))
		for at, i := range train {
			values[at] = d.Values[i]
		}
		if t.Mean, t.Scale = stat.PopMeanStdDev(values, nil); slices.Min(values) == slices.Max(values) {
			err = fmt.Errorf("all training graphs of %s have the value %v, so there is nothing to learn", d.Name, values[0])
		}
	case data.Naming:
		t.Names = vocabulary(d, train)
	default:
		err = fmt.Errorf("%s has no classes or other targets, so there is nothing to learn", d.Name)
	}
	return t, err
}

// Check returns an error if a task that was read from a file cannot be used.
func (t Task) Check() error {
	if len(t.ByTarget) > 0 {
		return t.checkSeveral()
	}
	if t.Calibration.Temperature < 0 || t.Weights != nil && (len(t.Weights) != len(t.Names) || slices.Min(append([]float64{1}, t.Weights...)) <= 0) {
		return errors.New("the task has an impossible temperature or class weights")
	}
	for _, byClass := range [][]float64{t.Calibration.Offsets, t.Calibration.Thresholds} {
		if byClass != nil && len(byClass) != len(t.Names) {
			return errors.New("the calibration is for another number of classes")
		}
	}
	if t.Kind == data.Regression && t.Scale > 0 || (t.Kind == data.Classification || t.Kind == data.Naming) && len(t.Names) >= 2 {
		return nil
	}
	return fmt.Errorf("the task %q is unknown or incomplete", t.Kind)
}

func classCounts(d *data.Dataset, picked []int) []float64 {
	counts := make([]float64, len(d.ClassNames))
	for _, i := range picked {
		counts[d.Classes[i]]++
	}
	return counts
}

// weigh scales the weights so that the training graphs' mean is 1.
func (t Task) weigh(text string, counts []float64) ([]float64, error) {
	weights := slices.Repeat([]float64{1}, len(counts))
	switch text {
	case "":
		return nil, nil
	case "balanced":
		for class, count := range counts {
			weights[class] = 1 / max(count, 1)
		}
	default:
		for entry := range strings.SplitSeq(text, ",") {
			at := strings.LastIndex(entry, "=")
			class := slices.Index(t.Names, strings.TrimSpace(entry[:max(at, 0)]))
			weight, err := strconv.ParseFloat(strings.TrimSpace(entry[at+1:]), 64)
			if class < 0 || err != nil || !(weight >= 1e-6 && weight <= 1e6) {
				return nil, fmt.Errorf("the class weights have %q, but must be balanced, or CLASS=NUMBER with numbers from 1e-6 to 1e6 and classes among %.200q", entry, t.Names)
			}
			weights[class] = weight
		}
	}
	floats.Scale(floats.Sum(counts)/floats.Dot(weights, counts), weights)
	return weights, nil
}

// Head returns the shape of the outputs.
func (t Task) Head() Head {
	if len(t.ByTarget) > 0 {
		return t.headOfSeveral()
	}
	if t.Kind == data.Naming {
		return Head{Positions: positions, Choices: len(t.Names)}
	}
	return Head{Positions: 1, Choices: max(1, len(t.Names))}
}

// Targets is a task with the right answers for a dataset's graphs.
type Targets struct {
	Task
	dataset  *data.Dataset
	numbers  map[string]int // of the vocabulary's words
	byTarget []*Targets
}

// On returns the targets of a dataset.
func (t Task) On(d *data.Dataset) *Targets {
	targets := &Targets{Task: t, dataset: d, numbers: map[string]int{}}
	for i, single := range t.ByTarget {
		targets.byTarget = append(targets.byTarget, single.On(d.Only(i)))
	}
	for number, name := range t.Names {
		targets.numbers[name] = number
	}
	return targets
}

// Row returns what Head.Loss takes for graph i: a target for each position, and then its weight.
func (t *Targets) Row(i int) []float32 {
	if len(t.byTarget) > 0 {
		return t.rowOfSeveral(i)
	}
	switch t.Kind {
	case data.Regression:
		return []float32{float32((t.dataset.Values[i] - t.Mean) / t.Scale), 1}
	case data.Naming:
		return append(t.spell(t.dataset.Words[i]), 1)
	}
	if class := t.dataset.Classes[i]; t.Weights != nil {
		return []float32{float32(class), float32(t.Weights[class])}
	}
	return []float32{float32(t.dataset.Classes[i]), 1}
}
