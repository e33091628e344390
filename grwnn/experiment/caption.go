package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/gomlx/compute/support/xslices"
)

// provenance is method with the dataset's notices, for a figure that is passed on alone.
func provenance(s *Subject, level Level, records []Record) string {
	text := method(s, level, records)
	if s.Dataset != nil && len(s.Dataset.Notices) > 0 {
		text += " " + strings.Join(s.Dataset.Notices, ". ") + "."
	}
	return text
}

// method says at which level, when and where the records were made.
func method(s *Subject, level Level, records []Record) string {
	text := fmt.Sprintf("Level %s, ", level)
	if first := records[0].Settings; first.Epochs > 0 {
		epochs := func(r Record) int { return r.Settings.Epochs }
		most := slices.Max(xslices.Map(records, epochs))
		text += fmt.Sprintf("preset %s, %s %s, ", first.Preset, listed(records, epochs), english.PluralWord(most, "epoch", ""))
	}
	lambda := records[0].Settings.Lambda
	if lambda > 0 && !slices.ContainsFunc(records, func(r Record) bool { return r.Settings.Lambda != lambda }) {
		text += "λ = " + fraction(lambda) + ", "
	}
	return text + fmt.Sprintf("%s. Folds: %s.", origin(records), s.id.FoldsOrigin)
}

// origin says when and where the records were made.
func origin(records []Record) string {
	if len(records) == 0 {
		return "none"
	}
	earlier := slices.DeleteFunc(slices.Clone(records), func(r Record) bool { return r.New })
	days := listed(earlier, func(r Record) string { return r.Finished.Format("2006-01-02") })
	when := fmt.Sprintf("%s computed just now and %d recorded earlier (%s)", counted(len(records)-len(earlier), "run"), len(earlier), days)
	switch len(earlier) {
	case len(records):
		when = "recorded earlier (" + days + ")"
	case 0:
		when = "computed just now"
	}
	return when + " on " + listed(records, func(r Record) string { return r.Backend + " (" + r.Hardware + ")" })
}

// provenance ends an exhibit's caption: it says where the records are from, and what to know of the datasets.
func (s *results) provenance() string { return origin(s.records()) + "." + s.remarks }

// extent says how many folds and epochs the cells have, for the caption inside its picture.
func (s *results) extent() string {
	var ran []outcome
	for _, c := range s.columns {
		ran = append(ran, slices.DeleteFunc(slices.Clone(c.cells), func(o outcome) bool { return !o.ran() })...)
	}
	if len(ran) == 0 {
		return ""
	}
	return fmt.Sprintf("Folds: %s. Epochs: %s.",
		listed(ran, func(o outcome) int { return o.folds }), listed(s.records(), func(r Record) int { return r.Settings.Epochs }))
}

// listed writes the distinct values of some things in order, with commas.
func listed[T any, V cmp.Ordered](things []T, value func(T) V) string {
	values := slices.Compact(slices.Sorted(slices.Values(xslices.Map(things, value))))
	return strings.Join(xslices.Map(values, func(v V) string { return fmt.Sprint(v) }), ", ")
}

// counted writes "1 fold" or "3 folds".
func counted(n int, noun string) string { return english.Plural(n, noun, "") }

// fraction writes λ as the paper does, where it is one over a whole number. A model with no λ gets a dash.
func fraction(lambda float64) string {
	if lambda == 0 {
		return "–"
	}
	if inverse := math.Round(1 / lambda); inverse > 1 && math.Abs(inverse*lambda-1) < 1e-12 {
		return fmt.Sprintf("1/%.0f", inverse)
	}
	return fmt.Sprintf("%.4g", lambda)
}
