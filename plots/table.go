package plots

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Table is rows of text under a header.
type Table struct {
	Caption string
	Header  []string
	Rows    [][]string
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

// HTML returns the table and its caption, with all text escaped.
func (t Table) HTML() string {
	var text strings.Builder
	row := func(tag string, cells []string) {
		text.WriteString("<tr>")
		for _, cell := range cells {
			fmt.Fprintf(&text, "<%s>%s</%[1]s>", tag, html.EscapeString(cell))
		}
		text.WriteString("</tr>\n")
	}
	text.WriteString(`<table style="margin-left:0"><thead>`)
	row("th", t.Header)
	text.WriteString("</thead><tbody>")
	for _, cells := range t.Rows {
		row("td", cells)
	}
	text.WriteString("</tbody></table>")
	if t.Caption != "" {
		text.WriteString("<p>" + html.EscapeString(t.Caption) + "</p>")
	}
	return text.String()
}

// Exhibit is a figure with its caption, a short table to read, and all its numbers.
type Exhibit struct {
	Figure           Figure
	Caption          string
	Summary, Numbers Table
}

// Save writes name.svg, .png and .pdf, the numbers to name.csv, and the rest to name.txt.
// It creates the folder if need be.
func (e *Exhibit) Save(name string) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	for _, extension := range []string{".svg", ".png", ".pdf"} {
		if err := e.Figure.Save(name + extension); err != nil {
			return err
		}
	}
	if err := os.WriteFile(name+".csv", e.Numbers.CSV(), 0o644); err != nil {
		return err
	}
	return os.WriteFile(name+".txt", []byte(e.String()+"\n"), 0o644)
}

// String returns the caption and the summary.
func (e *Exhibit) String() string { return e.Caption + "\n\n" + e.Summary.String() }
