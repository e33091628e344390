package grwnn

import (
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
)

// Target is one thing that a model predicts.
type Target struct {
	// Name is empty unless the model has several targets.
	Name string
	// ClassNames is empty unless the task is classification.
	ClassNames []string
}

// Answer is a model's prediction of one target for one graph.
type Answer struct {
	// Target is the target's Name.
	Target string
	// Class and Value are as in [Prediction]. Label is the name of Class, or the predicted words with spaces between them.
	Class int
	Value float64
	Label string
	// Probabilities has one for each class. They are calibrated if the model's Report says so. An SVM gives the fractions of its votes.
	Probabilities []float64
	// Spread is the standard deviation, over an ensemble's members, of Value or of the probability of Class.
	Spread float64
	// Interval holds the bounds between which the true value lies for nine in ten graphs like the held-out
	// ones of the training. It is wider for a graph that is unlike the training's. It is nil for classes, and if
	// fewer than nine were held out.
	Interval []float64

	deviation float64 // of the training's values
}

// Format writes a value on the target's scale with at least so many significant digits, and with more
// if the training's values lay far from zero and close together.
func (a Answer) Format(value float64, digits int) string {
	return strconv.FormatFloat(value, 'g', task.Digits(value, a.deviation, digits), 64)
}

// String gives the answer in a few words, such as "active, probability 0.83 ± 0.05".
func (a Answer) String() string {
	text, spread := a.Label, ""
	if a.Spread > 0 {
		spread = fmt.Sprintf(" ± %.2g", a.Spread)
	}
	switch {
	case !isFinite(a.Value + floats.Sum(a.Probabilities)):
		text = "no answer"
	case len(a.Probabilities) > 0 && a.Spread > 0:
		text += fmt.Sprintf(", probability %.2f ± %.2f", a.Probabilities[a.Class], a.Spread)
	case len(a.Probabilities) > 0:
		text += fmt.Sprintf(", probability %.2f", a.Probabilities[a.Class])
	case a.Interval != nil:
		text = fmt.Sprintf("%s%s, %d%% interval %s to %s", a.Format(a.Value, 4), spread, task.IntervalPercent, a.Format(a.Interval[0], 4), a.Format(a.Interval[1], 4))
	case a.Label == "":
		text = a.Format(a.Value, 4) + spread
	}
	if a.Target != "" {
		return a.Target + ": " + text
	}
	return text
}

// setTask also fills in the exported fields that tell of the task.
func (m *Model) setTask(t task.Task) {
	m.task, m.Task, m.Targets, m.ClassNames = t, t.Kind, nil, nil
	for _, own := range t.Each() {
		target := Target{Name: own.Name}
		if t.Kind == data.Classification {
			target.ClassNames = own.Names
		}
		m.Targets = append(m.Targets, target)
	}
	if len(t.ByTarget) == 0 {
		m.ClassNames = m.Targets[0].ClassNames
	}
}

// newPrediction returns a prediction with the answers, and nothing else.
func (m *Model) newPrediction(whole task.Answer) (p Prediction) {
	for i, a := range whole.Each() {
		answer := Answer{Target: m.Targets[i].Name, Class: a.Class, Label: strings.Join(a.Words, " "), Value: a.Value, Spread: a.Spread, Interval: a.Interval}
		answer.deviation = m.task.Each()[i].Scale
		if m.Task == data.Classification {
			answer.Label, answer.Probabilities = m.Targets[i].ClassNames[a.Class], a.Probabilities()
		}
		p.Answers = append(p.Answers, answer)
	}
	if len(whole.ByTarget) == 0 {
		p.Class, p.Value = whole.Class, whole.Value
	}
	return p
}
