package walk

import (
	"fmt"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestEmbeddingTablesEqualTheOneHotProduct(t *testing.T) {
	encoding := data.Encoding{Attributes: 2, Labels: [][]int{{0, 1, 2}, {0, 1}}}
	var results [][][]float64
	for i, encode := range []func(*data.Graph) ([]float32, error){encoding.Encode, encoding.Indices} {
		m := GRWNN{Base: shape("sigmoid", 2)}
		m.Features, m.Attributes, m.LabelColumns = encoding.Width(), 2*i, 2*i
		f := newFixture(t, m, true)
		var features [][]float32
		for _, g := range f.graphs {
			g.Labels = [][]int{[]int{0, 2, 1, 9, 2, 0, 1}[:g.Order()], []int{1, 1, 0, 0, 1, 0, 1}[:g.Order()]} // 9 is unknown
			features = append(features, Must(encode(g))(t))
		}
		f.packer = batch.NewPacker(f.graphs, features, 3, dtypes.Float64)
		results = append(results, f.compute(t, func(in nn.Batch, params []*Node) []*Node {
			logits := m.Forward(in).Logits
			return append(autodiff.Gradient(ReduceAllSum(Sin(logits)), params...), logits)
		}))
	}
	for i, want := range results[0] {
		Near(t, fmt.Sprint("output ", i), results[1][i], want, 1e-8)
	}
}
