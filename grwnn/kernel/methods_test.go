package kernel_test

import (
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
)

var accelerated = []fixedpoint.Method{fixedpoint.Anderson, fixedpoint.ConjugateGradients}

func TestAcceleratedMethodsMatchTheReferenceInFewerIterations(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		for _, method := range accelerated {
			for _, r := range references(t) {
				g := graphOf(t, r.A)
				if r.Name != "attributed, near the limit" && (r.Name != "directed, with cycles" || method == fixedpoint.ConjugateGradients) {
					continue
				}
				out := Compute(t, b, dtypes.Float64, func(in []*Node) []*Node {
					result := kernel.Layer{
						Graphs: kernel.Pack(in[0].Graph(), dtypes.Float64, g), Lambda: in[0], Similarity: InsertAxes(in[1], 1), Hidden: InsertAxes(in[2], 0),
						Solver: fixedpoint.Settings{Method: method, Tolerance: 1e-12, MaxIterations: 2000},
					}.Build()
					return append(autodiff.Gradient(ReduceAllSum(result.Value()), in...), result.Value(), result.Forward.Solution, result.Forward.Iterations)
				}, r.Lambda, r.S, r.H)
				r.check(t, 1e-9, out[3][0], out[0][0], out[4][:len(r.A)*len(r.H)], out[1], out[2])
				// Plain iteration needs log(1e-12)/log(radius): about 500 and 54.
				if limit := map[bool]float64{false: 150, true: 40}[g.Directed()]; out[5][0] > limit {
					t.Errorf("%s, %s: %v iterations", method, r.Name, out[5][0])
				}
			}
		}
	})
}

// The linear system of K6 and K5 has a solution at this λ, and these methods find it in one step.
func TestAcceleratedMethodsAreNotFooledByASolution(t *testing.T) {
	for _, method := range accelerated {
		rest, outcomes, _ := plain(t, XLA(t), 0.06125, fixedpoint.Settings{Method: method}, Complete(5, 0), Complete(5, 0), Complete(6, 0), Complete(7, 500), star(3))
		Near(t, string(method), outcomes, []float64{0, float64(fixedpoint.Diverged), float64(fixedpoint.Diverged), 0}, 0)
		Near(t, string(method), rest[:1], []float64{25/(1-0.98) - 25}, 1e-3)
		if slices.Min(rest) <= 0 {
			t.Errorf("%s: %v", method, rest)
		}
	}
}
