package task

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data"
)

// Several targets share one network. Each has a position among its outputs, and is otherwise a task
// of its own, on the graphs for which it is known.

// known returns those of the picked graphs that have a target.
func known(d *data.Dataset, picked []int) []int {
	return slices.DeleteFunc(slices.Clone(picked), func(i int) bool { return !d.HasTarget(i) })
}

func newSeveral(d *data.Dataset, train []int, classWeights string) (Task, error) {
	t, cells := Task{Kind: d.Task()}, 0
	for i, target := range d.Targets {
		only := d.Only(i)
		own := known(only, train)
		if len(own) == 0 {
			return t, fmt.Errorf("no training graph has a value for the target %q", target.Name)
		}
		single, err := New(only, own, classWeights)
		if err != nil {
			return t, fmt.Errorf("the target %q: %w", target.Name, err)
		}
		single.Name = target.Name
		t.ByTarget = append(t.ByTarget, single)
		cells += len(own)
	}
	t.TargetWeight = float64(len(train)) / float64(cells)
	return t, nil
}

func (t Task) checkSeveral() error {
	for _, single := range t.ByTarget {
		if single.Kind != t.Kind || single.Kind == data.Naming || len(single.ByTarget) > 0 {
			return errors.New("the targets are not all classes or all values")
		}
		if err := single.Check(); err != nil {
			return err
		}
	}
	return nil
}

// Each returns the task of each target: the ByTarget, or the task itself.
func (t Task) Each() []Task {
	if len(t.ByTarget) > 0 {
		return t.ByTarget
	}
	return []Task{t}
}

// headOfSeveral gives every position as many choices as the target with the most classes has.
func (t Task) headOfSeveral() Head {
	h := Head{Positions: len(t.ByTarget), Several: true}
	for _, single := range t.ByTarget {
		h.Choices = max(h.Choices, single.Head().Choices)
	}
	return h
}

func (t *Targets) rowOfSeveral(i int) []float32 {
	row := make([]float32, 2*len(t.byTarget))
	wanted, weights := row[:len(t.byTarget)], row[len(t.byTarget):]
	for target, single := range t.byTarget {
		if single.dataset.HasTarget(i) {
			own := single.Row(i)
			wanted[target], weights[target] = own[0], own[1]*float32(t.TargetWeight)
		}
	}
	return row
}

func (t Task) answerOfSeveral(members [][]float64) (a Answer) {
	choices := t.Head().Choices
	for target, single := range t.ByTarget {
		own := make([][]float64, len(members))
		for i, outputs := range members {
			own[i] = outputs[target*choices:][:single.Head().Choices]
			if len(own[i]) < choices { // the other choices are no classes of this target
				own[i] = normalise(slices.Clone(own[i]))
			}
		}
		a.ByTarget = append(a.ByTarget, single.Answer(own...))
	}
	return a
}

func (t *Tally) resultOfSeveral() Result {
	r, defined := Result{Graphs: int(t.graphs), Scores: map[string]float64{}}, map[string]float64{}
	for _, single := range t.byTarget {
		own := single.Result()
		r.ByTarget = append(r.ByTarget, own)
		for name, score := range own.Scores {
			r.Scores[name] += score
			defined[name]++
		}
	}
	for name, count := range defined {
		r.Scores[name] /= count
	}
	return r
}

// Each returns the answer for each target: the ByTarget, or the answer itself.
func (a Answer) Each() []Answer {
	if len(a.ByTarget) > 0 {
		return a.ByTarget
	}
	return []Answer{a}
}
