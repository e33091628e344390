package plots

import (
	"fmt"
	"regexp"
	"strings"
)

// Emphasis sets a cell of a Table off. Values may be combined with |.
type Emphasis int

// The kinds of emphasis. CSV and plain text show neither.
const (
	Bold Emphasis = 1 << iota
	Underlined
)

// Emphasise adds emphasis to the cell Rows[row][column].
func (t *Table) Emphasise(row, column int, e Emphasis) {
	if t.emphasis == nil {
		t.emphasis = map[[2]int]Emphasis{}
	}
	t.emphasis[[2]int{row, column}] |= e
}

// marked returns the header and the rows, escaped, and with each emphasis applied by its format.
func (t Table) marked(escape func(string) string, bold, underlined string) (lines [][]string) {
	for at, line := range t.lines() {
		cells := make([]string, len(line))
		for column, cell := range line {
			cell, e := escape(cell), t.emphasis[[2]int{at - 1, column}]
			if e&Underlined != 0 {
				cell = fmt.Sprintf(underlined, cell)
			}
			if e&Bold != 0 {
				cell = fmt.Sprintf(bold, cell)
			}
			cells[column] = cell
		}
		lines = append(lines, cells)
	}
	return lines
}

var markdownSpecial = regexp.MustCompile("[\\\\`*_\\[\\]<>|~$&#]")

func escapeMarkdown(text string) string {
	return markdownSpecial.ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// Markdown returns the table as GitHub reads it, above its caption, with all text escaped.
func (t Table) Markdown() string {
	var text strings.Builder
	for at, cells := range t.marked(escapeMarkdown, "**%s**", "<ins>%s</ins>") {
		if fmt.Fprintf(&text, "| %s |\n", strings.Join(cells, " | ")); at == 0 {
			text.WriteString(strings.Repeat("| --- ", len(cells)) + "|\n")
		}
	}
	return strings.TrimSpace(text.String()+"\n"+escapeMarkdown(t.Caption)) + "\n"
}

var escapeLaTeX = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`, "~", `\textasciitilde{}`, "^", `\textasciicircum{}`,
	"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "[", "{[}", "*", "{*}", "\n", " ", "\r", " ",
	"±", `$\pm$`, "×", `$\times$`, "·", `$\cdot$`, "−", `$-$`, "–", "--", "λ", `$\lambda$`, "ρ", `$\rho$`, "Δ", `$\Delta$`,
).Replace

// latex returns a table environment that needs no package, with all text escaped.
func (t Table) latex() string {
	var text strings.Builder
	fmt.Fprintf(&text, "\\begin{table}\n\\centering\n\\caption{%s}\n\\begin{tabular}{l%s}\n\\hline\n", escapeLaTeX(t.Caption), strings.Repeat("r", max(0, len(t.Header)-1)))
	for at, cells := range t.marked(escapeLaTeX, `\textbf{%s}`, `\underline{%s}`) {
		if text.WriteString(strings.Join(cells, " & ") + " \\\\\n"); at == 0 {
			text.WriteString("\\hline\n")
		}
	}
	return text.String() + "\\hline\n\\end{tabular}\n\\end{table}\n"
}
