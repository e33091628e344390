package data

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// graphColumns hands out the graphs' columns, each for one role.
type graphColumns struct {
	about *draft.Properties
	rows  []int
	free  []string // the names, with "" for those that are taken
}

// take returns the first of the named columns that is free, or nothing.
func (c *graphColumns) take(names ...string) []text.Column {
	at := text.IndexOfName(c.free, names...)
	if at < 0 {
		return nil
	}
	c.free[at] = ""
	return []text.Column{c.about.Column(c.about.Names[at], c.rows)}
}

// takeListed takes the columns of a list with commas, or the one whose name is the whole list.
// It returns the names among builtIn that no column has, and an error for any other.
func (c *graphColumns) takeListed(list string, builtIn ...string) (columns []text.Column, others []string, err error) {
	if whole := c.take(list); whole != nil {
		return whole, nil, nil
	}
	for _, name := range text.CommaList(list) {
		switch column := c.take(name); {
		case column != nil:
			columns = append(columns, column...)
		case text.IndexOfName(builtIn, name) >= 0:
			others = append(others, text.Plain(name))
		case text.IndexOfName(c.about.Names, name) >= 0:
			return nil, nil, fmt.Errorf("the column %q is named twice", name)
		default:
			return nil, nil, fmt.Errorf("the graphs have no column %q; they have %.300q", name, c.about.Names)
		}
	}
	return columns, others, nil
}

func (c *graphColumns) left() []string {
	return slices.DeleteFunc(slices.Clone(c.free), func(name string) bool { return name == "" })
}

// takeGroups takes the columns whose names say that they are groups.
func (c *graphColumns) takeGroups() (groups []text.Column) {
	for _, name := range c.free {
		if !draft.IsGroupName(name) {
			continue
		}
		if kinds, _ := c.about.Column(name, c.rows).Categories(); len(kinds) >= fewestGroups || !draft.KindName.MatchString(text.Plain(name)) {
			groups = append(groups, c.take(name)...)
		}
	}
	return groups
}

// setTargets finds the targets, the groups and the split among the graphs' columns.
func (b *builder) setTargets() error {
	o, file := b.options, text.Place{File: b.draft.About.Places[0].File}
	if o.NoTarget {
		return nil
	}
	columns := graphColumns{&b.draft.About, b.graphRows, slices.Clone(b.draft.About.Names)}
	targets, _, targetErr := columns.takeListed(o.Target)
	groups, keywords, groupErr := columns.takeListed(o.Group, byScaffold, byGraph, draft.None)
	splits, _, splitErr := columns.takeListed(o.Split)
	if err := cmp.Or(targetErr, groupErr, splitErr); err != nil {
		return file.Located(err)
	}
	if len(splits) > 1 {
		return file.Fault("the split must be one column, not %q", o.Split)
	}
	if targets == nil {
		targets = columns.take(draft.TargetKeys...)
	}
	if splits == nil {
		splits = columns.take(draft.SplitKeys...)
	}
	usualGroups := columns.takeGroups()

	switch left := columns.left(); {
	case len(targets) > 0:
	case len(left) == 1:
		targets = columns.take(left[0])
	case len(left) > 1:
		b.dataset.notice("there is no target unless ReadOptions.Target names one of these columns, or several with commas: %s", text.Listed(left))
	default:
		targets, usualGroups = targetAmong(usualGroups)
	}
	if len(targets) == 0 {
		return nil
	}
	if err := b.dataset.setOneOrSeveral(targets, o.Task, o.Positive); err != nil {
		return err
	}
	b.grouping = grouping{named: groups, usual: usualGroups, keywords: keywords, splits: splits}
	for _, name := range columns.left() {
		b.grouping.others = append(b.grouping.others, columns.take(name)...)
	}
	return nil
}

// targetAmong takes a column such as "group" for the target, as in patients and controls.
func targetAmong(groups []text.Column) (target, rest []text.Column) {
	for at, s := range groups {
		if name := text.Plain(s.Name); name == "group" || draft.KindName.MatchString(name) {
			return []text.Column{s}, slices.Delete(groups, at, at+1)
		}
	}
	return nil, groups
}
