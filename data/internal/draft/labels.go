package draft

import (
	"slices"

	"github.com/gomlx/gomlx/support/xslices"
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
		columns = append(columns, xslices.Map(edges, func(e Edge) int { return numbers[e.row] }))
	}
	return columns
}

// numberEdgeLabels turns the columns that the options name into categories, in the options' order.
func (d *Draft) numberEdgeLabels() error {
	wanted, table, l := d.Options.EdgeLabel, &d.edges.labels, &d.EdgeLabels
	if len(wanted) == 0 {
		return nil
	}
	if len(d.Molecules.Graphs) > 0 {
		return d.FirstFile.Fault("molecules bring the labels of their bonds, so ReadOptions.EdgeLabel has no column to name")
	}
	if err := table.checkSize(); err != nil {
		return err
	}
	names, index := table.Names, text.IndexNames(wanted...)
	if d.Options.FromModel && len(table.Places) == 0 { // graphs with no edge lack no label
		*l = EdgeLabels{wanted, make([][]string, len(wanted)), make([][]int, len(wanted))}
		return nil
	}
	if name, absent := text.FirstAbsent(wanted, names); absent {
		return d.FirstFile.Fault("no edge has a value for %q; ReadOptions.EdgeLabel names another column, and the edges have: %s", name, text.Listed(slices.Concat(names, d.edges.unused.Texts)))
	}
	rank := func(name string) int { return index.Find(name, text.ArrayOf(name)) }
	for _, name := range slices.SortedStableFunc(slices.Values(names), func(a, b string) int { return rank(a) - rank(b) }) {
		s := table.Column(name, UpTo(len(table.Places)))
		texts, numbers := s.Categories()
		if _, fractions, _ := s.Looks(); fractions > 0 && len(texts) > text.MaxNumberedClasses && !d.Options.FromModel {
			return d.FirstFile.Fault("%q has %d different real numbers, but an edge's label is a category: use ReadOptions.Weight for a number", s.Name, len(texts))
		}
		l.Names, l.Texts, l.numbers = append(l.Names, s.Name), append(l.Texts, texts), append(l.numbers, numbers)
	}
	return nil
}
