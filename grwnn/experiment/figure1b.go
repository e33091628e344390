package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/plots"
)

func forwardIterations(e grwnn.Epoch) float64  { return e.Forward.Iterations }
func backwardIterations(e grwnn.Epoch) float64 { return e.Backward.Iterations }
func trainingAccuracy(e grwnn.Epoch) float64   { return e.Accuracy }
func validationAccuracy(e grwnn.Epoch) float64 { return e.Validation.Accuracy }
func divergedFraction(e grwnn.Epoch) float64   { return e.Forward.Diverged }

// Figure1b shows what λ does to training on the subject's first fold: the iterations of the forward
// and of the backward loop, and the accuracies. Level Quick stops after 25 epochs.
//
// On ENZYMES and MUTAG the values of λ are the paper's. On other graphs they stand in the same ratios
// to the subject's own λ as those do to that of ENZYMES. Under the preset auto they are from 0.2 to 0.95.
// A Lambda in the plan's Settings is always among them.
func Figure1b(ctx context.Context, subject *Subject, plan Plan) (*plots.Exhibit, error) {
	plan = plan.making("figure1b").shortened(25)
	runs, err := figure1bRuns(subject, plan)
	if err := cmp.Or(plan.check(), err); err != nil {
		return nil, err
	}
	records, err := plan.Do(ctx, subject, runs)
	if err != nil {
		return nil, err
	}
	return drawFigure1b(subject, plan, records), nil
}

// figure1bRuns lists one run for each λ.
func figure1bRuns(subject *Subject, plan Plan) (runs []Run, err error) {
	if !model.Of(plan.Settings.Model, "").Geometric {
		return nil, fmt.Errorf("the figure is about λ and the solver, and %s has neither", plan.Settings.Model)
	}
	lambdas := plan.Lambdas
	if len(lambdas) == 0 {
		lambdas, err = figure1bLambdas(subject, plan.Settings)
	}
	own := plan.Settings.Lambda
	if own != 0 && !slices.ContainsFunc(lambdas, func(lambda float64) bool { return math.Abs(lambda/own-1) < 1e-12 }) {
		lambdas = append(slices.Clone(lambdas), own)
	}
	for _, lambda := range lambdas {
		settings := plan.Settings
		settings.Lambda, settings.BackwardSolve = lambda, true
		runs = append(runs, Run{0, settings})
	}
	return runs, err
}

func figure1bLambdas(subject *Subject, settings grwnn.Settings) (lambdas []float64, err error) {
	if isNormalised(settings) {
		return []float64{0.95, 0.9, 0.8, 0.6, 0.4, 0.2}, nil
	}
	scale := 1.0
	if name := subject.id.Name; settings.Lambda != 0 || name != "ENZYMES" && name != "MUTAG" {
		own, err := subject.resolve(Run{Settings: settings})
		if err != nil {
			return nil, err
		}
		scale = 20 * own.Settings.Lambda
	}
	for _, inverse := range []float64{5, 10, 20, 30, 40, 50} {
		lambdas = append(lambdas, scale/inverse)
	}
	return lambdas, nil
}
