package train_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// unlikeRuns returns trainings as on a GPU that differ in all that a program leaves open. The last one diverges.
func unlikeRuns(t *testing.T, solver fixedpoint.Settings) (runs []*train.Training) {
	for i, lambda := range []float64{0.01, 0.1, 0.3, 30} {
		model, packer := mutag(t, true)
		model.Solver, model.Dropout = solver, 0.3
		run := training(t, model, step.Plan{Mode: step.WholeBatch{}, Packer: packer, Devices: device.Of(ops.AsGPU{Backend: XLA(t)})})
		run.Lambda, run.Seed, run.Epochs, run.Rate = lambda, uint64(i), 4-i, 0.01/float64(1+i)
		run.Fold.Train = run.Fold.Train[15*i:]
		runs = append(runs, run)
	}
	return runs
}

func inAGroup(ctx context.Context, runs []*train.Training) ([]train.Progress, error) {
	group, ends := step.NewGroup(0, len(runs)), make([]train.Progress, len(runs))
	var all errgroup.Group
	for i, run := range runs {
		run.Mode = group
		all.Go(func() (err error) {
			defer group.Leave()
			ends[i], err = run.Run(ctx, run.Start())
			return err
		})
	}
	return ends, all.Wait()
}

func measured(p train.Progress) []float64 {
	values := []float64{float64(p.Steps)}
	for _, e := range p.Epochs {
		values = append(values, e.Loss, e.Accuracy, e.Validation.Loss, e.Forward.Iterations, e.Forward.Diverged, e.Backward.Iterations)
	}
	return values
}

func TestEachRunOfAGroupTrainsAsItWouldAlone(t *testing.T) {
	for name, solver := range map[string]fixedpoint.Settings{
		"one loop":            {OneNorm: true},
		"two loops":           {BackwardSolve: true},
		"conjugate gradients": {Method: fixedpoint.ConjugateGradients},
		"Anderson's method":   {Method: fixedpoint.Anderson},
	} {
		t.Run(name, func(t *testing.T) {
			together := Must(inAGroup(t.Context(), unlikeRuns(t, solver)))(t)
			if first, last := together[0].Epochs[0].Seconds, together[3].Epochs[0].Seconds; first != last {
				t.Errorf("two runs took %v and %v seconds, so they shared no program", first, last)
			}
			for i, run := range unlikeRuns(t, solver) {
				alone := Must(run.Run(t.Context(), run.Start()))(t)
				Near(t, fmt.Sprint("run ", i), measured(together[i]), measured(alone), 1e-3)
			}
		})
	}
}

func TestAGroupStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	runs := unlikeRuns(t, fixedpoint.Settings{OneNorm: true})
	runs[2].OnEpoch = func(train.Progress) { stop() }
	if _, err := inAGroup(ctx, runs); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want %v", err, context.Canceled)
	}
}
