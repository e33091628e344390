package walk

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// normalised writes out D^-½ A D^-½, with no degree below least.
func normalised(t *testing.T, g *data.Graph, least float64) *data.Graph {
	var edges []data.Edge
	a := g.Adjacency()
	degree := func(v int) float64 { return max(least, mat.Sum(a.RowView(v)), mat.Sum(a.ColView(v))) }
	for e := range g.Edges() {
		e.Weight /= math.Sqrt(degree(e.From) * degree(e.To))
		edges = append(edges, e)
	}
	if g.Directed() {
		return Must(data.NewDirectedGraph(g.Order(), edges))(t)
	}
	return Must(data.NewGraph(g.Order(), edges))(t)
}

func TestNormalisingBoundsTheNorm(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for trial := range 40 {
		g := RandomGraph(random, 2+trial, random.Float64(), trial%2 == 0, trial%3 == 0)
		packer := batch.NewPacker([]*data.Graph{g}, nil, 1, dtypes.Float64)
		scales := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
			b := nn.Batch(batch.SealPass(&batch.Pass{Graphs: packer.AsConstants(in[0].Graph())}))
			return []*Node{b.Normalise(b.WalksWith(in[0])).Similarity}
		}, [][][]float64{{{0}}})[0]
		a := g.Adjacency()
		a.Apply(func(i, j int, x float64) float64 { return x * scales[i] * scales[j] }, a)
		var svd mat.SVD
		if !svd.Factorize(a, mat.SVDNone) || !(svd.Values(nil)[0] <= 1+1e-12) {
			t.Errorf("trial %d has the norm %v, want at most 1", trial, svd.Values(nil)[0])
		}
	}
}

func TestTheNormalisedModelMatchesItsDefinition(t *testing.T) {
	for _, directed := range []bool{false, true} {
		m := GRWNN{Base: shape("relu-tanh", 3), Normalised: true, BatchNorm: true}
		m.Solver.Tolerance = 1e-13
		f := newFixture(t, m, directed)

		// With two graphs in the batch, BatchNorm has half their difference.
		logit := func() float64 {
			x := mat.NewDense(1, m.HiddenGraphs, nil)
			x.Apply(func(_, k int, _ float64) float64 {
				var logs [2]float64
				for i, g := range f.graphs {
					h, s := hiddenGraph(t, m, f.w, g, k)
					value := Must(kernel.Exact(normalised(t, g, 0), normalised(t, h, 0.1), kernel.Options{Lambda: lambda, Similarity: s}))(t).Value
					logs[i] = math.Log1p(value - float64(g.Order()*h.Order()))
				}
				half := (logs[1] - logs[0]) / 2
				return half/math.Sqrt(half*half+1e-5)*f.w["norm.gain"].At(0, k) + f.w["norm.bias"].At(0, k)
			}, x)
			return f.w.linear("output", f.w.linear("head", x, true), false).At(0, 0)
		}
		out := f.compute(t, func(in nn.Batch, params []*Node) []*Node {
			value := ReduceAllSum(Slice(m.Forward(in).Logits, AxisElem(1), AxisElem(0)))
			return append(autodiff.Gradient(value, params[:5]...), value)
		})
		Near(t, "logit", out[5], []float64{logit()}, 1e-9)
		for i, p := range m.Params()[:5] {
			want := f.numerical(p, logit)
			NearByLargest(t, "by "+p.Name, out[i][:len(want)], want, 1e-4)
		}
	}
}
