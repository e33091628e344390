package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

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
	// Grid, if it is set, lists the settings among which each fold of a cross-validation chooses on its
	// validation graphs. An entry takes from Settings whatever it leaves at zero.
	Grid []grwnn.Settings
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

// asPublished is resolve for an exhibit of the paper, whose preset is the paper's on any dataset.
func (p Plan) asPublished(quickEpochs int) (Plan, error) {
	p.Settings.Preset = cmp.Or(p.Settings.Preset, "paper")
	return p.resolve(quickEpochs)
}

// asFigure is asPublished for an exhibit that varies the settings itself.
func (p Plan) asFigure(quickEpochs int) (Plan, error) {
	p, err := p.asPublished(quickEpochs)
	return p, cmp.Or(p.refuseGrid(), err)
}

func (p Plan) refuseGrid() error {
	if len(p.Grid) > 0 {
		return errors.New("a Grid is for CrossValidate, Table1, Beyond and Stacked, and this exhibit has none")
	}
	return nil
}

// resolve checks the plan, and shortens the training of level Quick.
func (p Plan) resolve(quickEpochs int) (Plan, error) {
	p.Level = cmp.Or(p.Level, Quick)
	if p.Level == Quick && !isKernel(p.Settings.Model) {
		p.Settings.Epochs = cmp.Or(p.Settings.Epochs, quickEpochs)
	}
	if !slices.Contains([]Level{Quick, Standard, Paper}, p.Level) {
		return p, fmt.Errorf("the level is %q, but must be quick, standard or paper", p.Level)
	}
	if p.Folds < 0 {
		return p, fmt.Errorf("the number of folds is %d, but must be positive", p.Folds)
	}
	if at := slices.Index(p.Lambdas, 0); at >= 0 {
		return p, fmt.Errorf("the value Lambdas[%d] is 0: Go divides whole numbers as whole numbers, so write 1.0/20 and not 1/20", at)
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

// foldsOf returns how many of a subject's folds are run: the plan's Folds, or else the level's. Level Paper has all.
func (p Plan) foldsOf(s *Subject, quick, standard int) int {
	return cmp.Or(p.Folds, min(s.foldCount, byLevel(p.Level, quick, standard, s.foldCount)))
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

// late is the mean of a curve's last tenth.
func late(h grwnn.History, value func(grwnn.Epoch) float64) (mean float64) {
	tail := h[len(h)-max(1, len(h)/10):]
	for _, e := range tail {
		mean += value(e)
	}
	return mean / float64(len(tail))
}
