package selfcheck

import (
	"context"
	"errors"
	"math"

	"github.com/gomlx/compute"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/internal/train/step"
)

// StepBound is the relative difference that two sound backends stay within after a few steps. It is
// wider than Bound, because rounding can flip a ReLU, or end a series one iteration later.
const StepBound = 2e-2

// Steps is what a few training steps came to.
type Steps struct {
	// Loss is the mean over the steps, and Validation the loss of other graphs after them.
	Loss, Validation float64
	// Gradient is a weighted mean of the steps' gradients.
	Gradient []float64
}

// Train takes a few steps from the same weights on every backend. It fails if one was not finite.
func (f Family) Train(ctx context.Context, b compute.Backend) (Steps, error) {
	return f.train(ctx, b, step.WholeBatch{}, 0, false) // backends need not draw the same dropout
}

func (f Family) train(ctx context.Context, b compute.Backend, mode step.Mode, seed uint64, dropout bool) (Steps, error) {
	t, err := f.training(ctx, b, mode, dropout)
	if err != nil {
		return Steps{}, err
	}
	t.Rate, t.Seed = rateFor(t.Model), seed
	start := t.Start()
	end, err := t.Run(ctx, start)
	if err != nil {
		return Steps{}, err
	}

	// Adam's own steps would not do: they are as long for a gradient of mere rounding errors as for any other.
	var moment, descent []float64
	for i := range start.Weights {
		moment = append(moment, float64(end.Moments[i]))
		descent = append(descent, float64(start.Weights[i]-end.Weights[i]))
	}
	epoch := end.Epochs.Last()
	s := Steps{Loss: epoch.Loss, Validation: epoch.Validation.Loss, Gradient: moment}
	if floats.Norm(moment, 2) == 0 { // plain gradient descent keeps no moments
		s.Gradient = descent
	}
	sum := s.Loss + s.Validation + floats.Sum(s.Gradient)
	switch {
	case end.Best.Epoch == 0 || epoch.Skipped > 0 || math.IsNaN(sum) || math.IsInf(sum, 0):
		return s, errors.New("a loss or a gradient is not finite")
	case floats.Norm(descent, 2) == 0:
		return s, errors.New("the weights did not change")
	}
	return s, nil
}

// rateFor keeps Adam's steps tiny. It takes a whole step even on a gradient of mere rounding errors, as a
// bias before a BatchNorm has, and at the usual rate two sound backends would soon part.
func rateFor(m step.Model) float64 {
	if step.OptimiserOf(m).Plain {
		return 1e-3
	}
	return 1e-6
}

// Distance returns the largest relative difference from the steps of another backend.
func (s Steps) Distance(reference Steps) float64 {
	return max(
		math.Abs(s.Loss/reference.Loss-1),
		math.Abs(s.Validation/reference.Validation-1),
		floats.Distance(s.Gradient, reference.Gradient, 2)/floats.Norm(reference.Gradient, 2))
}
