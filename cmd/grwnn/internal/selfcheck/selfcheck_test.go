package selfcheck

import (
	"bytes"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"gonum.org/v1/gonum/floats"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

func TestEveryFamilyHasItsPrograms(t *testing.T) {
	families := Must(Families())(t)
	if !slices.Contains(families, Family{"grwnn", "paper"}) {
		t.Fatalf("the families are %v, and lack the paper's", families)
	}
	for _, f := range families {
		programs := Must(f.Programs(t.Context(), XLA(t)))(t)
		want := 3
		if f.Vmappable() {
			want++
		}
		if len(programs) != want || !bytes.Contains(programs[0].Text, []byte("stablehlo.dot_general")) {
			t.Errorf("%s has %d programs, or its gradient has no product", f, len(programs))
		}
	}
}

func TestAGPUsFormOfTheKernelIsExact(t *testing.T) {
	for _, r := range Must(Run(ops.AsGPU{Backend: XLA(t)}))(t) {
		if !(r.Error <= Bound) {
			t.Errorf("%s is off by %g", r.Case, r.Error)
		}
	}
}

func TestTwoBackendsTakeTheSameSteps(t *testing.T) {
	f := Family{"grwnn", "paper"}
	reference := Must(f.Train(t.Context(), XLA(t)))(t)
	steps := Must(f.Train(t.Context(), Must(compute.NewWithConfig(backend.PureGoConfig))(t)))(t)
	if distance := steps.Distance(reference); !(distance <= StepBound) {
		t.Errorf("they differ by %g", distance)
	}
	t.Log(steps.Distance(reference))
	longer := slices.Clone(steps.Gradient)
	floats.Scale(1.05, longer)
	for name, wrong := range map[string]Steps{
		"loss":            {1.05 * steps.Loss, steps.Validation, steps.Gradient},
		"validation loss": {steps.Loss, 1.05 * steps.Validation, steps.Gradient},
		"gradient":        {steps.Loss, steps.Validation, longer},
	} {
		if wrong.Distance(reference) <= StepBound {
			t.Errorf("a %s that is 5%% too large passes", name)
		}
	}
}

func TestRoundingDoesNotFailTheCheckOfAModelWithBatchNorm(t *testing.T) {
	f := Family{"gin", "paper"}
	steps := Must(f.Train(t.Context(), Must(compute.NewWithConfig(backend.PureGoConfig))(t)))(t)
	if distance := steps.Distance(Must(f.Train(t.Context(), XLA(t)))(t)); !(distance <= StepBound) {
		t.Errorf("two sound backends differ by %g", distance)
	}
}
