package data

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

func isComment(text string) bool { return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "%") }

// looseText is a file of values that may have no header, and whose separator nobody has declared:
// a list of edges or an adjacency matrix.
type looseText struct {
	file, text string
	// titles counts the lines above a spreadsheet's values.
	titles int
	// common is the separator that all the first lines have, or "".
	common string
}

const separators = ";\t,"

func hasSeparator(line string) bool {
	return strings.ContainsAny(strings.Trim(line, separators), separators)
}

func newLooseText(file string, text []byte) looseText {
	t := looseText{file: file, text: string(text)}
	var first []string
	var numbers []int
	for at, line := range t.lines() {
		if len(first) == maxTitleLines {
			break
		}
		first, numbers = append(first, line), append(numbers, at.line)
	}
	if last := len(first) - 1; last >= 0 && (t.isSpreadsheet(first[last]) || strings.Contains(first[last], "\t")) {
		titles := slices.IndexFunc(first, hasSeparator)
		if titles > 0 && !slices.ContainsFunc(first[:titles], isAllNumbers) {
			t.titles, first = numbers[titles-1], first[titles:]
		}
	}
	for _, separator := range strings.Split(separators, "") {
		if t.common == "" && !slices.ContainsFunc(first, func(line string) bool { return !strings.Contains(line, separator) }) {
			t.common = separator
		}
	}
	return t
}

func isAllNumbers(line string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.Trim(line, separators)), func(word string) bool { return !isNumber(word) })
}

// everyLine yields the lines that hold more than separators, without the spaces around them.
func (t looseText) everyLine() iter.Seq2[place, string] {
	return func(yield func(place, string) bool) {
		at := place{file: t.file}
		for line := range strings.Lines(t.text) {
			at.line++
			line = strings.TrimSpace(line)
			at.semicolons = t.common == ";"
			if at.line > t.titles && strings.Trim(line, ",; \t") != "" && !yield(at, line) {
				return
			}
		}
	}
}

// lines is everyLine without the comments.
func (t looseText) lines() iter.Seq2[place, string] {
	return func(yield func(place, string) bool) {
		for at, line := range t.everyLine() {
			if !isComment(line) && !yield(at, line) {
				return
			}
		}
	}
}

var (
	// enclosed matches a name in quotes, or a tuple, which networkx writes for the vertices of a grid.
	enclosed = regexp.MustCompile(`"(?:[^"]|"")*"|\([^()]*\)`)
	// decimalCommas matches values with spaces between them, whose only commas stand between digits.
	decimalCommas = regexp.MustCompile(`^([^\s,]+|-?\d+,\d+(?i:e[-+]?\d+)?)( +([^\s,]+|-?\d+,\d+(?i:e[-+]?\d+)?)){2,}$`)
)

// fields splits a line at the file's separator, or else at its semicolons, its tabs, or its commas or spaces.
func (t looseText) fields(line string) []string {
	fields := t.split(line)
	if len(fields) == 1 && strings.Contains(fields[0], " ") { // a spreadsheet took the whole line for one cell
		return t.split(fields[0])
	}
	return fields
}

// split takes nothing in quotes or in a tuple for a separator.
func (t looseText) split(line string) (fields []string) {
	masked := line
	if strings.Contains(line, `"`) || strings.HasPrefix(line, "(") {
		masked = enclosed.ReplaceAllStringFunc(line, func(part string) string { return strings.Repeat("x", len(part)) })
	}
	separator := t.separator(masked)
	for part := range strings.SplitSeq(masked, separator) {
		field := strings.TrimSpace(line[:len(part)])
		line = line[min(len(line), len(part)+1):]
		if field == "" && strings.TrimSpace(separator) == "" { // spaces and tabs may be repeated
			continue
		}
		if len(field) > 1 && strings.HasPrefix(field, `"`) && strings.HasSuffix(field, `"`) {
			field = strings.ReplaceAll(field[1:len(field)-1], `""`, `"`)
		}
		fields = append(fields, field)
	}
	return trimmed(fields)
}

func (t looseText) separator(line string) string {
	firstWord, _, _ := strings.Cut(line, " ")
	switch {
	case t.common == "," && firstWord != line && decimalCommas.MatchString(line):
		return " "
	case t.common != "" && strings.Contains(line, t.common):
		return t.common
	case strings.Contains(line, ";"):
		return ";"
	case strings.Contains(line, "\t"):
		return "\t"
	case strings.Contains(firstWord, ",") && !decimalCommas.MatchString(line):
		return ","
	}
	return " "
}

// isSpreadsheet reports whether a line is a row of a spreadsheet, whose columns could mean anything.
func (t looseText) isSpreadsheet(line string) bool {
	plainList := extension(t.file) == ".txt" || extension(t.file) == ".edges" || extension(t.file) == ".edgelist"
	return !plainList && hasSeparator(line) && !decimalCommas.MatchString(line)
}
