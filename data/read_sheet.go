package data

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// maxTitleLines is how far down a header is looked for.
const maxTitleLines = 100

// sheet is a table with a header, as a spreadsheet saves it.
type sheet struct {
	place     // of the header
	header    []string
	separator rune
	body      []byte
}

func newCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// findSheet takes as the header the first line that has one name from each list. It returns nil if none has.
func findSheet(name string, text []byte, needed ...[]string) *sheet {
	return findSheetBy(",;\t|", maxTitleLines, name, text, needed...)
}

// findSheetBy looks at so many lines, and takes the separator that gives the most columns.
func findSheetBy(separators string, lines int, name string, text []byte, needed ...[]string) (best *sheet) {
	for line := 1; best == nil && line <= lines && len(text) > 0; line++ {
		var first []byte
		first, text, _ = bytes.Cut(text, []byte("\n"))
		if !bytes.ContainsFunc(first, unicode.IsLetter) {
			continue
		}
		for _, separator := range separators {
			header, err := newCSVReader(first, separator).Read()
			if err != nil || best != nil && len(header) <= len(best.header) {
				continue
			}
			index := indexNames(header...)
			if !slices.ContainsFunc(needed, func(names []string) bool { return index.find(names...) < 0 }) {
				best = &sheet{place{name, line, separator == ';'}, trimmed(header), separator, text}
			}
		}
		if best != nil && bytes.HasPrefix(first, []byte(`"`)) && best.hasRowNames() {
			best.header = append([]string{""}, best.header...)
		}
	}
	if best != nil && len(best.header) == 0 {
		return nil
	}
	return best
}

// hasRowNames reports whether the first row starts with a quoted name that the header has no column for, as R writes it.
func (s *sheet) hasRowNames() bool {
	row, err := newCSVReader(s.body, s.separator).Read()
	return err == nil && bytes.HasPrefix(s.body, []byte(`"`)) && len(trimmed(row)) == len(s.header)+1
}

func cellAt(cells []string, column int) string {
	if column < 0 {
		return ""
	}
	return cells[column]
}

// trimmed drops the spaces around cells, and empty cells at the end.
func trimmed(cells []string) []string {
	end := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}

// take returns the position of the first of the named columns, or −1, and withdraws it from rest.
func (s *sheet) take(taken *[]int, names ...string) int {
	free := slices.Clone(s.header)
	for _, at := range *taken {
		free[at] = ""
	}
	at := indexOfName(free, names...)
	if at >= 0 {
		*taken = append(*taken, at)
	}
	return at
}

// rest returns the named columns that are not taken. Pandas writes its index with no name.
func (s *sheet) rest(taken []int) (columns []int) {
	for at, name := range s.header {
		if !slices.Contains(taken, at) && name != "" && !strings.HasPrefix(name, "Unnamed: ") {
			columns = append(columns, at)
		}
	}
	return columns
}

// each calls visit with the cells of each row, as many as the header has. It skips blank rows,
// comments and repeats of the header.
func (s *sheet) each(visit func(at place, cells []string) error) error {
	seen := map[string]bool{}
	for _, name := range s.header {
		if name != "" && seen[strings.ToLower(name)] {
			return s.fault("two columns are called %.40q", name)
		}
		seen[strings.ToLower(name)] = true
	}
	for r := newCSVReader(s.body, s.separator); ; {
		all, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return csvError(s.file, s.line, err)
		}
		at, cells := s.place, trimmed(all)
		line, _ := r.FieldPos(0)
		switch at.line += line; {
		case len(cells) == 0, slices.Equal(cells, s.header), len(all) < len(s.header) && strings.HasPrefix(cells[0], "#"):
		case len(cells) > len(s.header) || len(all) < len(s.header):
			return at.fault("%d values, but the header on line %d has %d", len(all), s.line, len(s.header))
		default:
			if err := visit(at, all[:len(s.header)]); err != nil {
				return at.located(err)
			}
		}
	}
}
