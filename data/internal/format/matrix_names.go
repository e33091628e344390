package format

import (
	"slices"
	"strings"
	"unicode"

	"github.com/grwnn/grwnn/data/internal/text"
)

// A matrix's rows and columns are the same vertices in the same order. Where both have names, this file checks that.

// checkSquare refuses a table of numbers whose rows and columns have mostly the same names, but are not equally many.
func checkSquare(loose text.Loose) error {
	var top text.Place
	var columns, rows []string
	for at, line := range loose.Lines() {
		fields := loose.Fields(line)
		if columns == nil {
			top, columns = at, fields
			continue
		}
		width := len(fields) - 1 // beside the row's name
		fitsHeader := width >= 2 && (len(columns) == width || rows == nil && len(columns) == width+1)
		if !fitsHeader || len(rows) > 2*width || !mostly(fields[1:], isEntry) {
			return nil
		}
		columns = columns[len(columns)-width:] // without the corner
		rows = append(rows, fields[0])
	}
	if len(rows) == len(columns) || mostly(columns, isEntry) || !mostly(rows, text.IndexNames(columns...).Lists) {
		return nil
	}
	more, fewer, has, lacks := rows, columns, "row", "column"
	if len(columns) > len(rows) {
		more, fewer, has, lacks = columns, rows, "column", "row"
	}
	if name, absent := text.FirstAbsent(more, fewer); absent {
		return top.Fault("the matrix has %d rows and %d columns, but must be square: %.40q has a %s and no %s", len(rows), len(columns), name, has, lacks)
	}
	return nil
}

// compareNames refuses a matrix whose rows are in another order than its columns, and tells of a name that only
// one of the two has. Either may merely be numbered, or have names such as V1 throughout.
func (t *edgeTable) compareNames(m *matrixText, rows []string) error {
	columns := m.header
	if columns == nil || slices.Equal(rows, columns) {
		return nil
	}
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	if (countsUp(rows) || countsUp(columns)) && !slices.Equal(sorted(rows), sorted(columns)) {
		return nil
	}
	alike, odd := 0, -1
	for v, name := range rows {
		switch u := slices.Index(columns, name); {
		case isSpelledAs(columns[v], name):
			alike++
		case u >= 0:
			return m.rows[v].at.Fault("the matrix has its rows and its columns in different orders: %.40q is row %d and column %d; sort both alike", name, v+1, u+1)
		case odd < 0:
			odd = v
		}
	}
	if alike > 0 && odd >= 0 {
		t.NoticeOn(m.File, "row %d is called %.40q and its column %.40q, and they are taken for one vertex", odd+1, rows[odd], columns[odd])
	}
	return nil
}

// isSpelledAs allows for R, which writes the column of "1st-Left" as X1st.Left.
func isSpelledAs(column, row string) bool {
	asInR := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			return r
		}
		return '.'
	}, row)
	return column == row || column == asInR || column == "X"+asInR
}
