package data

import (
	"errors"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// grouping holds the graphs' columns that may bear on the folds.
type grouping struct {
	// named are the options' groups, and usual those whose names say that they are groups.
	named, usual []text.Column
	// keywords are the options' groups that are no columns.
	keywords []string
	// splits has the split, if there is one, and others the columns that have no role.
	splits, others []text.Column
}

// setFolds finds what belongs together, and reads the split. It follows the targets and the features.
func (b *builder) setFolds() error {
	set, g := b.dataset, b.grouping
	if set.Task() == "" {
		return nil
	}
	set.SplitTwins = slices.Contains(g.keywords, draft.None)
	columns, unused := g.columnsFor(set)
	if len(unused) > 0 {
		set.remark("these columns of the graphs are not used: %s", text.Listed(unused))
	}
	for _, s := range columns {
		if err := set.groupByColumn(s); err != nil {
			return err
		}
	}
	if slices.Contains(g.keywords, byScaffold) {
		if !set.areMolecules() {
			return b.draft.FirstFile.Fault("the graphs have no column %q, and scaffolds are computed only for molecules from SMILES or SDF", byScaffold)
		}
		set.groupMolecules(true)
	}
	if slices.Contains(g.keywords, byGraph) {
		set.groupTwins()
	}
	var own *splitColumn
	if len(g.splits) > 0 {
		var err error
		own, err = set.readSplit(g.splits[0])
		asksForGroups := slices.Contains(g.keywords, byScaffold) || slices.Contains(g.keywords, byGraph)
		if errors.Is(err, errDividesGroup) && asksForGroups && b.options.Split == "" {
			set.remark("the column %q would divide a group, so it is not used", g.splits[0].Name)
		} else if err != nil {
			return err
		}
	}
	// A split may divide these, which then still keep its validation graphs apart from its training graphs.
	if !set.SplitTwins && set.areMolecules() && set.Graphs[0].molecule.Parents != nil {
		set.groupMolecules(b.options.Group == "" && len(columns) == 0)
	}
	if own != nil {
		set.Folds = own.folds(set)
	}
	return nil
}

// columnsFor returns the columns whose values no fold divides, and the names of those that have no role.
func (g grouping) columnsFor(d *Dataset) (columns []text.Column, unused []string) {
	columns = g.named
	if len(columns) == 0 && !d.SplitTwins {
		columns = slices.Concat(g.usual, bidsSubjects(d.Graphs))
	}
	if len(columns) == 0 && !d.SplitTwins && len(g.splits) == 0 && !d.areMolecules() {
		columns = d.likelySubjects(slices.Concat(g.others, partsOfNames(d.Graphs)))
	}
	for _, s := range slices.Concat(g.usual, g.others) {
		if !slices.ContainsFunc(columns, func(used text.Column) bool { return used.Name == s.Name }) {
			unused = append(unused, s.Name)
		}
	}
	return columns, unused
}

func (d *Dataset) groupByColumn(s text.Column) error {
	names := make([]string, len(s.Texts))
	for i, cell := range s.Texts {
		if cell == "" && d.HasTarget(i) {
			return s.Places(i).Fault("the value of %q is missing", s.Name)
		}
		names[i] = strings.ToLower(text.NameID(cell))
	}
	d.joinGroups(s.Name, func(i int) []string { return names[i : i+1] })
	return nil
}
