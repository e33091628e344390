package model

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
)

// Resolve returns the settings with every default written out for a dataset, or an error that
// names each impossible one. With a nil dataset, a zero Lambda stays zero.
func (s Settings) Resolve(d *data.Dataset) (Settings, error) {
	chosen, err := Choose(s, d)
	if err != nil {
		return chosen, err
	}
	return chosen.Family().resolve(chosen, d)
}

func (f *Family) resolve(s Settings, d *data.Dataset) (Settings, error) {
	defaults := f.DefaultsFor(s, d)
	if defaults.Dropout == 0 { // "none" then has one spelling, and so one key
		s.Dropout = max(s.Dropout, 0)
	}
	if s.Ensemble == 1 {
		s.Ensemble = 0
	}
	var faults []error
	for _, setting := range Declared {
		if given := !setting.In(&s).IsZero(); given && !f.Takes(setting.Name) {
			faults = append(faults, fmt.Errorf("the model %s has no setting %s under the preset %s", s.Model, setting.Name, s.Preset))
		}
	}
	s = s.Over(defaults)
	if d != nil {
		s.ChooseBy = task.Named(s.ChooseBy, d.Task())
		if s.Lambda == 0 && f.HasHiddenGraphs() && f.Takes("lambda") {
			s.Lambda = defaultLambda(d, s.HiddenVertices)
		}
	}
	if f.Check != nil {
		faults = append(faults, f.Check(s))
	}
	return s, errors.Join(append(faults, s.CheckRanges())...)
}

// Over returns s, with base's value in each field that is zero.
func (s Settings) Over(base Settings) Settings {
	for _, setting := range Declared {
		if field := setting.In(&s); field.IsZero() {
			field.Set(setting.In(&base))
		}
	}
	return s
}

// defaultLambda is the paper's for its datasets, and a safe one for others.
func defaultLambda(d *data.Dataset, hiddenVertices int) float64 {
	if d.Lambda != 0 {
		return d.Lambda
	}
	return LambdaBelowRadius(d, hiddenVertices)
}

// LambdaBelowRadius returns 1/(ρ·c), where ρ is the dataset's largest spectral radius. It is rounded, so that
// it and the keys of its records are the same on every processor.
func LambdaBelowRadius(d *data.Dataset, hiddenVertices int) float64 {
	radius := cmp.Or(d.Stats().SpectralRadius, 1)
	return float64(float32(1 / (radius * float64(max(1, hiddenVertices)))))
}

// CheckRanges returns what is wrong with resolved settings for any model.
func (s Settings) CheckRanges() error {
	faults := xslices.Map(Declared, func(setting Setting) error { return setting.check(setting.In(&s)) })
	if s.Counting && s.Probabilistic {
		faults = append(faults, errors.New("counting is set, but must be left out with probabilistic"))
	}
	if s.MinHiddenVertices > s.HiddenVertices {
		faults = append(faults, fmt.Errorf("the least number of hidden vertices is %d, but must be from 2 to %d", s.MinHiddenVertices, s.HiddenVertices))
	}
	return errors.Join(faults...)
}

// hasFiniteWalks holds for the RWNNs, which have hidden graphs and no series.
func (f *Family) hasFiniteWalks() bool { return f.HasHiddenGraphs() && !f.Takes("lambda") }

// FromFile returns the settings of a stored model or record. An RWNN's may hold a λ and a solver, which had no effect.
func FromFile(s Settings) Settings {
	if s.Family().hasFiniteWalks() {
		s.Lambda, s.Solver, s.Tolerance, s.MaxIterations, s.BackwardSolve = 0, "", 0, 0, false
	}
	return s
}

// InKey returns resolved settings as the key of a record has them. The RWNNs' records are filed under the dataset's λ.
func InKey(s Settings, d *data.Dataset) Settings {
	if s.Family().hasFiniteWalks() {
		s.Lambda = defaultLambda(d, s.HiddenVertices)
	}
	return s
}
