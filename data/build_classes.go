package data

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// setTarget reads a column as classes or as values.
func (d *Dataset) setTarget(s text.Column, task Task, positive string) (err error) {
	if task == Classification || task == "" && !looksMeasured(s) {
		return d.setClasses(s, positive)
	}
	if at := slices.IndexFunc(s.Texts, censored.MatchString); at >= 0 {
		return s.Places(at).Fault(`%.40q in %q is a bound, and not a value: write a number or leave the cell empty; `+
			`ReadOptions.Task = "classification" makes each text a class`, s.Texts[at], s.Name)
	}
	if positive != "" {
		return s.Places(0).Fault("the target %q is a number, and has no positive class", s.Name)
	}
	d.Values, err = s.Numbers(true)
	return err
}

// censored matches a measurement that lay beyond an assay's range, such as ">10000".
var censored = regexp.MustCompile(`^(?:[<>]=?|[≤≥~]) *[-+−]?[.,]?\d`)

// looksMeasured holds for fractions, and for more different numbers than classes usually are.
func looksMeasured(s text.Column) bool {
	bare := text.Column{Texts: slices.Clone(s.Texts)}
	bounds := 0
	for i, text := range bare.Texts {
		if censored.MatchString(text) {
			bare.Texts[i] = strings.TrimLeft(text, "<>=≤≥~ ")
			bounds++
		}
	}
	names, _ := bare.Categories()
	whole, fractions, words := bare.Looks()
	if bounds == whole+fractions { // bounds alone, such as "<0.5" and ">0.5", are classes
		return false
	}
	repeated := 2*len(names) <= len(s.Texts)
	manyClasses := repeated && text.Lists(draft.ClassKeys, s.Name)
	manyNumbers := len(names) > text.MaxNumberedClasses+words && !manyClasses
	return whole+fractions >= words && (fractions > 0 || manyNumbers || bounds > 0 && !repeated)
}

// setClasses numbers the column's texts, with the positive class last.
func (d *Dataset) setClasses(s text.Column, positive string) error {
	whole, _, words := s.Looks()
	if at := slices.IndexFunc(s.Texts, func(text string) bool { return strings.EqualFold(text, "nan") }); at >= 0 && whole > 0 {
		return s.Places(at).Fault("the class in %q is NaN: leave it empty if it is not known", s.Name)
	}
	names, positions := d.inOneSpelling(s).Categories()
	counts := map[string]int{}
	for _, at := range positions {
		counts[names[at]]++
	}
	// Among words, None may be a class, as beside Mild and Severe.
	d.ClassNames = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return text.IsMissing(name) && (words == 0 || name != "None") })
	at := likelyPositive(d.ClassNames, counts)
	if positive != "" {
		at = indexOfClass(d.ClassNames, text.Identifier(positive))
		if at < 0 {
			return fmt.Errorf("the positive class %q is not among %.200q", positive, d.ClassNames)
		}
	}
	if at >= 0 {
		last := d.ClassNames[at]
		d.ClassNames = append(slices.Delete(d.ClassNames, at, at+1), last)
	}
	numbers := map[string]int{}
	for class, name := range d.ClassNames {
		numbers[name] = class + 1
	}
	d.Classes = xslices.Map(positions, func(at int) int { return numbers[names[at]] - 1 })
	return nil
}

func indexOfClass(names []string, wanted string) int {
	if at := slices.Index(names, wanted); at >= 0 {
		return at
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) })
}

// fewestLetters is the number of classes from which single letters are an alphabet, in which a is not A.
const fewestLetters = 7

// inOneSpelling writes the texts that differ only in letter case as the first of them is written.
func (d *Dataset) inOneSpelling(s text.Column) text.Column {
	names, _ := s.Categories()
	if len(names) >= fewestLetters && !slices.ContainsFunc(names, func(name string) bool { return len([]rune(name)) > 1 }) {
		return s
	}
	s.Texts = slices.Clone(s.Texts)
	firsts, told := map[string]string{}, map[string]bool{}
	for i, cell := range s.Texts {
		key := text.SpellingKey(cell)
		first := cmp.Or(firsts[key], cell)
		if text.Identifier(first) != text.Identifier(cell) && !told[cell] {
			told[cell] = true
			d.remark("%q and %q are one value of %q", first, cell, s.Name)
		}
		firsts[key], s.Texts[i] = first, first
	}
	return s
}

// The names of classes that a test looks for, and of those that it does not.
var (
	positiveName = regexp.MustCompile(`^(?i)(\+|y|yes|true|pos|positive|active|hit|binder|inhibitor|toxic|mutagen(ic)?|alert|case|patient|sick|ill|diseased?|affected|malignant|tumou?r|cancer|responder|present)s?$`)
	negativeName = regexp.MustCompile(`^(?i)(-|n|no|false|neg|negative|inactive|decoy|clean|safe|control|ctrl|hc|cn|healthy|healthy.control|normal|benign|wt|wild.?type|absent|none|other)s?$`)
	negation     = regexp.MustCompile(`^(?i)(non|not|no|un|in|im)[-_ ]?$`)
)

// likelyPositive returns the position of the class that a person would look for, or −1 unless there are two.
// The names come in sorted order.
func likelyPositive(names []string, counts map[string]int) int {
	if len(names) != 2 {
		return -1
	}
	evidence := func(name, other string) (signs int) {
		prefix, negated := strings.CutSuffix(strings.ToLower(other), strings.ToLower(name))
		for _, sign := range []bool{positiveName.MatchString(name), negativeName.MatchString(other), negated && negation.MatchString(prefix)} {
			if sign {
				signs++
			}
		}
		return signs
	}
	first, second := names[0], names[1]
	if text.IsNumber(first) && text.IsNumber(second) || text.TruthOf(second) == "1" {
		return 1
	}
	if cmp.Or(evidence(first, second)-evidence(second, first), counts[second]-counts[first]) > 0 {
		return 0
	}
	return 1
}
