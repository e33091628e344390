package text

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
)

// Column holds the cells of one column, and knows the line of each.
type Column struct {
	Name   string
	Texts  []string
	Places func(row int) Place
}

// IsMissing holds for the ways in which programs write that a value is not known.
func IsMissing(text string) bool {
	return slices.Contains([]string{"", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None"}, text)
}

// IsNumber holds for a number with a decimal point or a decimal comma.
func IsNumber(text string) bool {
	_, err := strconv.ParseFloat(WithPoint(text), 64)
	return err == nil
}

// Looks counts the whole numbers, the other numbers, and the words among the texts that are not missing.
func (c Column) Looks() (whole, fractions, words int) {
	for _, text := range c.Texts {
		switch x, err := strconv.ParseFloat(WithPoint(text), 64); {
		case IsMissing(text):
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

// IsNumeric holds for numbers alone, and for real or many different numbers among which a few words must be mistakes.
func (c Column) IsNumeric() bool {
	whole, fractions, words := c.Looks()
	if words == 0 || fractions > 0 {
		return whole+fractions >= max(1, words)
	}
	distinct, _ := c.Categories()
	return whole > 10*words && len(distinct) > MaxNumberedClasses+words
}

// isTruths holds if every value is true or false, in any of their spellings.
func (c Column) isTruths() bool {
	return !slices.ContainsFunc(c.Texts, func(text string) bool { return TruthOf(text) == "" && !IsMissing(text) })
}

// Numbers parses the column. If gaps are allowed, an empty cell or NA is NaN.
func (c Column) Numbers(gaps bool) ([]float64, error) {
	values, parser := make([]float64, len(c.Texts)), Decimals{Column: c.Name}
	for i, text := range c.Texts {
		var err error
		if gaps && IsMissing(text) && !strings.EqualFold(text, "nan") {
			values[i] = math.NaN()
		} else if values[i], err = parser.Parse(c.Places(i), text); err != nil {
			return nil, err
		}
	}
	return values, parser.Finish()
}

// Categories returns the distinct texts, in the order of their values if they are numbers, and each row's position among them.
func (c Column) Categories() (names []string, positions []int) {
	var seen Numbering
	number := seen.Of
	if c.isTruths() {
		number = seen.OfAnySpelling
	}
	positions = xslices.Map(c.Texts, func(text string) int { return number(Identifier(text)) })
	names = slices.Sorted(slices.Values(seen.Texts))
	if c.isTruths() && slices.Contains(names, "1") != slices.Contains(names, "0") { // "1" and "false": true comes last
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(TruthOf(a), TruthOf(b)) })
	} else if _, _, words := (Column{Texts: names}).Looks(); words == 0 {
		value := func(text string) float64 {
			x, _ := strconv.ParseFloat(WithPoint(text), 64) // a missing one is 0
			return x
		}
		slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(value(a), value(b)) })
	}
	rank := make([]int, len(names))
	for at, name := range names {
		rank[seen.Of(name)] = at
	}
	return names, xslices.Gather(rank, positions)
}

// MaxNumberedClasses is the most distinct whole numbers that are taken for classes unasked.
const MaxNumberedClasses = 20
