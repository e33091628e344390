package train_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// outcome is what a training came to. Runs that shared a program have the same times.
type outcome struct {
	curves []float64
	times  []time.Duration
}

// unlikeRuns returns trainings that differ in all that a program leaves open. The last one diverges.
func unlikeRuns(t *testing.T, solver fixedpoint.Settings) (runs []*train.Training, outcomes []*outcome) {
	for i, lambda := range []float64{0.01, 0.1, 0.3, 30} {
		model, packer := mutag(t, true)
		model.Solver, model.Dropout = solver, 0.3
		o := &outcome{}
		run := training(t, model, packer, &o.curves)
		run.Backend, run.Lambda, run.Seed, run.Epochs, run.Rate = ops.AsGPU{Backend: run.Backend}, lambda, uint64(i), 4-i, 0.01/float64(1+i)
		run.Fold.Train = run.Fold.Train[15*i:]
		record := run.OnEpoch
		run.OnEpoch = func(e train.Epoch, w train.Weights, progress func() train.Progress) {
			record(e, w, progress)
			o.curves, o.times = append(o.curves, e.Forward.Iterations, e.Forward.Diverged, e.Backward.Iterations), append(o.times, e.Time)
			o.curves = append(o.curves, float64(progress().Steps))
		}
		runs, outcomes = append(runs, run), append(outcomes, o)
	}
	return runs, outcomes
}

func inCohort(ctx context.Context, runs []*train.Training) error {
	cohort := train.NewCohort(0, len(runs))
	var group errgroup.Group
	for _, run := range runs {
		group.Go(func() error {
			defer cohort.Leave()
			_, err := run.Run(cohort.Join(ctx), run.Start())
			return err
		})
	}
	return group.Wait()
}

func TestEachRunOfACohortTrainsAsItWouldAlone(t *testing.T) {
	for name, test := range map[string]struct {
		solver fixedpoint.Settings
		shared bool
	}{
		"one loop":                     {fixedpoint.Settings{OneNorm: true}, true},
		"two loops":                    {fixedpoint.Settings{BackwardSolve: true}, true},
		"a loop that cannot be shared": {fixedpoint.Settings{Method: fixedpoint.ConjugateGradients}, false},
	} {
		runs, together := unlikeRuns(t, test.solver)
		Must(0, inCohort(t.Context(), runs))(t)
		if shared := together[0].times[0] == together[3].times[0]; shared != test.shared {
			t.Errorf("%s: sharing a program is %v", name, shared)
		}
		runs, alone := unlikeRuns(t, test.solver)
		for i, run := range runs {
			Must(run.Run(t.Context(), run.Start()))(t)
			for at, want := range alone[i].curves {
				Near(t, fmt.Sprintf("%s, run %d, value %d", name, i, at), together[i].curves[at:][:1], []float64{want}, 1e-3)
			}
		}
	}
}

func TestACohortStopsWithItsContext(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	runs, _ := unlikeRuns(t, fixedpoint.Settings{OneNorm: true})
	runs[2].OnEpoch = func(train.Epoch, train.Weights, func() train.Progress) { stop() }
	if err := inCohort(ctx, runs); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
