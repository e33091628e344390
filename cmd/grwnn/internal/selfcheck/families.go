package selfcheck

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	_ "github.com/grwnn/grwnn/grwnn" // registers the built-in families
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// Family is one neural model under one preset, with its default settings.
type Family struct{ Model, Preset string }

func (f Family) String() string { return f.Model + " (" + f.Preset + ")" }

// Families returns the families of the named models, or of all built-in networks if none is named.
func Families(models ...string) (chosen []Family, err error) {
	var known []string
	for _, s := range model.Networks() {
		if !slices.Contains(known, s.Model) {
			known = append(known, s.Model)
		}
		if len(models) == 0 || slices.Contains(models, s.Model) {
			chosen = append(chosen, Family{s.Model, s.Preset})
		}
	}
	for _, name := range models {
		if !slices.Contains(known, name) {
			return nil, fmt.Errorf("the model is %q, but must be one of %s", name, strings.Join(known, ", "))
		}
	}
	return chosen, nil
}

// A family is tried on so many batches of so many graphs of MUTAG, and validated on one more.
const steps, batchSize = 3, 32

// folds is the number of runs for which the program of a group is written.
const folds = 10

// training returns one short epoch, in whole batches as on a GPU.
func (f Family) training(ctx context.Context, b compute.Backend, mode step.Mode, dropout bool) (*train.Training, error) {
	d := catalog.MUTAG()
	s, err := model.Settings{Model: f.Model, Preset: f.Preset, Batch: batchSize}.Resolve(d)
	if err != nil {
		return nil, err
	}
	if !dropout {
		s.Dropout = 0
	}
	if s.Preset == "far" { // a rough solve of a nearly singular system magnifies the rounding, in which programs differ
		s.Lambda, s.Tolerance = 0.9, 1e-6
	}
	order := xslices.Iota(0, (steps+1)*batchSize)
	fold := data.Fold{Train: order[batchSize:], Validation: order[:batchSize]}
	fitted, err := task.New(d, fold.Train, "")
	if err != nil {
		return nil, err
	}
	spec := model.Spec{Settings: s, Encoding: data.NewEncoding(d.Graphs), Outputs: fitted.Head().Outputs(), Graphs: d.Graphs[:len(order)]}
	spec.Learnt, err = spec.Learn(ctx, spec.Graphs[batchSize:])
	if err != nil {
		return nil, err
	}
	packer, err := spec.Packer(ctx, false)
	if err != nil {
		return nil, err
	}
	plan := step.Plan{Mode: mode, Packer: packer, Devices: device.Of(b)}
	return &train.Training{
		Scorer:   train.Scorer{Network: plan.Network(spec.Network(), fitted.Head(), s.Lambda)},
		Schedule: train.Schedule{Epochs: 1, ChooseBy: task.Loss}, Targets: fitted.On(d), Fold: fold,
	}, nil
}

// Programs returns the programs with which the family trains and scores on a GPU. Any XLA backend can write them.
func (f Family) Programs(ctx context.Context, b compute.Backend) ([]step.Lowered, error) {
	t, err := f.training(ctx, b, step.WholeBatch{}, true)
	if err != nil {
		return nil, err
	}
	if f.Vmappable() {
		return t.Lower(folds)
	}
	return t.Lower(0)
}
