package selfcheck

import (
	"context"

	"github.com/gomlx/compute"
	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Vmappable tells whether a sweep on a GPU trains the family's runs in one program.
func (f Family) Vmappable() bool {
	return model.Settings{Model: f.Model, Preset: f.Preset}.Family().Vmappable
}

// TrainVmapped takes the steps of three seeds in one program, and of each alone. It returns the largest Distance.
func (f Family) TrainVmapped(ctx context.Context, b compute.Backend) (distance float64, err error) {
	var together [3]Steps
	group := step.NewGroup(0, len(together))
	var all errgroup.Group
	for seed := range together {
		all.Go(func() (err error) {
			defer group.Leave()
			together[seed], err = f.train(ctx, b, group, uint64(seed), true)
			return err
		})
	}
	if err := all.Wait(); err != nil {
		return 0, err
	}
	for seed, steps := range together {
		alone, err := f.train(ctx, b, step.WholeBatch{}, uint64(seed), true)
		if err != nil {
			return 0, err
		}
		distance = max(distance, steps.Distance(alone))
	}
	return distance, nil
}
