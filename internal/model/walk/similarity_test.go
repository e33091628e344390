package walk

import (
	"fmt"
	"testing"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTheFastSimilaritiesEqualThePlainOne(t *testing.T) {
	for _, mlp := range []bool{false, true} {
		m := GRWNN{Shape: shape("relu", 4), MLP: mlp}
		out := newFixture(t, m, false).compute(t, func(b nn.Batch, _ []*Node) []*Node {
			labels := ArgMax(b.Features(), 1)
			x, q := OneHot(labels, m.Features, dtypes.Float64), b.Weight("hidden.features")
			labelled := batch.Graphs{Features: InsertAxes(labels, -1)}
			return []*Node{m.plainSimilarity(b, x, q), m.foldedSimilarity(b, x, q), m.similarityByLabel(b, labelled, q)}
		})
		Near(t, fmt.Sprint("folded, with MLP ", mlp), out[1], out[0], 1e-12)
		Near(t, fmt.Sprint("by label, with MLP ", mlp), out[2], out[0], 1e-12)
	}
}
