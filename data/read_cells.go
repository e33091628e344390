package data

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// series is one column, for some rows.
type series struct {
	name   string
	texts  []string
	places func(row int) place
}

func isMissing(text string) bool {
	return slices.Contains([]string{"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}, text)
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(withPoint(text), 64)
	return err == nil
}

// looks counts the whole numbers, the other numbers, and the words among the texts that are not missing.
func (s series) looks() (whole, fractions, words int) {
	for _, text := range s.texts {
		switch x, err := strconv.ParseFloat(withPoint(text), 64); {
		case isMissing(text):
		case err != nil && !math.IsInf(x, 0) && !grouped.MatchString(text):
			words++
		case err == nil && x == math.Trunc(x) && !math.IsInf(x, 0):
			whole++
		default:
			fractions++
		}
	}
	return whole, fractions, words
}

// isNumeric holds for numbers alone, and for real or many different numbers among which a few words must be mistakes.
func (s series) isNumeric() bool {
	whole, fractions, words := s.looks()
	if words == 0 || fractions > 0 {
		return whole+fractions >= max(1, words)
	}
	distinct, _ := s.categories()
	return whole > 10*words && len(distinct) > maxNumberedClasses+words
}

// isTruths holds if every value is true or false, in any of their spellings.
func (s series) isTruths() bool {
	return !slices.ContainsFunc(s.texts, func(text string) bool { return truthOf(text) == "" && !isMissing(text) })
}

// numbers parses the series. If gaps are allowed, an empty cell or NA is NaN.
func (s series) numbers(gaps bool) ([]float64, error) {
	values, parser := make([]float64, len(s.texts)), decimals{column: s.name}
	for i, text := range s.texts {
		var err error
		if gaps && isMissing(text) && !strings.EqualFold(text, "nan") {
			values[i] = math.NaN()
		} else if values[i], err = parser.parse(s.places(i), text); err != nil {
			return nil, err
		}
	}
	return values, parser.finish()
}

// categories returns the distinct texts, in the order of their values if they are numbers, and each row's position among them.
func (s series) categories() (names []string, positions []int) {
	var seen numbering
	number := seen.of
	if s.isTruths() {
		number = seen.ofAnySpelling
	}
	positions = make([]int, len(s.texts))
	for i, text := range s.texts {
		positions[i] = number(identifier(text))
	}
	names = slices.Sorted(slices.Values(seen.texts))
	if s.isTruths() && slices.Contains(names, "1") != slices.Contains(names, "0") { // "1" and "false": true comes last
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(truthOf(a), truthOf(b)) })
	} else if _, _, words := (series{texts: names}).looks(); words == 0 {
		value := func(text string) float64 {
			x, _ := strconv.ParseFloat(withPoint(text), 64) // a missing one is 0
			return x
		}
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(value(a), value(b)) })
	}
	rank := make([]int, len(names))
	for at, name := range names {
		rank[seen.of(name)] = at
	}
	for i := range positions {
		positions[i] = rank[positions[i]]
	}
	return names, positions
}

var (
	grouped   = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2}([,.' \x{a0}\x{202f}]\d{3})+([,.]\d+)?$`)
	oneGroup  = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}$`)
	withPoint = strings.NewReplacer(",", ".", "−", "-").Replace
)

// spellingKey is equal for texts that differ only in letter case, in their characters' forms or by a full stop.
func spellingKey(text string) string {
	return strings.TrimRight(strings.ToLower(norm.NFKC.String(text)), ".")
}

// tellLookalikes gives a notice if two of a column's categories may be one that was typed in two ways.
func (d *Dataset) tellLookalikes(column string, names []string) {
	spellings := map[string]string{}
	for _, name := range names {
		key := spellingKey(name)
		if other, met := spellings[key]; met {
			d.notice("%q and %q are different values of %q", other, name, column)
			return
		}
		spellings[key] = name
	}
}

// decimals parses one column of numbers, which has decimal points or decimal commas throughout.
type decimals struct {
	column                string
	point, comma, unclear error // the first of each, as the fault that it may turn out to be
}

func (d *decimals) parse(at place, text string) (float64, error) {
	x, err := strconv.ParseFloat(withPoint(text), 64)
	switch {
	case text == "":
		return 0, at.fault("the value of %q is missing", d.column)
	case err != nil && grouped.MatchString(text):
		return 0, at.fault("%.40q in %q has a thousands separator: save the numbers without one", text, d.column)
	case err != nil || !(math.Abs(x) <= math.MaxFloat32):
		return 0, at.fault("%.40q in %q is not a finite number within the range of float32", text, d.column)
	case strings.Contains(text, "."):
		if d.point == nil {
			d.point = at.fault("%.40q has a point, but other values of %q have a comma: use one decimal mark, and no thousands separator", text, d.column)
		}
	case !strings.Contains(text, ",") || d.comma != nil:
	case !at.semicolons && oneGroup.MatchString(text):
		d.unclear = cmp.Or(d.unclear, at.fault("the comma of %.40q in %q may be a decimal mark or a thousands separator: write decimals with a point, and no separator", text, d.column))
	default:
		d.comma = at.fault("a decimal comma")
	}
	return x, nil
}

// finish returns an error if the column's commas are ambiguous.
func (d *decimals) finish() error {
	if d.comma != nil {
		return d.point
	}
	return d.unclear
}
