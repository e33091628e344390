package ops_test

import (
	"strings"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/inside"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

func TestWhenChoosesABranchThatReadsOuterNodes(t *testing.T) {
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		got := Compute(t, b, dtypes.Float32, func(in []*Node) []*Node {
			x, limit := in[0], in[1]
			doubled := func() *Node { return Add(x, x) }
			return []*Node{ops.When(LessThan(limit, limit), x, doubled), ops.When(Equal(limit, limit), x, doubled)}
		}, []float64{1, 2}, 20.0)
		Near(t, "where the condition fails", got[0], []float64{1, 2}, 0)
		Near(t, "where it holds", got[1], []float64{2, 4}, 0)
	})
}

func TestABarrierReachesXLAAndChangesNothing(t *testing.T) {
	build := func(in []*Node) []*Node {
		square := ops.Barrier(Square(in[0]))
		return []*Node{square, autodiff.Gradient(ReduceAllSum(Mul(square, in[0])), in[0])[0]}
	}
	OnBothBackends(t, func(t *testing.T, b compute.Backend) {
		got := Compute(t, b, dtypes.Float32, build, []float64{2, -3})
		Near(t, "value", got[0], []float64{4, 9}, 0)
		Near(t, "gradient", got[1], []float64{12, 27}, 0)
	})
	_, g, err := MustNewExec(XLA(t), build).CallWithGraph([]float32{1})
	if err != nil {
		t.Fatal(err)
	}
	if program, _, err := inside.Inspect(g); err != nil || strings.Count(program, "optimization_barrier") != 2 {
		t.Errorf("want a barrier for the value and one for the gradient, got %v and\n%s", err, program)
	}
}

// This fails once a newer GoMLX makes Largest needless.
func TestGoMLXStillNeedsLargest(t *testing.T) {
	got := Compute(t, XLA(t), dtypes.Float32, func(in []*Node) []*Node {
		return []*Node{autodiff.Gradient(ReduceMax(in[0], 0), in[0])[0], autodiff.Gradient(ops.Largest(in[0], 0), in[0])[0]}
	}, []float64{3, 1, 3})
	Near(t, "GoMLX's gradient, which gives each tie the whole", got[0], []float64{1, 0, 1}, 0)
	Near(t, "the shared gradient", got[1], []float64{0.5, 0, 0.5}, 0)
}
