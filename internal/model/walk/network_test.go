package walk

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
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

// hiddenGraph returns the k-th hidden graph, and the similarity of its vertices to g's.
func hiddenGraph(t *testing.T, m GRWNN, w weights, g *data.Graph, k int) (*data.Graph, *mat.Dense) {
	sigmoid := func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
	edge := map[string]func(float64) float64{
		"relu-tanh": func(x float64) float64 { return max(0, math.Tanh(x)) }, "relu": func(x float64) float64 { return max(0, x) }, "sigmoid": sigmoid,
	}[m.Edges]
	x, c := w.linear("transform", g.Attributes, m.MLP), m.Sizes()[k]
	if m.MLP {
		x = w.linear("transform2", x, false)
	}
	var edges []data.Edge
	for i := range c {
		for j := i + 1; j < c; j++ {
			if weight := edge(w["hidden.edges"].At(k, i*m.HiddenVertices+j)); weight > 0 {
				edges = append(edges, data.Edge{From: i, To: j, Weight: weight})
			}
		}
	}
	var s mat.Dense
	s.Mul(x, w["hidden.features"].Slice(k*m.HiddenVertices, k*m.HiddenVertices+c, 0, m.Width).T())
	s.Apply(func(_, _ int, v float64) float64 { return sigmoid(v + w["shift"].At(0, 0)) }, &s)
	return Must(data.NewGraph(c, edges))(t), &s
}

