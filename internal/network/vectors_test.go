package network

import (
	"fmt"
	"testing"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestFillingTheVectorsChangesNoValueOrGradient(t *testing.T) {
	for _, c := range []struct {
		name                     string
		count, smallest, largest int
		directed                 bool
		wantCount, wantSize      int
	}{
		{"repeats", 11, 4, 4, false, 16, 4},
		{"repeats of mixed sizes", 11, 2, 4, false, 16, 4},
		{"idle vertices", 3, 17, 17, false, 3, 24},
		{"idle vertices, mixed sizes and directions", 3, 5, 19, true, 3, 24},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := GRWNN{Shape: shape("relu-tanh", c.smallest)}
			m.HiddenGraphs, m.MaxVertices, m.Solver.Tolerance = c.count, c.largest, 1e-12
			f := newFixture(t, m, c.directed)
			results := func(solve func(nn.Batch) *fixedpoint.Result) [][]float64 {
				return f.compute(t, func(b nn.Batch, _ []*Node) []*Node {
					if count, size := m.vectorCount(b), m.vectorSize(b); count != c.wantCount || size != c.wantSize {
						t.Errorf("it solves for %d hidden graphs of %d vertices", count, size)
					}
					solved := solve(b)
					weights := []*Node{b.Weight("hidden.edges"), b.Weight("hidden.features"), b.Weight("transform.weight"), b.Weight("shift")}
					return append(Gradient(ReduceAllSum(Sin(solved.Value())), weights...), solved.First, solved.Rest)
				})
			}
			got, want := results(m.solve), results(func(b nn.Batch) *fixedpoint.Result { return m.walks(b).Build() })
			for i := range want {
				Near(t, fmt.Sprint("output ", i), got[i], want[i], 1e-8)
			}
		})
	}
}
