package step

import (
	"math"
	"testing"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestAdam(t *testing.T) {
	run := func(gradient ...float64) [][]float64 {
		return Compute(t, XLA(t), dtypes.Float32, stepOf(Optimiser{}), []float64{1, 1}, [][]float64{{0.1, 0}, {0.001, 0}}, 1.0, gradient, 0.1)
	}
	// The second step of Kingma and Ba's Algorithm 1, after the gradient (1, 0).
	moved := func(m, v float64) float64 { return 1 - 0.1*(m/(1-0.9*0.9))/math.Sqrt(v/(1-0.999*0.999)) }
	for i, want := range [][]float64{{moved(0.29, 0.004999), moved(-0.3, 0.009)}, {0.29, -0.3, 0.004999, 0.009}, {2}, {1}} {
		Near(t, "taken", run(2, -3)[i], want, 1e-5)
	}
	for _, bad := range []float64{math.NaN(), math.Inf(-1), 1e30} {
		got := run(2, bad)
		for i, want := range [][]float64{{1, 1}, {0.1, 0, 0.001, 0}, {1}, {0}} {
			Near(t, "skipped", got[i], want, 1e-7)
		}
	}
}

func TestPlainDescentWithClipping(t *testing.T) {
	for clip, want := range map[float64][]float64{0: {0.7, 1.4}, 2: {0.88, 1.16}, 6: {0.7, 1.4}} {
		Near(t, "weights", Compute(t, XLA(t), dtypes.Float32, stepOf(Optimiser{Plain: true, Clip: clip}), []float64{1, 1}, [][]float64{{0, 0}, {0, 0}}, 1.0, []float64{3, -4}, 0.1)[0], want, 1e-5)
	}
}

func TestWeightDecayIsApartFromAdamsDirection(t *testing.T) {
	got := Compute(t, XLA(t), dtypes.Float64, stepOf(Optimiser{Decay: 0.5}), []float64{4, -2}, [][]float64{{0, 0}, {0, 0}}, 0.0, []float64{30, 30}, 0.1)
	Near(t, "weights", got[0], []float64{3.7, -2}, 1e-8) // w − 0.1·(1 + w/2), since Adam's first direction is the sign
}

// stepOf takes a step on the inputs weights, moments, steps, gradient and rate. It returns the first three anew, and whether the step was taken.
func stepOf(o Optimiser) func(in []*Node) []*Node {
	return func(in []*Node) []*Node {
		next, taken := o.step(state[*Node]{weights: in[0], moments: in[1], steps: in[2]}, in[3], in[4])
		return []*Node{next.weights, next.moments, next.steps, taken}
	}
}