// byDefinition computes one graph's logits as the paper writes the model down.
func byDefinition(t *testing.T, m GRWNN, w weights, g *data.Graph) []float64 {
	var values, firsts []float64
	for k, c := range m.Sizes() {
		h, s := hiddenGraph(t, m, w, g, k)
		values = append(values, Must(kernel.Exact(g, h, kernel.Options{Lambda: lambda, Similarity: s, Probabilistic: m.Probabilistic}))(t).Value)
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
	repeated := shape("sigmoid", 2) // 13 hidden graphs are solved as 16
	repeated.HiddenGraphs = 13
	for _, m := range []GRWNN{
		{Base: repeated}, {Base: repeated, Fixed: true},
		{Base: shape("relu-tanh", 4)}, {Base: shape("sigmoid", 2), MLP: true},
		{Base: shape("relu", 3), Probabilistic: true}, {Base: shape("relu-tanh", 4), Fixed: true},
	} {
		m.Solver.Tolerance = 1e-13
		f := newFixture(t, m, false)
		out := f.compute(t, func(in nn.Batch, params []*Node) []*Node {
			logits := m.Forward(in).Logits
			return append(autodiff.Gradient(ReduceAllSum(Slice(logits, AxisElem(1), AxisElem(0))), params...), logits)
		})
		Near(t, m.Edges+" logits", out[len(out)-1][:6], slices.Concat(byDefinition(t, m, f.w, f.graphs[0]), byDefinition(t, m, f.w, f.graphs[1])), 1e-9)
		for i, p := range m.Params() {
			want := f.numerical(p, func() float64 { return byDefinition(t, m, f.w, f.graphs[1])[0] })
			if m.Fixed && strings.HasPrefix(p.Name, "hidden.") {
				clear(want)
			}
			Near(t, m.Edges+" by "+p.Name, out[i][:len(want)], want, 1e-5)
		}
	}
}

func TestContributionsAddUpToTheMargin(t *testing.T) {
	for _, m := range []GRWNN{{Base: shape("relu-tanh", 4)}, {Base: shape("sigmoid", 2), Probabilistic: true}} {
		m.Solver.Tolerance, m.Outputs = 1e-13, 1
		f := newFixture(t, m, m.Probabilistic)
		out := f.compute(t, func(in nn.Batch, _ []*Node) []*Node { return Contributions{m}.Outputs(in) })
		for slot, g := range f.graphs {
			margin, contributions := byDefinition(t, m, f.w, g)[0], out[2][7*slot:][:g.Order()]
			Near(t, "margin", []float64{out[0][slot], out[1][slot] + floats.Sum(contributions)}, []float64{margin, margin}, 1e-8)
			if floats.Norm(contributions, 1) < 0.01 {
				t.Errorf("the contributions are %v, too small or too alike to check anything", contributions)
			}
		}
	}
}

// rwnnByDefinition returns the features sᵀ(A ⊗ H)ˡs of one graph.
func rwnnByDefinition(m RWNN, w weights, g *data.Graph) (features []float64) {
	x, c := w.linear("transform", g.Attributes, false), m.HiddenVertices
	x.Apply(func(_, _ int, v float64) float64 { return 1 / (1 + math.Exp(-v)) }, x)
	for length := range m.Steps + 1 {
		for k := range m.HiddenGraphs {
			h := mat.NewDense(c, c, nil)
			h.Apply(func(i, j int, _ float64) float64 {
				return max(0, w["hidden.edges"].At(k, min(i, j)*c+max(i, j))) * float64(min(1, max(i-j, j-i)))
			}, h)
			var s, product, power mat.Dense
			s.Mul(x, mat.NewDense(c, m.Width, w["hidden.features"].RawRowView(k)).T())
			product.Kronecker(g.Adjacency(), h)
			power.Pow(&product, length)
			flat := mat.NewVecDense(g.Order()*c, s.RawMatrix().Data)
			features = append(features, mat.Inner(flat, &power, flat))
		}
	}
	return features
}

func TestRWNNMatchesTheDefinition(t *testing.T) {
	m := RWNN{shape("relu", 4), 3}
	f := newFixture(t, m, true)
	// With two graphs in three slots, BatchNorm must see the two alone.
	logit := func() float64 {
		a, b := rwnnByDefinition(m, f.w, f.graphs[0]), rwnnByDefinition(m, f.w, f.graphs[1])
		for i := range b {
			half := (b[i] - a[i]) / 2
			b[i] = half/math.Sqrt(half*half+1e-5)*f.w["norm.gain"].At(0, i) + f.w["norm.bias"].At(0, i)
		}
		return f.w.linear("output", f.w.linear("head", mat.NewDense(1, len(b), b), true), false).At(0, 0)
	}
	out := f.compute(t, func(in nn.Batch, params []*Node) []*Node {
		o := m.Forward(in)
		return append([]*Node{o.Embedding, o.Logits, batch.Inside(in).Statistics["norm.mean"], batch.Inside(in).Statistics["norm.variance"]}, autodiff.Gradient(ReduceAllSum(Slice(o.Embedding, AxisElem(1))), params[:4]...)...)
	})
	a, b := rwnnByDefinition(m, f.w, f.graphs[0]), rwnnByDefinition(m, f.w, f.graphs[1])
	Near(t, "features", out[0][:48], slices.Concat(a, b), 1e-12)
	Near(t, "logit", out[1][3:4], []float64{logit()}, 1e-9)
	Near(t, "running statistics", []float64{out[2][0], out[3][0]},
		[]float64{0.9*f.w["norm.mean"].At(0, 0) + 0.1*(a[0]+b[0])/2, 0.9*f.w["norm.variance"].At(0, 0) + 0.1*stat.Variance([]float64{a[0], b[0]}, nil)}, 1e-12)
	for i, p := range m.Params()[:4] {
		want := f.numerical(p, func() float64 { return floats.Sum(rwnnByDefinition(m, f.w, f.graphs[1])) })
		Near(t, "by "+p.Name, out[4+i][:len(want)], want, 1e-6)
	}
}

func TestDroppedSumsHaveTheMomentsOfDropoutOnEachTerm(t *testing.T) {
	const draws, p = 20000, 0.3
	out := newFixture(t, RWNN{shape("relu", 4), 1}, false).compute(t, func(in nn.Batch, _ []*Node) []*Node {
		x, pass := in.Features(), batch.Inside(in)
		state := Const(x.Graph(), Must(RNGStateFromSeed(RNGPhilox, 1))(t))
		pass.Random = func(like *Node) (values *Node) {
			state, values = RandomUniform(RNGPhilox, state, like.Shape())
			return values
		}
		terms := BroadcastToDims(InsertAxes(x, 1), x.Shape().Dim(0), draws, 2)
		fast, plain := droppedSum(in, terms, p), in.SumPool(ReduceSum(in.Dropout(terms, p), 2))
		pass.Training = false
		return []*Node{fast, plain, droppedSum(in, terms, p)}
	})
	for graph := range 2 {
		var means, deviations [3]float64
		for i, sums := range out {
			means[i], deviations[i] = stat.MeanStdDev(sums[graph*draws:][:draws], nil)
		}
		Near(t, "the mean, to that of plain dropout and to the sum", []float64{means[0] / means[1], means[0] / means[2]}, []float64{1, 1}, 0.01)
		Near(t, "the deviation, to that of plain dropout", []float64{deviations[0] / deviations[1]}, []float64{1}, 0.03)
		Near(t, "the deviation outside training", deviations[2:], []float64{0}, 1e-9)
	}
}

func TestSizesAreSpreadEvenly(t *testing.T) {
	if got := (Base{Shape: nn.Shape{HiddenGraphs: 6, HiddenVertices: 5}, MinVertices: 3}).Sizes(); !slices.Equal(got, []int{5, 5, 4, 4, 3, 3}) {
		t.Errorf("got %v, want two each of 5, 4 and 3", got)
	}
}
