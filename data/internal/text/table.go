package text

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode"
)

// MaxTitleLines is how far down a header is looked for.
const MaxTitleLines = 100

// Table is a table with a header, as a spreadsheet saves it.
type Table struct {
	Place     // of the header
	Header    []string
	separator rune
	body      []byte
	// Taken lists the columns that have a role.
	Taken []int
}

func NewCSVReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord, r.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return r
}

// FindTable takes as the header the first line that has one name from each list. It returns nil if none has.
func FindTable(name string, text []byte, needed ...[]string) *Table {
	return FindTableBy(",;\t|", MaxTitleLines, name, text, needed...)
}

// FindTableBy looks at so many lines, and takes the separator that gives the most columns.
func FindTableBy(separators string, lines int, name string, text []byte, needed ...[]string) (best *Table) {
	for line := 1; best == nil && line <= lines && len(text) > 0; line++ {
		var first []byte
		first, text, _ = bytes.Cut(text, []byte("\n"))
		if !bytes.ContainsFunc(first, unicode.IsLetter) {
			continue
		}
		for _, separator := range separators {
			header, err := NewCSVReader(first, separator).Read()
			if err != nil || best != nil && len(header) <= len(best.Header) {
				continue
			}
			index := IndexNames(header...)
			if !slices.ContainsFunc(needed, func(names []string) bool { return index.Find(names...) < 0 }) {
				best = &Table{Place: Place{name, line, separator == ';'}, Header: Trimmed(header), separator: separator, body: text}
			}
		}
		if best != nil && bytes.HasPrefix(first, []byte(`"`)) && best.hasRowNames() {
			best.Header = append([]string{""}, best.Header...)
		}
	}
	if best != nil && len(best.Header) == 0 {
		return nil
	}
	return best
}

// hasRowNames reports whether the first row starts with a quoted name that the header has no column for, as R writes it.
func (t *Table) hasRowNames() bool {
	row, err := NewCSVReader(t.body, t.separator).Read()
	return err == nil && bytes.HasPrefix(t.body, []byte(`"`)) && len(Trimmed(row)) == len(t.Header)+1
}

// CellAt returns "" for the column −1.
func CellAt(cells []string, column int) string {
	if column < 0 {
		return ""
	}
	return cells[column]
}

// Trimmed drops the spaces around cells, and empty cells at the end.
func Trimmed(cells []string) []string {
	end := 0
	for i := range cells {
		if cells[i] = strings.TrimSpace(cells[i]); cells[i] != "" {
			end = i + 1
		}
	}
	return cells[:end]
}

// Take returns the position of the first of the named columns, or −1, and adds it to Taken.
func (t *Table) Take(names ...string) int {
	free := slices.Clone(t.Header)
	for _, at := range t.Taken {
		free[at] = ""
	}
	at := IndexOfName(free, names...)
	if at >= 0 {
		t.Taken = append(t.Taken, at)
	}
	return at
}

// Rest returns the named columns that are not taken. Pandas writes its index with no name.
func (t *Table) Rest() (columns []int) {
	for at, name := range t.Header {
		if !slices.Contains(t.Taken, at) && name != "" && !strings.HasPrefix(name, "Unnamed: ") {
			columns = append(columns, at)
		}
	}
	return columns
}

// Each calls visit with the cells of each row, as many as the header has. It skips blank rows,
// comments and repeats of the header.
func (t *Table) Each(visit func(at Place, cells []string) error) error {
	seen := map[string]bool{}
	for _, name := range t.Header {
		if name != "" && seen[strings.ToLower(name)] {
			return t.Fault("two columns are called %.40q", name)
		}
		seen[strings.ToLower(name)] = true
	}
	for r := NewCSVReader(t.body, t.separator); ; {
		all, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return CSVError(t.File, t.Line, err)
		}
		at, cells := t.Place, Trimmed(all)
		line, _ := r.FieldPos(0)
		switch at.Line += line; {
		case len(cells) == 0, slices.Equal(cells, t.Header), len(all) < len(t.Header) && strings.HasPrefix(cells[0], "#"):
		case len(cells) > len(t.Header) || len(all) < len(t.Header):
			return at.Fault("%d values, but the header on line %d has %d", len(all), t.Line, len(t.Header))
		default:
			if err := visit(at, all[:len(t.Header)]); err != nil {
				return at.Located(err)
			}
		}
	}
}
