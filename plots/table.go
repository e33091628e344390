package plots

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Table is rows of text under a header.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string

	emphasis map[[2]int]Emphasis
}

// Add appends a row. A float64 is written with six digits, and anything else as fmt.Sprint does.
func (t *Table) Add(cells ...any) {
	row := make([]string, len(cells))
	for i, cell := range cells {
		if x, ok := cell.(float64); ok {
			cell = strconv.FormatFloat(x, 'g', 6, 64)
		}
		row[i] = fmt.Sprint(cell)
	}
	t.Rows = append(t.Rows, row)
}

func (t Table) lines() [][]string { return append([][]string{t.Header}, t.Rows...) }

// CSV returns the header and the rows. Text that a spreadsheet would run as a formula gets a
// leading apostrophe.
func (t Table) CSV() []byte {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	for _, line := range t.lines() {
		safe := make([]string, len(line))
		for i, cell := range line {
			if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(cell, "=+-@\t\r") == 0 {
				cell = "'" + cell
			}
			safe[i] = cell
		}
		_ = w.Write(safe) // a buffer takes every write
	}
	w.Flush()
	return text.Bytes()
}

// String returns the table in aligned columns, above its caption.
func (t Table) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, line := range t.lines() {
		if len(line) > 0 {
			fmt.Fprintln(w, strings.Join(line, "\t"))
		}
	}
	_ = w.Flush() // a builder takes every write
	return strings.TrimSpace(text.String() + t.Caption)
}
