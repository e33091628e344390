package walk

import (
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func shape(edges string, minVertices int) Base {
	return Base{Shape: nn.Shape{Features: 2, Outputs: 3, HiddenGraphs: 6, HiddenVertices: 4, Width: 5}, MinVertices: minVertices, Edges: edges}
}

// fixture is a model with random weights, and graphs of 7 and 5 vertices in a batch of three slots.
type fixture struct {
	model  nn.Architecture
	w      weights
	graphs []*data.Graph
	packer *batch.Packer
}

func newFixture(t *testing.T, m nn.Architecture, directed bool) fixture {
	random := rand.New(rand.NewPCG(1, 1))
	f := fixture{model: m, w: weights{}, graphs: []*data.Graph{RandomGraph(random, 7, 0.5, false, false), RandomGraph(random, 5, 0.6, directed, false)}}
	var features [][]float32
	for _, g := range f.graphs {
		g.Attributes = mat.NewDense(g.Order(), 2, nil)
		g.Attributes.Apply(func(int, int, float64) float64 { return float64(random.Float32()) }, g.Attributes)
		features = append(features, Must(data.Encoding{Attributes: 2}.Encode(g))(t))
	}
	f.packer = batch.NewPacker(f.graphs, features, 3, dtypes.Float64)
	for _, p := range m.Params() {
		f.w[p.Name] = mat.NewDense(p.Dims[0], p.Size()/p.Dims[0], nil)
		f.w[p.Name].Apply(func(int, int, float64) float64 { return 2*random.Float64() - 1 }, f.w[p.Name])
	}
	return f
}

func (f fixture) compute(t *testing.T, build func(in nn.Batch, params []*Node) []*Node) [][]float64 {
	var inputs []any
	for _, p := range f.model.Params() {
		inputs = append(inputs, tensors.FromFlatDataAndDimensions(f.w[p.Name].RawMatrix().Data, p.Dims...))
	}
	return Compute(t, XLA(t), dtypes.Float64, func(params []*Node) []*Node {
		named := map[string]*Node{}
		for i, p := range f.model.Params() {
			named[p.Name] = params[i]
		}
		pass := &batch.Pass{Weights: named, Graphs: f.packer.AsConstants(params[0].Graph()), Lambda: ConstAs(params[0], lambda), Training: true}
		return build(nn.Batch(batch.SealPass(pass)), params)
	}, inputs...)
}

// numerical differentiates value by the first weights of a parameter, with central differences.
func (f fixture) numerical(p nn.Param, value func() float64) []float64 {
	values, gradient := f.w[p.Name].RawMatrix().Data, make([]float64, min(p.Size(), 24))
	for at := range gradient {
		original := values[at]
		for _, step := range []float64{1e-5, -1e-5} {
			values[at] = original + step
			gradient[at] += value() / (2 * step)
		}
		values[at] = original
	}
	return gradient
}
