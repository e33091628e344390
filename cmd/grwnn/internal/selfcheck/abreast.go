package selfcheck

import (
	"context"

	"github.com/gomlx/compute"
	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train"
)

// RunsAbreast tells whether a sweep on a card trains the family's runs in one program.
func (f Family) RunsAbreast() bool {
	return model.Settings{Model: f.Model, Preset: f.Preset}.Family().Vmappable
}

// TrainAbreast takes the steps of three seeds in one program, and of each alone. It returns the largest Distance.
func (f Family) TrainAbreast(ctx context.Context, b compute.Backend) (distance float64, err error) {
	var abreast [3]Steps
	cohort := train.NewCohort(0, len(abreast))
	var group errgroup.Group
	for seed := range abreast {
		group.Go(func() (err error) {
			defer cohort.Leave()
			abreast[seed], err = f.train(cohort.Join(ctx), b, uint64(seed), true)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return 0, err
	}
	for seed, steps := range abreast {
		alone, err := f.train(ctx, b, uint64(seed), true)
		if err != nil {
			return 0, err
		}
		distance = max(distance, steps.Distance(alone))
	}
	return distance, nil
}
