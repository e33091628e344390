package draft

import (
	"cmp"
	"slices"

	"github.com/grwnn/grwnn/data/internal/text"
)

// EdgeLabels holds the categories of all edges.
type EdgeLabels struct {
	Names   []string
	Texts   [][]string // of each column's categories
	numbers [][]int    // by column, and the edge's row
}

func (l EdgeLabels) differ(a, b Edge) bool {
	return slices.ContainsFunc(l.numbers, func(column []int) bool { return column[a.row] != column[b.row] })
}

// Of returns the columns of labels of these edges.
func (l EdgeLabels) Of(edges []Edge) (columns [][]int) {
	for _, numbers := range l.numbers {
		column := make([]int, len(edges))
		for i, e := range edges {
			column[i] = numbers[e.row]
		}
		columns = append(columns, column)
	}
	return columns
}

// numberEdgeLabels turns the columns that the options name into categories, in the options' order.
func (d *Draft) numberEdgeLabels() (l EdgeLabels, err error) {
	wanted, table := d.Options.EdgeLabel, &d.edges.labels
	if len(wanted) == 0 {
		return l, nil
	}
	if len(d.Molecules.Graphs) > 0 {
		return l, d.FirstFile.Fault("molecules bring the labels of their bonds, so ReadOptions.EdgeLabel has no column to name")
	}
	if err := table.checkSize(); err != nil {
		return l, err
	}
	names, index := table.Names, text.IndexNames(wanted...)
	if d.Options.FromModel && len(table.Places) == 0 { // graphs with no edge lack no label
		return EdgeLabels{wanted, make([][]string, len(wanted)), make([][]int, len(wanted))}, nil
	}
	if name, absent := text.FirstAbsent(wanted, names); absent {
		return l, d.FirstFile.Fault("no edge has a value for %q; ReadOptions.EdgeLabel names another column, and the edges have: %s", name, text.Listed(slices.Concat(names, d.edges.unused.Texts)))
	}
	order, rows := UpTo(len(names)), UpTo(len(table.Places))
	rank := func(column int) int { return index.Find(names[column], text.ArrayOf(names[column])) }
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	for _, column := range order {
		s := table.Column(column, rows)
		texts, numbers := s.Categories()
		if _, fractions, _ := s.Looks(); fractions > 0 && len(texts) > text.MaxNumberedClasses && !d.Options.FromModel {
			return l, d.FirstFile.Fault("%q has %d different real numbers, but an edge's label is a category: use ReadOptions.Weight for a number", s.Name, len(texts))
		}
		l.Names, l.Texts, l.numbers = append(l.Names, s.Name), append(l.Texts, texts), append(l.numbers, numbers)
	}
	return l, nil
}
