package data

import (
	"errors"
	"fmt"
	"slices"
)

var errDividesGroup = errors.New("divides the group")

var partNames = map[string]int{"train": 0, "training": 0, "valid": 1, "validation": 1, "val": 1, "dev": 1, "test": 2, "testing": 2}

// setSplit takes the names of the three parts as one fold, and any other values as a test part each.
func (d *Dataset) setSplit(s series) error {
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
		parts[part] = append(parts[part], i)
		if len(d.Groups) > 0 {
			if other, met := partOfGroup[d.Groups[i]]; met && other != part {
				return s.places(i).fault("the column %q %w %.40q", s.name, errDividesGroup, d.Groups[i])
			}
			partOfGroup[d.Groups[i]] = part
		}
	}
	deal := newDealer(d, 0)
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
