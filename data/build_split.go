package data

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data/internal/text"
)

var errDividesGroup = errors.New("divides the group")

var partNames = map[string]int{"train": 0, "training": 0, "valid": 1, "validation": 1, "val": 1, "dev": 1, "test": 2, "testing": 2}

// split is a column that divides the graphs: into train, validation and test if byName, and else into test parts.
type split struct {
	column string
	parts  [][]int
	byName bool
}

// readSplit returns nil if the column is of no use.
func (d *Dataset) readSplit(s text.Column) (*split, error) {
	isPart := func(cell string) bool { _, is := partNames[text.Plain(cell)]; return is }
	names, positions := s.Categories()
	byName := slices.ContainsFunc(names, isPart)
	parts, partOfGroup := make([][]int, max(3, len(names))), map[string]int{}
	for i, cell := range s.Texts {
		if !d.HasTarget(i) {
			continue
		}
		if cell == "" || byName && !isPart(cell) {
			return nil, s.Places(i).Fault("%q is %.40q, but must be train, validation or test throughout, or a fold's name throughout", s.Name, cell)
		}
		part := positions[i]
		if byName {
			part = partNames[text.Plain(cell)]
		}
		parts[part] = append(parts[part], i)
		if len(d.Groups) > 0 {
			if other, met := partOfGroup[d.Groups[i]]; met && other != part {
				return nil, s.Places(i).Fault(`the column %q %w %.40q; ReadOptions.Group = "none" allows that`, s.Name, errDividesGroup, d.Groups[i])
			}
			partOfGroup[d.Groups[i]] = part
		}
	}
	if byName && len(parts[0]) == 0 {
		d.notice("%q marks no graph as train, so it is not used", s.Name)
		return nil, nil
	}
	if !byName {
		parts = slices.DeleteFunc(parts, func(part []int) bool { return len(part) == 0 })
	}
	if len(parts) < 2 || len(parts) > 100 {
		return nil, s.Places(0).Fault("%q names %d folds, but there must be from 2 to 100", s.Name, len(parts))
	}
	return &split{s.Name, parts, byName}, nil
}

// folds adds the validation graphs that the split does not give.
func (s *split) folds(d *Dataset) *Folds {
	deal := newDealer(d.withTwinsGrouped(), 0)
	folds := &Folds{Origin: fmt.Sprintf("from the column %q", s.column)}
	if !s.byName {
		folds.All = deal.folds(s.parts)
		return folds
	}
	train, validation, test := s.parts[0], s.parts[1], s.parts[2]
	if len(validation) == 0 {
		train, validation = deal.holdOut(train)
		folds.Origin += ", with a tenth of its training graphs for validation"
	}
	folds.All = []Fold{{0, train, validation, test}}
	return folds
}
