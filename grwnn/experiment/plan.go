package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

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

	exhibit string // what `grwnn reproduce` calls the one that is being made
}

// models returns those that the plan names, in Models or in its Settings, or else the usual ones.
func (p Plan) models(usual ...string) []string {
	named := p.Models
	if own := p.Settings.Model; own != "" && !slices.Contains(named, own) {
		named = append(slices.Clone(named), own)
	}
	if len(named) == 0 {
		return usual
	}
	return named
}

// making returns the plan for an exhibit. The paper's figures and tables have its preset on any dataset.
func (p Plan) making(exhibit string) Plan {
	p.exhibit, p.Level = exhibit, cmp.Or(p.Level, Quick)
	if strings.HasPrefix(exhibit, "figure") || strings.HasPrefix(exhibit, "table") {
		p.Settings.Preset = cmp.Or(p.Settings.Preset, "paper")
	}
	return p
}

// shortened gives the trainings of level Quick so many epochs, unless the plan has its own.
func (p Plan) shortened(epochs int) Plan {
	if p.Level == Quick && !isKernel(p.Settings.Model) {
		p.Settings.Epochs = cmp.Or(p.Settings.Epochs, epochs)
	}
	return p
}

// check finds a mistake in the plan before anything is trained.
func (p Plan) check() error {
	if len(p.Grid) > 0 && slices.Contains([]string{"figure1a", "figure1b", "figure2", "table5", "ablation", "trials", "reach"}, p.exhibit) {
		return errors.New("a Grid is for CrossValidate, Table1, Beyond and Stacked, and this exhibit has none")
	}
	if p.Settings.Preset != "" && slices.Contains([]string{"beyond", "ablation", "stacked", "trials", "reach"}, p.exhibit) {
		return fmt.Errorf("%s chooses its presets itself, so leave out Settings.Preset", p.exhibit)
	}
	if !slices.Contains([]Level{Quick, Standard, Paper}, p.Level) {
		return fmt.Errorf("the level is %q, but must be quick, standard or paper", p.Level)
	}
	if p.Folds < 0 {
		return fmt.Errorf("the number of folds is %d, but must be positive", p.Folds)
	}
	if at := slices.Index(p.Lambdas, 0); at >= 0 {
		return fmt.Errorf("the value Lambdas[%d] is 0: Go divides whole numbers as whole numbers, so write 1.0/20 and not 1/20", at)
	}
	for _, name := range p.Datasets {
		if _, listed := catalog.Lookup(name); !listed {
			if _, err := os.Stat(name); err != nil {
				return fmt.Errorf("%q is neither in the catalogue nor a file or folder: %w", name, err)
			}
		}
	}
	return nil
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
func late(h grwnn.History, value func(grwnn.Epoch) float64) float64 {
	return stat.Mean(h[len(h)-max(1, len(h)/10):].Curve(value), nil)
}
