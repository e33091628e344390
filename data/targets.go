package data

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxNumberedClasses is the most distinct whole numbers that are taken for classes unasked.
const maxNumberedClasses = 20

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
	groups, groupings, groupErr := columns.takeListed(o.Group, byScaffold, byGraph)
	splits, _, splitErr := columns.takeListed(o.Split)
	if err := cmp.Or(targetErr, groupErr, splitErr); err != nil {
		return file.located(err)
	}
	if len(splits) > 1 {
		return file.fault("the split must be one column, not %q", o.Split)
	}
	groupIsNamed := len(groups) > 0
	targets = columns.orUsual(targets, targetKeys)
	groups = columns.orUsual(groups, groupKeys)
	splits = columns.orUsual(splits, splitKeys)

	switch left := columns.left(); {
	case len(targets) > 0:
	case len(left) == 1:
		targets = columns.orUsual(nil, left)
	case len(left) > 1:
		d.dataset.notice("there is no target unless you name one of these columns, or several with commas: %s", listed(left))
	case !groupIsNamed && len(groups) == 1 && plain(groups[0].name) == "group": // as in patients and controls
		targets, groups = groups, nil
	}
	if len(targets) == 0 {
		return nil
	}
	if err := d.dataset.setOneOrSeveral(targets, o); err != nil {
		return err
	}
	if len(targets) == 1 {
		d.dataset.notice("the target is %q, for %s", targets[0].name, d.dataset.Task())
	}
	if left := columns.left(); len(left) > 0 {
		d.dataset.notice("these columns of the graphs are not used: %s", listed(left))
	}
	if err := d.dataset.setGroups(groups, groupings); err != nil {
		return file.located(err)
	}
	if len(splits) == 0 {
		return nil
	}
	err := d.dataset.setSplit(splits[0])
	if errors.Is(err, errDividesGroup) && len(groupings) > 0 && o.Split == "" {
		d.dataset.notice("the column %q would divide a group, so it is not used", splits[0].name)
		return nil
	}
	return err
}

// setNumberedTarget takes the targets from rows that have no header.
func (d *Dataset) setNumberedTarget(file string, rows [][]string, o ReadOptions) error {
	if len(rows[0]) > 1 && o.Target == "" {
		d.notice("%s has %d columns, and the first is the target", file, len(rows[0]))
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

func (d *Dataset) setTarget(s series, o ReadOptions) (err error) {
	names, classes := s.categories()
	whole, fractions, words := s.looks()
	manyClasses := lists(classKeys, s.name) && 2*len(names) <= len(s.texts)
	looksMeasured := s.isNumeric() && (fractions > 0 || len(names) > maxNumberedClasses && !manyClasses)
	if o.Task == "" && looksMeasured || o.Task == Regression {
		if o.Positive != "" {
			return s.places(0).fault("the target %q is a number, and has no positive class", s.name)
		}
		d.Values, err = s.numbers(true)
	} else {
		// Among words, NA and None may be classes. Among numbers they cannot.
		d.ClassNames = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return name == "" || words == 0 && isMissing(name) })
		if at := slices.IndexFunc(s.texts, func(text string) bool { return strings.EqualFold(text, "nan") }); at >= 0 && whole > 0 {
			return s.places(at).fault("the class in %q is NaN: leave it empty if it is not known", s.name)
		}
		d.tellLookalikes(s.name, d.ClassNames)
		err = d.setClasses(names, classes, o.Positive)
	}
	return err
}

// setClasses numbers each graph's name among ClassNames, with the positive one moved to their end.
func (d *Dataset) setClasses(names []string, positions []int, positive string) error {
	if positive != "" {
		at := slices.Index(d.ClassNames, identifier(positive))
		if at < 0 {
			return fmt.Errorf("the positive class %q is not among %.200q", positive, d.ClassNames)
		}
		d.ClassNames = append(slices.Delete(d.ClassNames, at, at+1), identifier(positive))
	}
	numbers := map[string]int{}
	for class, name := range d.ClassNames {
		numbers[name] = class + 1
	}
	for _, at := range positions {
		d.Classes = append(d.Classes, numbers[names[at]]-1)
	}
	return nil
}
