package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// graphColumns hands out the graphs' columns, each for one role.
type graphColumns struct {
	about *properties
	rows  []int
	free  []string // the names, with "" for those that are taken
}

// take returns the first of the named columns that is free. Its texts are nil if there is none.
func (c *graphColumns) take(names ...string) series {
	at := indexOfName(c.free, names...)
	if at < 0 {
		return series{}
	}
	c.free[at] = ""
	return c.about.series(at, c.rows)
}

// takeListed takes the columns of a list with commas, or the one whose name is the whole list.
// It returns the names among builtIn that no column has, and an error for any other.
func (c *graphColumns) takeListed(list string, builtIn ...string) (columns []series, others []string, err error) {
	if whole := c.take(list); whole.texts != nil {
		return []series{whole}, nil, nil
	}
	for _, name := range commaList(list) {
		switch column := c.take(name); {
		case column.texts != nil:
			columns = append(columns, column)
		case indexOfName(builtIn, name) >= 0:
			others = append(others, plain(name))
		case indexOfName(c.about.names, name) >= 0:
			return nil, nil, fmt.Errorf("the column %q is named twice", name)
		default:
			return nil, nil, fmt.Errorf("the graphs have no column %q; they have %.300q", name, c.about.names)
		}
	}
	return columns, others, nil
}

func (c *graphColumns) left() []string {
	return slices.DeleteFunc(slices.Clone(c.free), func(name string) bool { return name == "" })
}

// orUsual returns the columns, or if there are none, the first with one of the usual names.
func (c *graphColumns) orUsual(columns []series, usual []string) []series {
	if len(columns) > 0 {
		return columns
	}
	if found := c.take(usual...); found.texts != nil {
		return []series{found}
	}
	return nil
}

// takeGroups takes the columns whose names say that they are groups.
func (c *graphColumns) takeGroups() (groups []series) {
	for at, name := range c.free {
		if !isGroupName(name) {
			continue
		}
		column := c.about.series(at, c.rows)
		if kinds, _ := column.categories(); len(kinds) >= fewestGroups || !kindName.MatchString(plain(name)) {
			groups = append(groups, c.take(name))
		}
	}
	return groups
}

func commaList(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// namedColumns returns the graphs' columns that the options name, whether or not a comma is part of a name.
func (o ReadOptions) namedColumns() []string {
	return slices.Concat([]string{o.Target, o.Group, o.Split}, commaList(o.Target), commaList(o.Group))
}

// setTargets finds the targets, the groups and the split among the graphs' columns, for these rows.
func (d *draft) setTargets(rows []int) error {
	o, file := d.options, place{file: d.about.places[0].file}
	if o.NoTarget {
		return nil
	}
	columns := graphColumns{&d.about, rows, slices.Clone(d.about.names)}
	targets, _, targetErr := columns.takeListed(o.Target)
	groups, keywords, groupErr := columns.takeListed(o.Group, byScaffold, byGraph, none)
	splits, _, splitErr := columns.takeListed(o.Split)
	if err := cmp.Or(targetErr, groupErr, splitErr); err != nil {
		return file.located(err)
	}
	if len(splits) > 1 {
		return file.fault("the split must be one column, not %q", o.Split)
	}
	targets = columns.orUsual(targets, targetKeys)
	splits = columns.orUsual(splits, splitKeys)
	usualGroups := columns.takeGroups()

	switch left := columns.left(); {
	case len(targets) > 0:
	case len(left) == 1:
		targets = columns.orUsual(nil, left)
	case len(left) > 1:
		d.dataset.notice("there is no target unless ReadOptions.Target names one of these columns, or several with commas: %s", listed(left))
	default:
		targets, usualGroups = targetAmong(usualGroups)
	}
	if len(targets) == 0 {
		return nil
	}
	if err := d.dataset.setOneOrSeveral(targets, o); err != nil {
		return err
	}
	d.grouping = grouping{named: groups, usual: usualGroups, keywords: keywords, splits: splits}
	for _, name := range columns.left() {
		d.grouping.others = append(d.grouping.others, columns.take(name))
	}
	return nil
}

// targetAmong takes a column such as "group" for the target, as in patients and controls.
func targetAmong(groups []series) (target, rest []series) {
	for at, s := range groups {
		if name := plain(s.name); name == "group" || kindName.MatchString(name) {
			return []series{s}, slices.Delete(groups, at, at+1)
		}
	}
	return nil, groups
}

// setNumberedTarget takes the targets from rows that have no header.
func (d *Dataset) setNumberedTarget(file string, rows [][]string, o ReadOptions) error {
	if len(rows[0]) > 1 && o.Target == "" {
		d.remark("%s has %d columns, and the first is the target", file, len(rows[0]))
	}
	var targets []series
	for number := range strings.SplitSeq(cmp.Or(o.Target, "1"), ",") {
		column, err := strconv.Atoi(strings.TrimSpace(number))
		if err != nil || column < 1 || column > len(rows[0]) {
			return place{file: file}.fault("the target is %q, but must be a column's number, from 1 to %d", number, len(rows[0]))
		}
		s := series{fmt.Sprint("column ", column), make([]string, len(rows)), func(row int) place { return place{file: file, line: row + 1} }}
		for i, row := range rows {
			if n, err := parseInt([]byte(row[column-1])); err == nil {
				s.texts[i] = strconv.Itoa(n)
			} else if !isMissing(row[column-1]) {
				s.texts[i] = row[column-1]
			}
		}
		targets = append(targets, s)
	}
	return d.setOneOrSeveral(targets, o)
}
