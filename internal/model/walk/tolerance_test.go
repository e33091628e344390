package walk

import (
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// The batch is large enough for the solver to test a sample, and the largest λ takes dozens of iterations.
func TestTheDefaultToleranceGivesNearlyExactGradients(t *testing.T) {
	graphs := catalog.MUTAG().Graphs[:24]
	encoding, features := data.NewEncoding(graphs), [][]float32{}
	for _, g := range graphs {
		features = append(features, Must(encoding.Encode(g))(t))
	}
	m := GRWNN{Base: shape("sigmoid", 4)}
	m.Features = encoding.Width()
	f := newFixture(t, m, false)
	f.packer = batch.NewPacker(graphs, features, len(graphs), dtypes.Float64)
	for _, decay := range []float64{0.03, 0.2, 0.45} {
		gradient := func(tolerance float64) []float64 {
			m.Solver.Tolerance = tolerance
			out := f.compute(t, func(in nn.Batch, params []*Node) []*Node {
				batch.Inside(in).Lambda = ConstAs(params[0], decay)
				return autodiff.Gradient(ReduceAllSum(Sin(m.Forward(in).Logits)), params...)
			})
			return slices.Concat(out...)
		}
		got, exact := gradient(0), gradient(1e-12)
		if off := floats.Distance(got, exact, 2) / floats.Norm(exact, 2); !(off < 3e-4) {
			t.Errorf("at λ = %v the gradient is off by %.2g of its norm", decay, off)
		}
	}
}
