package experiment

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/grwnn"
)

// Level is how much of the paper's protocol is run.
type Level string

const (
	// Quick is a real but reduced run, about a minute on two cores.
	Quick Level = "quick"
	// Standard is one setting with the paper's epochs, on all folds where that is affordable.
	Standard Level = "standard"
	// Paper is the whole protocol, for a GPU or a cluster.
	Paper Level = "paper"
)

// Plan says what an experiment runs. Its zero value is level Quick with the paper's settings.
type Plan struct {
	Level Level
	// Settings are those of every run, apart from what the experiment varies.
	// Zero Epochs means the level's.
	Settings grwnn.Settings
	// Folds limits the runs to the first so many folds. Zero means the level's.
	Folds int
	// Lambdas replaces Figure 1b's values of λ. Counts and Sizes replace the points of Figure 2's
	// left and right panel.
	Lambdas       []float64
	Counts, Sizes []int
	Runner
}

// resolve checks the plan, and shortens the training of level Quick.
func (p Plan) resolve(quickEpochs int) (Plan, error) {
	if p.Level = cmp.Or(p.Level, Quick); p.Level == Quick {
		p.Settings.Epochs = cmp.Or(p.Settings.Epochs, quickEpochs)
	}
	if !slices.Contains([]Level{Quick, Standard, Paper}, p.Level) {
		return p, fmt.Errorf("the level is %q, but must be quick, standard or paper", p.Level)
	}
	if p.Folds < 0 {
		return p, fmt.Errorf("the number of folds is %d, but must be positive", p.Folds)
	}
	return p, nil
}

func byLevel[T any](level Level, quick, standard, paper T) T {
	return map[Level]T{Quick: quick, Standard: standard, Paper: paper}[level]
}

// repeated returns runs of one setting on the first folds, fold by fold, with so many seeds each.
func repeated(settings grwnn.Settings, folds, seeds int) (runs []Run) {
	for fold := range folds {
		for i := range seeds {
			runs = append(runs, Run{fold, settings})
			runs[len(runs)-1].Settings.Seed += uint64(i)
		}
	}
	return runs
}

// provenance says at which level, when and where the records were made, and what went wrong.
func provenance(s *Subject, level Level, records []Record) string {
	var machines, days []string
	fresh := 0
	for _, r := range records {
		machines = append(machines, r.Backend+" ("+r.Hardware+")")
		if r.New {
			fresh++
		} else {
			days = append(days, r.Finished.Format("2006-01-02"))
		}
	}
	distinct := func(all []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), ", ")
	}
	when := fmt.Sprintf("%d runs computed just now and %d recorded earlier (%s)", fresh, len(days), distinct(days))
	if fresh == 0 {
		when = "recorded earlier (" + distinct(days) + ")"
	} else if len(days) == 0 {
		when = "computed just now"
	}
	text := fmt.Sprintf("Level %s, %d epochs, %s on %s. Folds: %s.", level, records[0].Settings.Epochs, when, distinct(machines), s.id.FoldsOrigin)
	if s.Dataset != nil && len(s.Dataset.Notices) > 0 {
		text += " " + strings.Join(s.Dataset.Notices, ". ") + "."
	}
	return text
}

// fraction writes λ as the paper does, where it is one over a whole number.
func fraction(lambda float64) string {
	if inverse := math.Round(1 / lambda); inverse > 1 && math.Abs(inverse*lambda-1) < 1e-12 {
		return fmt.Sprintf("1/%.0f", inverse)
	}
	return fmt.Sprintf("%.4g", lambda)
}

// late is the mean of a curve's last tenth.
func late(h grwnn.History, value func(grwnn.Epoch) float64) (mean float64) {
	tail := h[len(h)-max(1, len(h)/10):]
	for _, e := range tail {
		mean += value(e)
	}
	return mean / float64(len(tail))
}
