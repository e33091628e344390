package nb

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"

	"github.com/grwnn/grwnn/plots"
)

// A mark is one thing that a panel draws, as values under the names of their columns.
type mark map[string]any

var markColumns = []string{"panel", "series", "x", "y", "row", "column", "vertex", "label", "neighbour", "weight", "value", "spread", "band"}

// mostMarks bounds what a figure's numbers may add to a notebook.
var mostMarks = map[role]int{result: 5000, frame: 200, passing: 0}

// numbers returns what a figure draws, with a row for each mark, or no rows if there are too many.
func numbers(f plots.Figure, r role) plots.Table {
	var marks []mark
	used := map[string]any{}
	for i, panel := range f.Panels {
		title, own := marksOf(panel)
		for m := range own {
			if len(marks) == mostMarks[r] {
				return plots.Table{}
			}
			if len(f.Panels) > 1 {
				m["panel"] = cmp.Or(title, strconv.Itoa(i+1))
			}
			marks = append(marks, m)
			maps.Copy(used, m)
		}
	}
	table := plots.Table{Header: slices.DeleteFunc(slices.Clone(markColumns), func(column string) bool { return used[column] == nil })}
	for _, m := range marks {
		row := make([]string, len(table.Header))
		for i, column := range table.Header {
			if value, has := m[column]; has {
				row[i] = fmt.Sprint(value)
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func marksOf(panel plots.Panel) (title string, marks iter.Seq[mark]) {
	switch p := panel.(type) {
	case plots.Chart:
		return cmp.Or(p.Title, p.YLabel), slices.Values(points(p))
	case plots.Heat:
		return p.Title, entries(p)
	case plots.Drawing:
		return p.Title, slices.Values(verticesAndEdges(p))
	case plots.Intervals:
		var rows []mark
		for _, row := range p.Rows {
			rows = append(rows, mark{"row": row.Name, "value": row.Value, "spread": row.Spread, "band": row.Band})
		}
		return p.Title, slices.Values(rows)
	}
	return "", slices.Values([]mark{})
}

func points(c plots.Chart) (marks []mark) {
	for _, s := range c.Series {
		for i, y := range s.Y {
			m := mark{"series": s.Name, "x": elementOr(s.X, i, float64(i+1)), "y": y}
			if i < len(s.Spread) {
				m["spread"] = s.Spread[i]
			}
			marks = append(marks, m)
		}
	}
	return marks
}

// entries yields one mark at a time, since a large matrix is given up after its first few rows.
func entries(h plots.Heat) iter.Seq[mark] {
	return func(yield func(mark) bool) {
		rows, columns := h.Values.Dims()
		for at := range rows * columns {
			i, j := at/columns, at%columns
			if !yield(mark{"row": nameOf(h.Rows, i), "column": nameOf(h.Columns, j), "value": h.Values.At(i, j)}) {
				return
			}
		}
	}
}

// verticesAndEdges numbers the vertices, because labels such as an atom's element are not unique.
func verticesAndEdges(d plots.Drawing) (marks []mark) {
	for v := range d.Graph.Order() {
		m := mark{"vertex": v}
		if v < len(d.Labels) {
			m["label"] = d.Labels[v]
		}
		if v < len(d.Values) {
			m["value"] = d.Values[v]
		}
		marks = append(marks, m)
	}
	for e := range d.Graph.Edges() {
		marks = append(marks, mark{"vertex": e.From, "neighbour": e.To, "weight": e.Weight})
	}
	return marks
}

func nameOf(names []string, i int) string { return elementOr(names, i, strconv.Itoa(i)) }

func elementOr[T any](values []T, i int, otherwise T) T {
	if i < len(values) {
		return values[i]
	}
	return otherwise
}
