package data

import (
	"iter"
	"regexp"
	"strings"
)

func isComment(text string) bool { return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "%") }

// looseText is a file of values that may have no header, and whose separator nobody has declared:
// a list of edges or an adjacency matrix.
type looseText struct {
	file, text string
	// commas is true if the first lines all have one, which then separates values that may have spaces.
	commas bool
}

func newLooseText(file string, text []byte) looseText {
	t := looseText{file, string(text), true}
	for at, line := range t.lines() {
		if at.line > maxTitleLines {
			break
		}
		t.commas = t.commas && strings.Contains(line, ",")
	}
	return t
}

// everyLine yields the lines that hold more than separators, without the spaces around them.
func (t looseText) everyLine() iter.Seq2[place, string] {
	return func(yield func(place, string) bool) {
		at := place{file: t.file}
		for line := range strings.Lines(t.text) {
			at.line++
			line = strings.TrimSpace(line)
			at.semicolons = strings.Contains(line, ";")
			if strings.Trim(line, ",; \t") != "" && !yield(at, line) {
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

// fields splits a line at its semicolons, or else its tabs, or else its commas or spaces. Nothing in
// quotes or in a tuple separates.
func (t looseText) fields(line string) (fields []string) {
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
	case strings.Contains(line, ";"):
		return ";"
	case strings.Contains(line, "\t"):
		return "\t"
	case !strings.Contains(line, ","):
		return " "
	case (t.commas || strings.Contains(firstWord, ",")) && !decimalCommas.MatchString(line):
		return ","
	}
	return " "
}

// isSpreadsheet reports whether a line is a row of a spreadsheet, whose columns could mean anything.
func (t looseText) isSpreadsheet(line string) bool {
	plainList := extension(t.file) == ".txt" || extension(t.file) == ".edges" || extension(t.file) == ".edgelist"
	return !plainList && strings.ContainsAny(line, ",;\t")
}
