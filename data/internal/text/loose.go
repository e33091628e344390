package text

import (
	"bytes"
	"iter"
	"regexp"
	"slices"
	"strings"
)

// IsComment reports whether a line starts with # or %.
func IsComment(text string) bool { return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "%") }

// Loose is a file of values that may have no header, and whose separator nobody has declared:
// a list of edges or an adjacency matrix.
type Loose struct {
	File, Text string
	// Titles counts the lines above a spreadsheet's values.
	Titles int
	// common is the separator that all the first lines have, or 0.
	common byte
}

// Separators are in the order in which they are tried. A comma comes last, since it may be a decimal mark.
const Separators = ";\t,"

// separatorOf returns the first of the candidates that all the lines have, or 0.
func separatorOf[Line string | []byte](candidates string, lines ...Line) byte {
	for i := range len(candidates) {
		having := 0
		for having < len(lines) && bytes.IndexByte([]byte(lines[having]), candidates[i]) >= 0 {
			having++
		}
		if having == len(lines) {
			return candidates[i]
		}
	}
	return 0
}

func hasSeparator(line string) bool {
	return strings.ContainsAny(strings.Trim(line, Separators), Separators)
}

// NewLoose finds the titles and the separator of a file.
func NewLoose(file string, text []byte) Loose {
	t := Loose{File: file, Text: string(text)}
	var first []string
	var numbers []int
	for at, line := range t.Lines() {
		if len(first) == MaxTitleLines {
			break
		}
		first, numbers = append(first, line), append(numbers, at.Line)
	}
	if last := len(first) - 1; last >= 0 && (t.IsSpreadsheet(first[last]) || strings.Contains(first[last], "\t")) {
		titles := slices.IndexFunc(first, hasSeparator)
		if titles > 0 && !slices.ContainsFunc(first[:titles], IsAllNumbers) {
			t.Titles, first = numbers[titles-1], first[titles:]
		}
	}
	t.common = separatorOf(Separators, first...)
	return t
}

func IsAllNumbers(line string) bool {
	return !slices.ContainsFunc(strings.Fields(strings.Trim(line, Separators)), func(word string) bool { return !IsNumber(word) })
}

// EveryLine yields the lines that hold more than separators, without the spaces around them.
func (t Loose) EveryLine() iter.Seq2[Place, string] {
	return func(yield func(Place, string) bool) {
		at := Place{File: t.File}
		for line := range strings.Lines(t.Text) {
			at.Line++
			line = strings.TrimSpace(line)
			at.semicolons = t.common == ';'
			if at.Line > t.Titles && strings.Trim(line, ",; \t") != "" && !yield(at, line) {
				return
			}
		}
	}
}

// Lines is EveryLine without the comments.
func (t Loose) Lines() iter.Seq2[Place, string] {
	return func(yield func(Place, string) bool) {
		for at, line := range t.EveryLine() {
			if !IsComment(line) && !yield(at, line) {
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

// Fields splits a line at the file's separator, or else at its semicolons, its tabs, or its commas or spaces.
func (t Loose) Fields(line string) []string {
	fields := t.split(line)
	if len(fields) == 1 && strings.Contains(fields[0], " ") { // a spreadsheet took the whole line for one cell
		return t.split(fields[0])
	}
	return fields
}

// split takes nothing in quotes or in a tuple for a separator.
func (t Loose) split(line string) (fields []string) {
	masked := line
	if strings.Contains(line, `"`) || strings.HasPrefix(line, "(") {
		masked = enclosed.ReplaceAllStringFunc(line, func(part string) string { return strings.Repeat("x", len(part)) })
	}
	separator := string(t.separator(masked))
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
	return Trimmed(fields)
}

// separator prefers the file's separator to the line's own.
func (t Loose) separator(line string) byte {
	separator := t.common
	inherited := separator != 0 && strings.IndexByte(line, separator) >= 0
	if !inherited {
		separator = separatorOf(Separators, line)
	}
	firstWord, _, hasSpaces := strings.Cut(line, " ")
	hasDecimalCommas := (t.common == ',' || separator == ',') && hasSpaces && decimalCommas.MatchString(line)
	commaFollowsSpace := separator == ',' && !inherited && !strings.Contains(firstWord, ",")
	if separator == 0 || hasDecimalCommas || commaFollowsSpace {
		return ' '
	}
	return separator
}

// IsSpreadsheet reports whether a line is a row of a spreadsheet, whose columns could mean anything.
func (t Loose) IsSpreadsheet(line string) bool {
	plainList := Extension(t.File) == ".txt" || Extension(t.File) == ".edges" || Extension(t.File) == ".edgelist"
	return !plainList && hasSeparator(line) && !decimalCommas.MatchString(line)
}
