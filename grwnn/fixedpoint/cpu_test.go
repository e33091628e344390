package fixedpoint_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestFactorsChangeNoResult(t *testing.T) {
	for name, test := range map[string]struct {
		rate, scale []float64 // of the entry that the sample holds, and of two that it does not
		limit       int
		outcome     fixedpoint.Outcome
	}{
		"usual":                     {[]float64{0.5, 0.5, 0.3}, []float64{1, 0.9, 0.5}, 0, fixedpoint.Converged},
		"a scale of zero":           {[]float64{0.5, 0.5, 0.3}, []float64{0, 1, 0}, 0, fixedpoint.Converged},
		"slow outside the sample":   {[]float64{0.01, 0.8, 0.3}, []float64{1, 1, 1}, 0, fixedpoint.Converged},
		"capped":                    {[]float64{0.9, 0.5, 0.3}, []float64{1, 1, 1}, 7, fixedpoint.Capped},
		"capped at two":             {[]float64{0.1, 0.1, 0.1}, []float64{1, 1, 1}, 2, fixedpoint.Capped},
		"capped at one":             {[]float64{0.1, 0.1, 0.1}, []float64{1, 1, 1}, 1, fixedpoint.Capped},
		"done at once":              {[]float64{0, 0, 0}, []float64{1, 1, 1}, 0, fixedpoint.Converged},
		"diverging in the sample":   {[]float64{9, 0.5, 0.3}, []float64{1, 1, 1}, 0, fixedpoint.Diverged},
		"diverging outside of that": {[]float64{0.5, 9, 0.3}, []float64{1, 1, 1}, 0, fixedpoint.Diverged},
	} {
		// Enough copies for a sample, which takes every sixteenth entry.
		copies := func(x []float64) []float64 { return slices.Repeat(append(x[:1:1], slices.Repeat(x[1:], 8)[1:]...), 16) }
		OnBothBackends(t, func(t *testing.T, b compute.Backend) {
			solve := func(factored bool, dims []int) [][]float64 {
				return Compute(t, b, dtypes.Float32, func(in []*Node) []*Node {
					rate, scale := Reshape(in[0], dims...), Reshape(in[1], dims...)
					inner := func(y *Node) *Node { return Mul(rate, y) }
					first := func(y *Node) []*Node { return []*Node{inner(y)} }
					second := func(first []*Node) *Node { return first[0] }
					problem := fixedpoint.Problem{
						Map:   func(z *Node) *Node { return Mul(scale, inner(Mul(scale, z))) },
						Start: OnesLike(rate),
					}
					if factored {
						problem.Factors = &fixedpoint.Factors{Scale: scale, First: first, Second: second}
					}
					r := fixedpoint.Solve(problem, fixedpoint.Settings{OneNorm: true, Tolerance: 1e-5, MaxIterations: test.limit})
					return append(autodiff.Gradient(r.Value(), in...), r.Value(), r.Forward.Solution, r.Forward.Outcome, r.Forward.Iterations)
				}, copies(test.rate), copies(test.scale))
			}
			for _, dims := range [][]int{{-1}, {-1, 1}} { // with rows, the first iteration is taken outside the loop
				got, want := solve(true, dims), solve(false, dims)
				for i := range 4 {
					Near(t, fmt.Sprint(name, ", output ", i), got[i], want[i], 1e-4)
				}
				Near(t, name+", the outcome", got[4], []float64{float64(test.outcome)}, 0)
				if extra := got[5][0] - want[5][0]; extra < 0 || extra > 1 {
					t.Errorf("%s: %v iterations in place of %v", name, got[5], want[5])
				}
			}
		})
	}
}

// A saturated sigmoid gives such a scale, and a vertex that the loss hardly reads gives such a slope.
func TestTheBackwardLoopEndsWhereTheScaledStateUnderflows(t *testing.T) {
	scales, slopes := slices.Repeat([]float64{1, 2e-38}, 8), slices.Repeat([]float64{1, -0.4}, 8)
	out := Compute(t, XLA(t), dtypes.Float32, func(in []*Node) []*Node {
		scale, slope := in[0], in[1]
		half := func(y *Node) *Node { return MulScalar(y, 0.5) }
		r := fixedpoint.SolveByEntry(fixedpoint.Problem{
			Map:   func(z *Node) *Node { return Mul(scale, half(Mul(scale, z))) },
			Start: OnesLike(scale),
			Factors: &fixedpoint.Factors{
				Scale: scale, First: func(y *Node) []*Node { return []*Node{half(y)} }, Second: func(first []*Node) *Node { return first[0] },
			},
		}, fixedpoint.Settings{OneNorm: true, Tolerance: 1e-2})
		gradient := autodiff.Gradient(ReduceAllSum(Mul(r.Rest, slope)), scale)[0]
		return []*Node{r.Forward.Iterations, r.Backward.Iterations, r.Backward.Outcome, gradient}
	}, scales, slopes)
	if forward, backward := out[0][0], out[1][0]; backward > forward+1 || out[2][0] != float64(fixedpoint.Converged) {
		t.Errorf("the backward loop took %v iterations and ended as %v, where the forward one took %v", backward, out[2], forward)
	}
}
