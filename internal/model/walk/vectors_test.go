package walk

import (
	"fmt"
	"testing"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestFillingTheVectorsChangesNoValueOrGradient(t *testing.T) {
	for _, c := range []struct {
		name     string
		smallest int
	}{{"one size", 4}, {"mixed sizes", 2}} {
		t.Run(c.name, func(t *testing.T) {
			m := GRWNN{Base: shape("relu-tanh", c.smallest)}
			m.HiddenGraphs, m.HiddenVertices, m.Solver.Tolerance = 11, 4, 1e-12
			f := newFixture(t, m, false)
			results := func(solve func(nn.Batch) *fixedpoint.Result) [][]float64 {
				return f.compute(t, func(b nn.Batch, _ []*Node) []*Node {
					solved := solve(b)
					weights := []*Node{b.Weight("hidden.edges"), b.Weight("hidden.features"), b.Weight("transform.weight"), b.Weight("shift")}
					return append(autodiff.Gradient(ReduceAllSum(Sin(solved.Value())), weights...), solved.First, solved.Rest)
				})
			}
			got, want := results(m.solve), results(func(b nn.Batch) *fixedpoint.Result { return m.walks(b).Build() })
			for i := range want {
				Near(t, fmt.Sprint("output ", i), got[i], want[i], 1e-8)
			}
		})
	}
}
