package fixedpoint_test

import (
	"fmt"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func matrixProblem(m, p, q *Node) fixedpoint.Problem {
	return fixedpoint.Problem{
		Map:       func(z *Node) *Node { return Einsum("ij,j->i", m, z) },
		Transpose: func(x *Node) *Node { return Einsum("ij,i->j", m, x) },
		Start:     p, Stop: q,
	}
}

func TestValueAndGradientsOfASmallSystem(t *testing.T) {
	// (I − M)⁻¹ is [[2, 1], [0, 2]], so z = (4, 4) and x = (6, 5).
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		out := Compute(t, b, dtypes.Float64, func(in []*Node) []*Node {
			r := fixedpoint.Solve(matrixProblem(in[0], in[1], in[2]), fixedpoint.Settings{Tolerance: 1e-14})
			return append(autodiff.Gradient(r.Value(), in...), r.Value(), r.Forward.Solution, r.Backward.Solution)
		}, [][]float64{{0.5, 0.25}, {0, 0.5}}, []float64{1, 2}, []float64{3, 1})
		for i, want := range [][]float64{{24, 24, 20, 20}, {6, 5}, {4, 4}, {16}, {4, 4}, {6, 5}} {
			Near(t, fmt.Sprint("output ", i), out[i], want, 1e-12)
		}
	})
}

func TestBothPassesReportIterationsAndOutcome(t *testing.T) {
	for _, test := range []struct {
		name       string
		m          [][]float64
		iterations float64
		outcome    fixedpoint.Outcome
	}{
		{"0.5¹³ is the first term below 1e-4 of the sum", [][]float64{{0.5, 0}, {0, 0.5}}, 13, fixedpoint.Converged},
		{"a finite series may grow first", [][]float64{{0, 50}, {0, 0}}, 2, fixedpoint.Converged},
		{"slow", [][]float64{{0.99, 0}, {0, 0.99}}, 100, fixedpoint.Capped},
		{"at the limit", [][]float64{{0, 1}, {1, 0}}, 100, fixedpoint.Diverged},
		{"overflowing", [][]float64{{0, 9}, {9, 0}}, 100, fixedpoint.Diverged},
		{"saturated", [][]float64{{0, 1e12}, {0, 0}}, 100, fixedpoint.Diverged},
	} {
		out := Compute(t, XLA(t), dtypes.Float32, func(in []*Node) []*Node {
			r := fixedpoint.Solve(matrixProblem(in[0], in[1], nil), fixedpoint.Settings{OneNorm: true})
			autodiff.Gradient(MulScalar(r.Rest, -1e-6), in[0])
			return []*Node{Stack([]*Node{r.Forward.Iterations, r.Backward.Iterations, r.Forward.Outcome, r.Backward.Outcome}, 0)}
		}, test.m, []float64{1, 1})
		Near(t, test.name, out[0], []float64{test.iterations, test.iterations, float64(test.outcome), float64(test.outcome)}, 0)
	}
}

func TestTheProgramDoesNotGrowWithTheIterations(t *testing.T) {
	size := func(iterations int) int {
		g := NewGraph(XLA(t), "series")
		m := Const(g, [][]float32{{0.5}})
		autodiff.Gradient(fixedpoint.Solve(matrixProblem(m, Const(g, []float32{1}), nil), fixedpoint.Settings{MaxIterations: iterations}).Rest, m)
		return len(g.Nodes())
	}
	if few, many := size(10), size(1000); few != many {
		t.Errorf("%d nodes for 10 iterations, and %d for 1000", few, many)
	}
}

// The series 1 + r + r² + … is 1/(1 − r), and its derivative is 1/(1 − r)².
func ExampleSolve() {
	backend, _ := gobackend.New("")
	out := MustNewExec(backend, func(r *Node) []*Node {
		sum := fixedpoint.Solve(fixedpoint.Problem{
			Map:   func(z *Node) *Node { return Mul(r, z) },
			Start: OnesLike(r),
		}, fixedpoint.Settings{Tolerance: 1e-9}).Value()
		return append(autodiff.Gradient(sum, r), sum)
	}).MustCall(0.75)
	fmt.Printf("sum %.4f, derivative %.4f\n", out[1].Value(), out[0].Value())
	// Output: sum 4.0000, derivative 16.0000
}

func TestAParameterThatIsComputedFromAnotherCountsOnce(t *testing.T) {
	// With M = r + r², the sum is 1/(1 − M), and its derivative is (1 + 2r)/(1 − M)².
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		got := Compute(t, b, dtypes.Float64, func(in []*Node) []*Node {
			r, squared := in[0], Square(in[0])
			problem := fixedpoint.Problem{Map: func(z *Node) *Node { return Mul(Add(r, squared), z) }, Start: OnesLike(r)}
			return autodiff.Gradient(fixedpoint.Solve(problem, fixedpoint.Settings{Tolerance: 1e-12, MaxIterations: 1000}).Value(), r)
		}, 0.5)
		Near(t, "the derivative", got[0], []float64{32}, 1e-9)
	})
}
