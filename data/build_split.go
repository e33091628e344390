package data

import (
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data/internal/text"
)

var errDividesGroup = errors.New("divides the group")

var splitNames = map[string]int{"train": 0, "training": 0, "valid": 1, "validation": 1, "val": 1, "dev": 1, "test": 2, "testing": 2}

// splitColumn is a column that divides the graphs: into train, validation and test if byName, and else into test splits.
type splitColumn struct {
	column string
	splits [][]int
	byName bool
}

// readSplit returns nil if the column is of no use.
func (d *Dataset) readSplit(s text.Column) (*splitColumn, error) {
	isSplit := func(cell string) bool { _, is := splitNames[text.Plain(cell)]; return is }
	names, positions := s.Categories()
	byName := slices.ContainsFunc(names, isSplit)
	splits, splitOfGroup := make([][]int, max(3, len(names))), map[string]int{}
	for i, cell := range s.Texts {
		if !d.HasTarget(i) {
			continue
		}
		if cell == "" || byName && !isSplit(cell) {
			return nil, s.Places(i).Fault("%q is %.40q, but must be train, validation or test throughout, or a fold's name throughout", s.Name, cell)
		}
		split := positions[i]
		if byName {
			split = splitNames[text.Plain(cell)]
		}
		splits[split] = append(splits[split], i)
		if len(d.Groups) > 0 {
			if other, met := splitOfGroup[d.Groups[i]]; met && other != split {
				return nil, s.Places(i).Fault(`the column %q %w %.40q; ReadOptions.Group = "none" allows that`, s.Name, errDividesGroup, d.Groups[i])
			}
			splitOfGroup[d.Groups[i]] = split
		}
	}
	if byName && len(splits[0]) == 0 {
		d.notice("%q marks no graph as train, so it is not used", s.Name)
		return nil, nil
	}
	if !byName {
		splits = slices.DeleteFunc(splits, func(split []int) bool { return len(split) == 0 })
	}
	if len(splits) < 2 || len(splits) > 100 {
		return nil, s.Places(0).Fault("%q names %d folds, but there must be from 2 to 100", s.Name, len(splits))
	}
	return &splitColumn{s.Name, splits, byName}, nil
}

// folds adds the validation graphs that the split does not give.
func (s *splitColumn) folds(d *Dataset) *Folds {
	deal := newDealer(d.withTwinsGrouped(), 0)
	folds := &Folds{Origin: fmt.Sprintf("from the column %q", s.column)}
	if !s.byName {
		folds.All = deal.folds(s.splits)
		return folds
	}
	train, validation, test := s.splits[0], s.splits[1], s.splits[2]
	if len(validation) == 0 {
		train, validation = deal.holdOut(train)
		folds.Origin += ", with a tenth of its training graphs for validation"
	}
	folds.All = []Fold{{0, train, validation, test}}
	return folds
}
