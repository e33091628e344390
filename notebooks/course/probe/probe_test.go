package probe

import (
	"regexp"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/notebooks/course"
)

func TestTheCompiledKernelIsALoopInLittleMemory(t *testing.T) {
	XLA(t)
	const n, c = 400, 5
	var bytes []int64
	for _, iterations := range []int{10, 1000} {
		p := Must(Compile(t.Context(), func(in []*Node) []*Node {
			k := kernel.Layer{
				Graphs: kernel.Pack(in[0].Graph(), dtypes.Float32, course.Cycle(n)), Lambda: ConstAs(in[0], 0.1),
				Hidden: Add(in[0], Transpose(in[0], 1, 2)), Similarity: in[1], Solver: fixedpoint.Settings{MaxIterations: iterations, BackwardSolve: true},
			}.Build()
			return autodiff.Gradient(ReduceAllSum(k.Value()), in...)
		}, Uniform(1, c, c), Uniform(n, 1, c)))(t)
		bytes = append(bytes, Must(p.TemporaryBytes())(t))
		if loop := Must(p.Loop())(t); !regexp.MustCompile(`^%.* = "stablehlo.while"\(.*\n  cond:.* compare.*\n  body:.* gather.*$`).MatchString(loop) {
			t.Errorf("%s\n%.3000s", loop, Must(p.StableHLO())(t))
		}
	}
	// The Kronecker matrix alone would take 4·(n·c)² bytes.
	if bytes[0] != bytes[1] || bytes[0] == 0 || bytes[0] > 4*n*c*n*c/50 {
		t.Error(bytes)
	}
}
