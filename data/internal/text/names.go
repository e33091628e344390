package text

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/gomlx/gomlx/support/xslices"
	"golang.org/x/text/unicode/norm"
)

// Plain reduces a column's name to what must match.
func Plain(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune("_-.#\ufeff", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFC.String(name))
}

// NameIndex finds names in a list, in a time that does not grow with the list.
type NameIndex struct{ exact, reduced map[string]int }

func IndexNames(names ...string) NameIndex {
	index := NameIndex{map[string]int{}, map[string]int{}}
	for at, name := range slices.Backward(names) {
		index.exact[name] = at
		index.reduced[Plain(name)] = at
	}
	delete(index.exact, "")
	delete(index.reduced, "")
	return index
}

// Find returns the position of the first of the wanted names that there is, or −1.
func (index NameIndex) Find(wanted ...string) int {
	for _, name := range wanted {
		if at, found := index.exact[name]; found {
			return at
		}
		if at, found := index.reduced[Plain(name)]; found {
			return at
		}
	}
	return -1
}

// Lists reports whether a column is one of the names, or an entry of one, as x[2] is of x.
func (index NameIndex) Lists(column string) bool { return index.Find(column, ArrayOf(column)) >= 0 }

// ArrayOf returns the x of x[2].
func ArrayOf(column string) string {
	array, _, _ := strings.Cut(column, "[")
	return array
}

// IndexOfName and Lists are NameIndex.Find and NameIndex.Lists for a list that is searched once.
func IndexOfName(names []string, wanted ...string) int { return IndexNames(names...).Find(wanted...) }
func Lists(names []string, column string) bool         { return IndexNames(names...).Lists(column) }

// FirstAbsent returns the first of the wanted names that is neither a column nor an array of columns.
func FirstAbsent(wanted, columns []string) (name string, absent bool) {
	index := IndexNames(slices.Concat(columns, xslices.Map(columns, ArrayOf))...)
	for _, name := range wanted {
		if index.Find(name) < 0 {
			return name, true
		}
	}
	return "", false
}

// Listed joins names for a message, and counts the rest of a long list.
func Listed(names []string) string {
	if len(names) > 8 {
		return fmt.Sprintf("%s and %d more", Listed(names[:6]), len(names)-6)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

var wholeAsReal = regexp.MustCompile(`^(-?\d+)[.,]0$`)

// Identifier writes 7.0 as 7. Pandas writes the first for a column of whole numbers that has a gap.
// It also composes accents, which a Mac may store apart from their letters.
func Identifier(text string) string {
	if strings.HasSuffix(text, "0") && wholeAsReal.MatchString(text) {
		return text[:len(text)-2]
	}
	return norm.NFC.String(text)
}

// TruthOf returns "1" or "0" for the ways in which programs write true and false, and "" for any other text.
func TruthOf(text string) string {
	switch text {
	case "1", "true", "True", "TRUE":
		return "1"
	case "0", "false", "False", "FALSE":
		return "0"
	}
	return ""
}

// longWhole matches what NumPy and spreadsheets make of a whole number, such as 7.00 and 7.000e+00.
var longWhole = regexp.MustCompile(`^-?\d+([.,]00+|([.,]\d+)?[eE]\+\d\d)$`)

// NameID is what must be equal in two names of one vertex or graph in a table.
func NameID(typed string) string {
	if strings.ContainsAny(typed, ".,+") && longWhole.MatchString(typed) {
		if number, err := ParseInt([]byte(WithPoint(typed))); err == nil && !grouped.MatchString(typed) {
			return strconv.Itoa(number)
		}
	}
	return Identifier(typed)
}

// CommaList splits an option at its commas.
func CommaList(list string) (names []string) {
	for name := range strings.SplitSeq(list, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// SpellingKey is equal for texts that differ only in letter case, in their characters' forms or by a full stop.
func SpellingKey(text string) string {
	return strings.TrimRight(strings.ToLower(norm.NFKC.String(text)), ".")
}

// SameValue reports whether two cells differ only in their spelling.
func SameValue(a, b string) bool {
	return a == b || SpellingKey(Identifier(a)) == SpellingKey(Identifier(b)) || TruthOf(a) != "" && TruthOf(a) == TruthOf(b)
}
