package walk

import (
	"fmt"
	"testing"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheFastSimilaritiesEqualThePlainOne(t *testing.T) {
	for _, mlp := range []bool{false, true} {
		m := GRWNN{Base: shape("relu", 4), MLP: mlp}
		out := newFixture(t, m, false).compute(t, func(b nn.Batch, _ []*Node) []*Node {
			labels := ArgMax(b.Features(), 1)
			x, q := OneHot(labels, m.Features, dtypes.Float64), b.Weight("hidden.features")
			last, input := "transform", x
			if mlp {
				last, input = "transform2", nn.ReLU(b.Linear("transform", x))
			}
			plain := m.plainSimilarity(b, b.Linear("transform", x), q)
			return []*Node{plain, m.foldedSimilarity(b, last, input, q), m.similarityByLabel(b, InsertAxes(labels, -1), q)}
		})
		Near(t, fmt.Sprint("folded, with MLP ", mlp), out[1], out[0], 1e-12)
		Near(t, fmt.Sprint("by label, with MLP ", mlp), out[2], out[0], 1e-12)
	}
}
