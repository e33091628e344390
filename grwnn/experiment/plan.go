package experiment

import (
	"cmp"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
)

// Level is how much of the paper's protocol is run.
type Level string

const (
	// Quick is a real but reduced run, about a minute on two cores.
	Quick Level = "quick"
	// Standard is one setting with its default epochs, on all folds where that is affordable.
	Standard Level = "standard"
	// Paper is the whole protocol, for a GPU or a cluster.
	Paper Level = "paper"
)

// Plan says what an experiment runs. Its zero value is level Quick with the default settings.
type Plan struct {
	Level Level
	// Settings are those of every run, apart from what the experiment varies.
	// Zero Epochs means the level's. In the paper's exhibits an empty Preset means "paper".
	Settings grwnn.Settings
	// Folds limits the runs to the first so many folds. Zero means the level's.
	Folds int
	// Lambdas replaces Figure 1b's values of λ. Counts and Sizes replace the points of Figure 2's
	// left and right panel.
	Lambdas       []float64
	Counts, Sizes []int
	// Datasets and Models replace those of a table. A dataset is a catalogue name or a path.
	Datasets, Models []string
	// ReadOptions say how to read the Datasets.
	ReadOptions data.ReadOptions
	Runner
}

func (p Plan) models(all []string) []string {
	if len(p.Models) > 0 {
		return p.Models
	}
	if p.Settings.Model != "" {
		return []string{p.Settings.Model}
	}
	return all
}

// checkModels finds a misspelt model before the cells in front of it are trained.
func checkModels(models ...string) error {
	for _, model := range models {
		if _, err := (grwnn.Settings{Model: model}).Resolve(nil); err != nil {
			return err
		}
	}
	return nil
}

// part returns the plan for one of a table's cells, whose progress tells where it is among them.
func (p Plan) part(at, cells int, name string) Plan {
	if show := p.Progress; show != nil {
		p.Progress = func(line string, done float64) {
			show(fmt.Sprintf("cell %d of %d, %s on %s", at+1, cells, name, line), (float64(at)+done)/float64(cells))
		}
	}
	return p
}

// asPublished is resolve for an exhibit of the paper, whose preset is the paper's on any dataset.
func (p Plan) asPublished(quickEpochs int) (Plan, error) {
	p.Settings.Preset = cmp.Or(p.Settings.Preset, "paper")
	return p.resolve(quickEpochs)
}

// resolve checks the plan, and shortens the training of level Quick.
func (p Plan) resolve(quickEpochs int) (Plan, error) {
	if p.Level = cmp.Or(p.Level, Quick); p.Level == Quick && !isKernel(p.Settings.Model) {
		p.Settings.Epochs = cmp.Or(p.Settings.Epochs, quickEpochs)
	}
	if !slices.Contains([]Level{Quick, Standard, Paper}, p.Level) {
		return p, fmt.Errorf("the level is %q, but must be quick, standard or paper", p.Level)
	}
	if p.Folds < 0 {
		return p, fmt.Errorf("the number of folds is %d, but must be positive", p.Folds)
	}
	for _, name := range p.Datasets {
		if _, listed := catalog.Lookup(name); !listed {
			if _, err := os.Stat(name); err != nil {
				return p, fmt.Errorf("%q is neither in the catalogue nor a file or folder: %w", name, err)
			}
		}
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
	epochs := ""
	if n := records[0].Settings.Epochs; n > 0 {
		epochs = fmt.Sprintf("%d epochs, ", n)
	}
	text := fmt.Sprintf("Level %s, %s%s. Folds: %s.", level, epochs, origin(records), s.id.FoldsOrigin)
	if s.Dataset != nil && len(s.Dataset.Notices) > 0 {
		text += " " + strings.Join(s.Dataset.Notices, ". ") + "."
	}
	return text
}

// origin says when and where the records were made.
func origin(records []Record) string {
	if len(records) == 0 {
		return "none"
	}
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
	return when + " on " + distinct(machines)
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
