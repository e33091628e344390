package walk

import (
	"fmt"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestMergingChangesNoValueGradientOrIterationCount(t *testing.T) {
	// A hub with leaves of two features, two weights and two directions; a clique beside isolated vertices.
	features := [][]float32{slices.Repeat([]float32{1, 0, 0, 1}, 41)[:2*81], slices.Repeat([]float32{1, 2}, 9)}
	for _, build := range []func(int, []data.Edge) (*data.Graph, error){data.NewGraph, data.NewDirectedGraph} {
		m, graphs := GRWNN{Base: shape("sigmoid", 2)}, []*data.Graph{Must(build(81, Spokes()))(t), Complete(6, 3)}
		f := newFixture(t, m, false)
		var results [][][]float64
		var rows []int
		for _, pack := range []func([]*data.Graph, [][]float32, int, dtypes.DType) *batch.Packer{batch.NewPacker, batch.NewMergingPacker} {
			f.packer = pack(graphs, features, 3, dtypes.Float64)
			results = append(results, f.compute(t, func(in nn.Batch, params []*Node) []*Node {
				out := m.Forward(in)
				rows = append(rows, in.VertexMask().Shape().Size())
				return append(autodiff.Gradient(ReduceAllSum(Sin(out.Logits)), params...), out.Embedding, batch.Inside(in).Solves[0].Forward.Iterations)
			}))
		}
		for i, want := range results[0] {
			Near(t, fmt.Sprint("output ", i), results[1][i], want, 1e-9)
		}
		if rows[0] <= 90 || rows[1] != batch.Block {
			t.Errorf("%d rows became %d", rows[0], rows[1])
		}
	}
}
