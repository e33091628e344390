package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/train"
)

const lambda = 0.05

type weights map[string]*mat.Dense

func (w weights) linear(name string, x mat.Matrix, relu bool) *mat.Dense {
	var y mat.Dense
	y.Mul(x, w[name+".weight"])
	y.Apply(func(_, j int, v float64) float64 {
		if v += w[name+".bias"].At(0, j); relu {
			return max(v, 0)
		}
		return v
	}, &y)
	return &y
}

// byDefinition computes one graph's logits as the paper writes the model down.
func byDefinition(t *testing.T, m GRWNN, w weights, g *data.Graph) []float64 {
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	edge := map[string]func(float64) float64{
		"relu-tanh": func(x float64) float64 { return max(0, math.Tanh(x)) }, "relu": func(x float64) float64 { return max(0, x) }, "sigmoid": sigmoid,
	}[m.Edges]
	x := w.linear("transform", g.Attributes, m.MLP)
	if m.MLP {
		x = w.linear("transform2", x, false)
	}
	var values, firsts []float64
	for k, c := range m.Sizes() {
		var edges []data.Edge
		for i := range c {
			for j := i + 1; j < c; j++ {
				if weight := edge(w["hidden.edges"].At(k, i*m.MaxVertices+j)); weight > 0 {
					edges = append(edges, data.Edge{From: i, To: j, Weight: weight})
				}
			}
		}
		var s mat.Dense
		s.Mul(x, w["hidden.features"].Slice(k*m.MaxVertices, k*m.MaxVertices+c, 0, m.Width).T())
		s.Apply(func(_, _ int, v float64) float64 { return sigmoid(v + w["shift"].At(0, 0)) }, &s)
		values = append(values, Must(kernel.Exact(g, Must(data.NewGraph(c, edges))(t), kernel.Options{Lambda: lambda, Similarity: &s, Probabilistic: m.Probabilistic}))(t).Value)
		firsts = append(firsts, 1/float64(g.Order()*c))
	}
	epsilon := 1e-5
	if m.Probabilistic {
		epsilon *= math.Pow(stat.Mean(firsts, nil), 4)
	}
	mean, variance := stat.PopMeanVariance(values, nil)
	for k, v := range values {
		values[k] = (v-mean)/math.Sqrt(variance+epsilon)*w["norm.gain"].At(0, k) + w["norm.bias"].At(0, k)
	}
	return w.linear("output", w.linear("head", mat.NewDense(1, len(values), values), true), false).RawRowView(0)
}

func TestLogitsAndGradientsMatchTheDefinition(t *testing.T) {
	for _, m := range []GRWNN{
		{Edges: "relu-tanh", MinVertices: 4}, {Edges: "sigmoid", MinVertices: 2, MLP: true},
		{Edges: "relu", MinVertices: 4, Probabilistic: true}, {Edges: "relu-tanh", MinVertices: 4, Fixed: true},
	} {
		m.Features, m.Classes, m.HiddenGraphs, m.MaxVertices, m.Width, m.Solver = 2, 3, 6, 4, 5, fixedpoint.Settings{Tolerance: 1e-13}
		random := rand.New(rand.NewPCG(1, 1))
		graphs := []*data.Graph{RandomGraph(random, 7, 0.5, false, false), RandomGraph(random, 5, 0.6, false, false)}
		features := make([][]float32, 2)
		for i, g := range graphs {
			g.Attributes = mat.NewDense(g.Order(), 2, nil)
			g.Attributes.Apply(func(int, int, float64) float64 { return float64(random.Float32()) }, g.Attributes)
			features[i] = Must(data.NewEncoding(graphs).Encode(g))(t)
		}
		w, inputs := weights{}, []any{}
		for _, p := range m.Params() {
			w[p.Name] = mat.NewDense(p.Dims[0], p.Size()/p.Dims[0], nil)
			w[p.Name].Apply(func(int, int, float64) float64 { return 2*random.Float64() - 1 }, w[p.Name])
			inputs = append(inputs, tensors.FromFlatDataAndDimensions(w[p.Name].RawMatrix().Data, p.Dims...))
		}

		out := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
			packer, named := batch.NewPacker(graphs, features, 3, dtypes.Float64), map[string]*Node{} // one slot stays empty
			var packed []*Node
			for _, tensor := range packer.Pack(packer.All()) {
				packed = append(packed, ConstTensor(in[0].Graph(), tensor))
			}
			for i, p := range m.Params() {
				named[p.Name] = in[i]
			}
			logits := m.Forward(train.Input{Weights: named, Graphs: packer.Read(packed), Lambda: ConstAs(in[0], lambda), Training: true}).Logits
			return append(Gradient(ReduceAllSum(Slice(logits, AxisElem(1), AxisElem(0))), in...), logits)
		}, inputs...)
		Near(t, m.Edges+" logits", out[len(inputs)][:6], slices.Concat(byDefinition(t, m, w, graphs[0]), byDefinition(t, m, w, graphs[1])), 1e-9)

		for i, p := range m.Params() {
			values, numerical := w[p.Name].RawMatrix().Data, make([]float64, min(p.Size(), 24))
			for at := 0; at < len(numerical) && (!m.Fixed || p.Name != "hidden.edges" && p.Name != "hidden.features"); at++ {
				original := values[at]
				for _, step := range []float64{1e-5, -1e-5} {
					values[at] = original + step
					numerical[at] += byDefinition(t, m, w, graphs[1])[0] / (2 * step)
				}
				values[at] = original
			}
			Near(t, m.Edges+" by "+p.Name, out[i][:len(numerical)], numerical, 1e-5)
		}
	}
}

func TestSizesAreSpreadEvenly(t *testing.T) {
	if got := (GRWNN{HiddenGraphs: 6, MinVertices: 3, MaxVertices: 5}).Sizes(); !slices.Equal(got, []int{5, 5, 4, 4, 3, 3}) {
		t.Error(got)
	}
}
