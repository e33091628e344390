package experiment

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
)

// provenance is method with the dataset's notices, for a figure that is passed on alone.
func provenance(s *Subject, level Level, records []Record) string {
	text := method(s, level, records)
	if s.Dataset != nil && len(s.Dataset.Notices) > 0 {
		text += " " + strings.Join(s.Dataset.Notices, ". ") + "."
	}
	return text
}

// method says at which level, with which settings, when and where the records were made.
func method(s *Subject, level Level, records []Record) string {
	parts, shared := []string{"Level " + string(level)}, sharedSettings(records)
	if first := records[0].Settings; first.Epochs > 0 {
		if !first.Family().Registered {
			parts = append(parts, "preset "+first.Preset)
		}
		epochs := func(r Record) int { return r.Settings.Epochs }
		parts = append(parts, listed(records, epochs)+" "+english.PluralWord(slices.Max(xslices.Map(records, epochs)), "epoch", ""))
	}
	// These are named whatever their values, and the others where they are not the model's defaults.
	named := grwnn.Settings{Model: shared.Model, Preset: shared.Preset, Epochs: shared.Epochs, Lambda: shared.Lambda}
	if shared.HiddenGraphs > 0 && shared.HiddenVertices > 0 {
		named.HiddenGraphs, named.HiddenVertices = shared.HiddenGraphs, shared.HiddenVertices
		parts = append(parts, fmt.Sprintf("%d hidden graphs of %d vertices", shared.HiddenGraphs, shared.HiddenVertices))
	}
	if shared.Lambda > 0 {
		parts = append(parts, "λ = "+fraction(shared.Lambda))
	}
	defaults, _ := named.Resolve(s.dataset()) // the records' own settings were resolved
	others := keep(shared, func(setting model.Setting) bool { return !setting.In(&shared).Equal(setting.In(&defaults)) })
	return strings.Join(slices.Concat(parts, inWords(others), []string{origin(records)}), ", ") + ". Folds: " + s.id.FoldsOrigin + "."
}

// sharedSettings returns those that all the records have in common.
func sharedSettings(records []Record) grwnn.Settings {
	first := records[0].Settings
	return keep(first, func(setting model.Setting) bool {
		return !slices.ContainsFunc(records, func(r Record) bool { return !setting.In(&r.Settings).Equal(setting.In(&first)) })
	})
}

// keep returns s with zero in all settings but the wanted ones.
func keep(s grwnn.Settings, wanted func(model.Setting) bool) grwnn.Settings {
	for _, setting := range model.Declared {
		if !wanted(setting) {
			setting.In(&s).SetZero()
		}
	}
	return s
}

// inWords writes each setting that is not zero, as in "learning rate 0.01".
func inWords(s grwnn.Settings) []string {
	return xslices.Map(optionsOf(reflect.ValueOf(s)), func(f option) string { return strings.TrimSpace(strings.ReplaceAll(f.name, "-", " ") + " " + f.value) })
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
