package data

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// maxNumberedClasses is the most distinct whole numbers that are taken for classes unasked.
const maxNumberedClasses = 20

// setTargets finds the target, the groups and the split among the graphs' columns, for these rows.
func (d *draft) setTargets(rows []int) error {
	o, free, file := d.options, slices.Clone(d.about.names), place{file: d.about.places[0].file}
	if o.NoTarget {
		return nil
	}
	var target, group, split series
	roles := []struct {
		found *series
		given string
		usual []string
	}{{&target, o.Target, targetKeys}, {&group, o.Group, groupKeys}, {&split, o.Split, splitKeys}}
	take := func(found *series, names ...string) {
		if at := indexOfName(free, names...); at >= 0 && found.texts == nil {
			*found, free[at] = d.about.series(at, rows), ""
		}
	}
	for _, role := range roles {
		if take(role.found, role.given); role.given != "" && role.found.texts == nil {
			return file.fault("the graphs have no column %q; they have %.300q", role.given, d.about.names)
		}
	}
	for _, role := range roles {
		take(role.found, role.usual...)
	}
	left := slices.DeleteFunc(slices.Clone(free), func(name string) bool { return name == "" })
	if len(left) == 1 {
		take(&target, left[0])
	} else if len(left) == 0 && target.texts == nil && o.Group == "" && plain(group.name) == "group" { // as in patients and controls
		target, group = group, series{}
	}
	if target.texts == nil {
		if len(left) > 0 {
			d.dataset.notice("there is no target unless you name one of these columns: %s", listed(left))
		}
		return nil
	}
	if err := d.dataset.setTarget(target, o); err != nil {
		return err
	}
	d.dataset.notice("the target is %q, for %s", target.name, d.dataset.Task())
	if err := d.dataset.setGroups(group); err != nil {
		return err
	}
	return d.dataset.setSplit(split)
}

// setNumberedTarget takes the target from rows that have no header.
func (d *Dataset) setNumberedTarget(file string, rows [][]string, o ReadOptions) error {
	column, err := strconv.Atoi(cmp.Or(o.Target, "1"))
	if err != nil || column < 1 || column > len(rows[0]) {
		return place{file: file}.fault("the target is %q, but must be a column's number, from 1 to %d", o.Target, len(rows[0]))
	}
	if len(rows[0]) > 1 && o.Target == "" {
		d.notice("%s has %d columns, and the first is the target", file, len(rows[0]))
	}
	s := series{fmt.Sprint("column ", column), make([]string, len(rows)), func(row int) place { return place{file: file, line: row + 1} }}
	for i, row := range rows {
		if n, err := parseInt([]byte(row[column-1])); err == nil {
			s.texts[i] = strconv.Itoa(n)
		} else if !isMissing(row[column-1]) {
			s.texts[i] = row[column-1]
		}
	}
	return d.setTarget(s, o)
}

func (d *Dataset) setTarget(s series, o ReadOptions) (err error) {
	names, classes := s.categories()
	whole, fractions, words := s.looks()
	if o.Task == "" && s.isNumeric() && (fractions > 0 || len(names) > maxNumberedClasses && !lists(classKeys, s.name)) || o.Task == Regression {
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
	if unknown := len(slices.DeleteFunc(upTo(len(s.texts)), d.HasTarget)); err == nil && unknown > 0 {
		d.notice("%d graphs have no value for %q, and are in no fold", unknown, s.name)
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

func (d *Dataset) setGroups(s series) error {
	for i, text := range s.texts {
		if text == "" && d.HasTarget(i) {
			return s.places(i).fault("the value of %q is missing", s.name)
		}
		d.Groups = append(d.Groups, identifier(text))
	}
	if s.texts != nil {
		d.notice("no fold divides a value of %q", s.name)
	}
	return nil
}

var partNames = map[string]int{"train": 0, "training": 0, "valid": 1, "validation": 1, "val": 1, "dev": 1, "test": 2, "testing": 2}

// setSplit takes the names of the three parts as one fold, and any other values as a test part each.
func (d *Dataset) setSplit(s series) error {
	if s.texts == nil {
		return nil
	}
	isPart := func(text string) bool { _, is := partNames[plain(text)]; return is }
	names, positions := s.categories()
	byName := slices.ContainsFunc(names, isPart)
	parts, partOfGroup := make([][]int, max(3, len(names))), map[string]int{}
	for i, text := range s.texts {
		if !d.HasTarget(i) {
			continue
		}
		if text == "" || byName && !isPart(text) {
			return s.places(i).fault("%q is %.40q, but must be train, validation or test throughout, or a fold's name throughout", s.name, text)
		}
		part := positions[i]
		if byName {
			part = partNames[plain(text)]
		}
		if parts[part] = append(parts[part], i); len(d.Groups) > 0 {
			if other, met := partOfGroup[d.Groups[i]]; met && other != part {
				return s.places(i).fault("the column %q divides the group %.40q", s.name, d.Groups[i])
			}
			partOfGroup[d.Groups[i]] = part
		}
	}
	deal := dealer{d, rand.New(rand.NewPCG(0, 0))}
	d.Folds = &Folds{Origin: fmt.Sprintf("from the column %q", s.name)}
	if !byName {
		if parts = slices.DeleteFunc(parts, func(part []int) bool { return len(part) == 0 }); len(parts) < 2 || len(parts) > 100 {
			return s.places(0).fault("%q names %d folds, but there must be from 2 to 100", s.name, len(parts))
		}
		d.Folds.All = deal.folds(parts)
		return nil
	}
	if len(parts[0]) == 0 {
		d.Folds = nil
		d.notice("%q marks no graph as train, so it is not used", s.name)
		return nil
	}
	if len(parts[1]) == 0 {
		parts[0], parts[1] = deal.holdOut(parts[0])
		d.Folds.Origin += ", with a tenth of its training graphs for validation"
	}
	d.Folds.All = []Fold{{0, parts[0], parts[1], parts[2]}}
	return nil
}
