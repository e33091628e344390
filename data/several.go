package data

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Target is one of a dataset's several targets. Its other fields are as in [Dataset], so a class is −1
// and a value NaN where it is not known.
type Target struct {
	Name       string
	Classes    []int
	ClassNames []string
	Values     []float64
}

// Only returns the graphs with one of their several Targets alone, and no folds.
func (d *Dataset) Only(target int) *Dataset {
	t := d.Targets[target]
	return &Dataset{Name: d.Name, Graphs: d.Graphs, TargetName: t.Name, Classes: t.Classes, ClassNames: t.ClassNames, Values: t.Values, Groups: d.Groups}
}

// eachTarget returns a dataset for each target: none, the dataset itself, or Only of each of several.
func (d *Dataset) eachTarget() []*Dataset {
	if len(d.Targets) == 0 && d.Task() != "" {
		return []*Dataset{d}
	}
	return xslices.Map(draft.UpTo(len(d.Targets)), d.Only)
}

func (d *Dataset) checkSeveral() error {
	if len(d.Targets) > 0 && len(d.Classes)+len(d.Values)+len(d.Words) > 0 {
		return errors.New("the dataset has several targets, and also classes, values or words")
	}
	for i, t := range d.Targets {
		only := d.Only(i)
		if only.Task() == "" {
			return fmt.Errorf("the target %q has no classes or values", t.Name)
		}
		if only.Task() != d.Task() {
			return fmt.Errorf("the target %q is for %s and %q for %s, but one model has one task: leave one out, or give ReadOptions.Task",
				d.Targets[0].Name, d.Task(), t.Name, only.Task())
		}
		if err := only.checkTarget(); err != nil {
			return fmt.Errorf("the target %q: %w", t.Name, err)
		}
	}
	return nil
}

// setOneOrSeveral makes the columns the dataset's target, or its Targets.
func (d *Dataset) setOneOrSeveral(columns []text.Column, task Task, positive string) error {
	graphs := len(columns[0].Texts)
	if len(columns) == 1 {
		d.TargetName = columns[0].Name
		err := d.setTarget(columns[0], task, positive)
		if err == nil {
			d.tellUnknown(graphs, fmt.Sprintf("%q", columns[0].Name))
		}
		return err
	}
	blanks := 0
	for _, s := range columns {
		var own Dataset
		if err := own.setTarget(s, task, positive); err != nil {
			return fmt.Errorf("the target %q: %w", s.Name, err)
		}
		blanks += len(slices.DeleteFunc(draft.UpTo(graphs), own.HasTarget))
		d.Remarks = append(d.Remarks, own.Remarks...)
		d.Targets = append(d.Targets, Target{s.Name, own.Classes, own.ClassNames, own.Values})
	}
	if blanks > 0 {
		d.remark("%d of their %d cells are blank, and count in neither training nor scores", blanks, graphs*len(columns))
	}
	d.tellUnknown(graphs, "any target")
	return d.checkSeveral()
}

func (d *Dataset) tellUnknown(graphs int, target string) {
	if unknown := len(slices.DeleteFunc(draft.UpTo(graphs), d.HasTarget)); unknown > 0 {
		d.remark("%d graphs have no value for %s, and are in no fold", unknown, target)
	}
}

// rarestTargets gives each graph the stratum that a fold is likeliest to lack: the rarest of its
// targets' classes, or the target with the fewest known values, with its value of that.
func (d *Dataset) rarestTargets() (strata []int, values []float64) {
	graphs := len(d.Graphs)
	strata, values = make([]int, graphs), make([]float64, graphs)
	fewest := slices.Repeat([]int{graphs + 1}, graphs)
	numbered := 0 // strata, by the earlier targets
	for target, t := range d.Targets {
		only, members := d.Only(target), map[int][]int{}
		for i := range graphs {
			if only.HasTarget(i) && t.Classes != nil {
				members[t.Classes[i]] = append(members[t.Classes[i]], i)
			} else if only.HasTarget(i) {
				members[0] = append(members[0], i)
			}
		}
		for class, all := range members {
			for _, i := range all {
				if len(all) >= fewest[i] {
					continue
				}
				fewest[i], strata[i] = len(all), numbered+class
				if t.Values != nil {
					values[i] = t.Values[i]
				}
			}
		}
		numbered += max(1, len(t.ClassNames))
	}
	return strata, values
}
