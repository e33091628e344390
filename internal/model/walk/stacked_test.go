package walk

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func smallStacked(change func(*Stacked)) Stacked {
	m := Stacked{Base: shape("relu-tanh", 3), BatchNorm: true, Sum: true}
	m.Layers, m.HiddenGraphs, m.HiddenVertices, m.Solver.Tolerance = 1, 2, 3, 1e-13
	change(&m)
	return m
}

// stackedFixture has hidden graphs with all their edges, and gives every second edge the second kind.
func stackedFixture(t *testing.T, m Stacked, directed bool) fixture {
	f := newFixture(t, m, directed)
	for depth := range m.Layers {
		edges := f.w[block(depth)+".hidden.edges"]
		edges.Apply(func(_, _ int, w float64) float64 { return math.Abs(w) }, edges)
		features := f.w[block(depth)+".hidden.features"]
		features.Scale(0.3, features)
	}
	if m.EdgeKinds > 0 {
		f.packer.AddKinds(f.graphs, m.EdgeKinds, func(_ *data.Graph, edge int) int { return edge % 2 })
	}
	return f
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// stoppingWalks forms the product graph of g and the k-th hidden graph, and returns the walks that stop at each vertex.
func stoppingWalks(t *testing.T, m Stacked, w weights, name string, g *data.Graph, x *mat.Dense, k int) []float64 {
	n, c := g.Order(), m.HiddenVertices
	var s mat.Dense
	s.Mul(w.linear(name+".transform", x, false), mat.NewDense(c, similarityWidth, w[name+".hidden.features"].RawRowView(k)).T())
	upper := func(weight string, i, j int) float64 { return w[name+weight].At(k, min(i, j)*c+max(i, j)) }
	hidden, hiddenDegrees := mat.NewDense(c, c, nil), make([]float64, c)
	for at := range c * c {
		if i, j := at/c, at%c; i != j {
			hidden.Set(i, j, max(0, math.Tanh(upper(".hidden.edges", i, j))))
			hiddenDegrees[i] += hidden.At(i, j)
		}
	}
	decay, degrees := lambda, weightedDegrees(g)
	if m.Spread {
		decay *= []float64{1, 0.25}[k]
	}
	system := mat.NewDense(n*c, n*c, nil)
	for position, e := range slices.Collect(g.Edges()) {
		for at := range c * c {
			i, j := at/c, at%c
			weight := decay * e.Weight / math.Sqrt(degrees[e.From]*degrees[e.To]) * logistic(s.At(e.From, i)) * logistic(s.At(e.To, j))
			weight *= hidden.At(i, j) / math.Sqrt(max(hiddenDegrees[i], 0.1)*max(hiddenDegrees[j], 0.1))
			if m.EdgeKinds > 0 {
				weight *= logistic(upper(fmt.Sprint(".kind", position%2+1), i, j))
			}
			system.Set(e.From*c+i, e.To*c+j, -weight)
			if !g.Directed() {
				system.Set(e.To*c+j, e.From*c+i, -weight)
			}
		}
	}
	for i := range n * c {
		system.Set(i, i, 1)
	}
	var z mat.VecDense
	Must(0, z.SolveVec(system, mat.NewVecDense(n*c, slices.Repeat([]float64{1}, n*c))))(t)
	var walks []float64
	for own := range slices.Chunk(z.RawVector().Data, c) {
		walks = append(walks, floats.Sum(own)-float64(c))
	}
	return walks
}

// pooledByDefinition returns the pooled features of a fixture's two graphs, as a training step has them.
func pooledByDefinition(t *testing.T, m Stacked, f fixture) (pooled []float64) {
	x := []*mat.Dense{f.graphs[0].Attributes, f.graphs[1].Attributes}
	for depth := range m.Layers {
		name, h := block(depth), make([]*mat.Dense, 2)
		for i, g := range f.graphs {
			h[i] = f.w.linear(name+".own", x[i], false)
			for k := range m.HiddenGraphs {
				walks := stoppingWalks(t, m, f.w, name, g, x[i], k)
				h[i].Apply(func(v, j int, sum float64) float64 {
					return sum + math.Log1p(walks[v])*f.w[name+".walks.weight"].At(k, j)
				}, h[i])
			}
		}
		var both mat.Dense
		both.Stack(h[0], h[1])
		for i := range h {
			h[i].Apply(func(_, j int, value float64) float64 {
				if m.BatchNorm {
					mean, variance := stat.PopMeanVariance(mat.Col(nil, j, &both), nil)
					value = (value-mean)/math.Sqrt(variance+1e-5)*f.w[name+".norm.gain"].At(0, j) + f.w[name+".norm.bias"].At(0, j)
				}
				return max(0, value)
			}, h[i])
			if depth > 0 {
				h[i].Add(h[i], x[i])
			}
		}
		x = h
	}
	for _, h := range x {
		var sums, means, largest []float64
		for j := range m.Width {
			column := mat.Col(nil, j, h)
			sums, means, largest = append(sums, math.Log1p(floats.Sum(column))), append(means, stat.Mean(column, nil)), append(largest, slices.Max(column))
		}
		pooled = append(pooled, slices.Concat(sums, means, largest)[:m.poolings()*m.Width]...)
	}
	return pooled
}

func TestStackedMatchesTheDefinition(t *testing.T) {
	for directed, m := range map[bool]Stacked{
		false: smallStacked(func(m *Stacked) { m.Layers, m.Spread, m.Mean = 2, true, true }),
		true:  smallStacked(func(m *Stacked) { m.BatchNorm, m.EdgeKinds, m.Mean, m.Max = false, 2, true, true }),
	} {
		f := stackedFixture(t, m, directed)
		blocks := len(m.Params()) - 8 // the head's are those of GRWNN
		out := f.compute(t, func(in nn.Batch, params []*Node) []*Node {
			pooled := Slice(m.Forward(in).Embedding, AxisRange(0, 2))
			return append(autodiff.Gradient(ReduceAllSum(Square(pooled)), params[:blocks]...), pooled)
		})
		Near(t, "pooled features", out[blocks], pooledByDefinition(t, m, f), 1e-10)
		for i, p := range m.Params()[:blocks] {
			want := f.numerical(p, func() float64 { return math.Pow(floats.Norm(pooledByDefinition(t, m, f), 2), 2) })
			if floats.Distance(out[i][:len(want)], want, 2) > 1e-4*floats.Norm(want, 2)+1e-8 {
				t.Errorf("the gradient by %s is %v, and %v by finite differences", p.Name, out[i][:len(want)], want)
			}
		}
	}
}

func TestMergingChangesNothingInStacked(t *testing.T) {
	features := [][]float32{slices.Repeat([]float32{1, 0, 0, 1}, 41)[:2*81], slices.Repeat([]float32{1, 2}, 9)}
	m := smallStacked(func(m *Stacked) { m.Mean, m.Max = true, true })
	graphs := []*data.Graph{Must(data.NewDirectedGraph(81, Spokes()))(t), Complete(6, 3)}
	f := stackedFixture(t, m, false)
	var results [][]float64
	for _, pack := range []func([]*data.Graph, [][]float32, int, dtypes.DType) *batch.Packer{batch.NewPacker, batch.NewMergingPacker} {
		f.packer = pack(graphs, features, 3, dtypes.Float64)
		results = append(results, slices.Concat(f.compute(t, func(in nn.Batch, params []*Node) []*Node {
			pooled := m.Forward(in).Embedding
			return append(autodiff.Gradient(ReduceAllSum(Sin(pooled)), params[:6]...), pooled)
		})...))
	}
	NearByLargest(t, "gradients and values", results[1], results[0], 1e-9)
	if !f.packer.Merged {
		t.Error("no vertices were merged")
	}
}

func TestTheContributionsOfStackedAddUpToItsOutput(t *testing.T) {
	m := smallStacked(func(m *Stacked) { m.Outputs, m.Layers, m.Mean, m.Max = 1, 2, true, true })
	f := stackedFixture(t, m, false)
	for _, name := range []string{"block1.norm.variance", "block2.norm.variance", "norm.variance"} {
		f.w[name].Apply(func(_, _ int, v float64) float64 { return 0.5 + v*v }, f.w[name])
	}
	out := f.compute(t, func(in nn.Batch, _ []*Node) []*Node {
		batch.Inside(in).Training = false
		return append(Contributions{m}.Outputs(in), m.Forward(in).Logits)
	})
	for slot, g := range f.graphs {
		logit, contributions := out[4][slot], out[2][7*slot:][:g.Order()]
		Near(t, "margin", []float64{out[0][slot], out[1][slot] + floats.Sum(contributions)}, []float64{logit, logit}, 1e-8)
		if slices.Max(contributions)-slices.Min(contributions) < 1e-3 {
			t.Errorf("the contributions are %v, too small or too alike to check anything", contributions)
		}
	}
	if len(out[3]) != 3*len(m.Sizes()) {
		t.Errorf("three slots have %d outcomes", len(out[3]))
	}
}
