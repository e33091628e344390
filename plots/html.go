package plots

import (
	_ "embed"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// Widths, in characters.
const (
	longestUnbroken = 30  // a longer cell is a sentence, which may take several lines
	longestPinned   = 24  // longer names would leave a phone no room for the other columns
	longestHeading  = 12  // a longer heading may break between its words
	screenWidth     = 105 // what the column of a notebook or a page holds
	paperWidth      = 118 // what a sheet of A4 holds in smaller type, even in a font as wide as DejaVu
)

//go:embed table.css
var tableSheet string

// tableStyle is the style sheet on one line and without its comments, since every table carries it.
var tableStyle = regexp.MustCompile(`(?s)(\s|/\*.*?\*/)+`).ReplaceAllString(tableSheet, " ")

// HTML returns the table and its caption, with all text escaped.
//
// No number or name is broken over lines. A table that does not fit scrolls under its pinned header and
// first column, and says so. In print it is cut into parts, each of which repeats the rows' names.
func (t Table) HTML() string {
	widths := t.widths()
	all := make([]int, len(widths))
	for column := range all {
		all[column] = column
	}
	parts := partsThatFit(widths, t.nameColumns())

	// What is written in style attributes also holds in a notebook that is not trusted, where the sheet is removed.
	classes, sign, printed := "grwnn-table", ` style="display:none"`, ""
	if len(widths) > 0 && widths[0] <= longestPinned {
		classes += " pinned"
	}
	if totalWidth(widths, all) > screenWidth {
		classes, sign = classes+" wide", ""
	}
	if len(parts) > 1 {
		classes += " cut"
		for _, columns := range parts {
			printed += t.htmlColumns(columns)
		}
		printed = `<div class="parts" style="display:none">` + printed + "</div>"
	}
	text := fmt.Sprintf(`<div class="%s"><style>%s</style><div class="more"%s>Scroll sideways for all %d columns →</div>`+
		`<div class="scrolls" style="overflow-x:auto">%s</div>%s</div>`, classes, tableStyle, sign, len(widths), t.htmlColumns(all), printed)
	if t.Caption != "" {
		text += "<p>" + html.EscapeString(t.Caption) + "</p>"
	}
	return text
}

// widths returns the length of each column's longest line.
func (t Table) widths() (widths []int) {
	for _, line := range t.lines() {
		for column, cell := range line {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			widths[column] = max(widths[column], min(utf8.RuneCountInString(cell), longestUnbroken))
		}
	}
	return widths
}

// nameColumns returns the columns that name a row: the first, the second if the first does not tell the
// rows apart, and any without a heading that follow.
func (t Table) nameColumns() []int {
	names := []int{0}
	if len(t.Header) > 1 && t.repeatsAName() {
		names = append(names, 1)
	}
	for len(names) < len(t.Header) && t.Header[len(names)] == "" {
		names = append(names, len(names))
	}
	return names
}

// repeatsAName tells whether two rows begin with the same cell.
func (t Table) repeatsAName() bool {
	seen := map[string]bool{}
	for _, row := range t.Rows {
		if len(row) == 0 {
			continue
		}
		if seen[row[0]] {
			return true
		}
		seen[row[0]] = true
	}
	return false
}

// totalWidth adds up the widths of some columns, with the room between them.
func totalWidth(widths, columns []int) (total int) {
	for _, column := range columns {
		total += widths[column] + 2
	}
	return total
}

// partsThatFit shares out the columns among as few parts as fit a page. Each part begins with the names.
func partsThatFit(widths, names []int) (parts [][]int) {
	for column := len(names); column < len(widths); column++ {
		last := len(parts) - 1
		if last >= 0 && totalWidth(widths, append(parts[last], column)) <= paperWidth {
			parts[last] = append(parts[last], column)
		} else {
			parts = append(parts, append(slices.Clone(names), column))
		}
	}
	return parts
}

// htmlColumns returns a table element with some of the columns.
func (t Table) htmlColumns(columns []int) string {
	var text strings.Builder
	plain, marked := t.lines(), t.marked(html.EscapeString, "<b>%s</b>", "<u>%s</u>")
	writeRow := func(tag string, at int) {
		text.WriteString("<tr>")
		for _, column := range columns {
			if column < len(plain[at]) {
				fmt.Fprintf(&text, "<%s%s>%s</%[1]s>", tag, wrapping(plain[at][column], at == 0), marked[at][column])
			}
		}
		text.WriteString("</tr>\n")
	}
	text.WriteString(`<table style="margin-left:0;table-layout:auto"><thead>`)
	writeRow("th", 0)
	text.WriteString("</thead><tbody>")
	for row := range t.Rows {
		writeRow("td", row+1)
	}
	return text.String() + "</tbody></table>"
}

// wrapping stands on each cell, because JupyterLab's own style breaks a cell whatever its table says.
func wrapping(cell string, isHeading bool) string {
	length := utf8.RuneCountInString(cell)
	if length > longestUnbroken {
		return ` style="min-width:12em;overflow-wrap:anywhere"`
	}
	if isHeading && length > longestHeading && strings.Contains(cell, " ") {
		return ""
	}
	if strings.ContainsAny(cell, " -–/") {
		return ` style="white-space:nowrap"`
	}
	return ""
}
