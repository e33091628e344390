package nn_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// The arcs 0 → 1 (weight 2), 0 → 2 and 1 → 2, and a lone vertex. The features are −1, −2, −4 and −8.
func graphs(t *testing.T) []*data.Graph {
	return []*data.Graph{Must(data.NewDirectedGraph(3, []data.Edge{{From: 0, To: 1, Weight: 2}, {From: 0, To: 2}, {From: 1, To: 2}}))(t), Complete(1, 0)}
}

// onBoth builds on a batch of those in three slots, in which every row of padding has the feature 100.
func onBoth(t *testing.T, weights map[string]any, build func(b nn.Batch, x *Node) []*Node) [][]float64 {
	packer := batch.NewPacker(graphs(t), [][]float32{{-1, -2, -4}, {-8}}, 3, dtypes.Float64)
	packer.AddEdges(1, func(i int) batch.EdgeList {
		return []batch.EdgeList{{From: []int32{0, 1}, To: []int32{2, 2}, Features: []float32{10, 20}}, {}}[i]
	})
	return onBatch(t, packer, weights, func(b nn.Batch) []*Node {
		return build(b, Add(b.Features(), MulScalar(OneMinus(InsertAxes(b.VertexMask(), -1)), 100)))
	})
}

// onBatch builds on a training batch of all the packer's graphs, at λ = 0.9.
func onBatch(t *testing.T, packer *batch.Packer, weights map[string]any, build func(b nn.Batch) []*Node) [][]float64 {
	return Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
		g := in[0].Graph()
		pass := &batch.Pass{Weights: map[string]*Node{}, Graphs: packer.AsConstants(g), Lambda: in[0], Training: true}
		pass.Solver = fixedpoint.Settings{Tolerance: 1e-12, MaxIterations: 500}
		for name, value := range weights {
			pass.Weights[name] = Const(g, value)
		}
		return build(nn.Batch(batch.SealPass(pass)))
	}, 0.9)
}

func TestNeighboursPoolsAndNormsIgnoreThePadding(t *testing.T) {
	one, zero := [][]float64{{1}}, [][]float64{{0}}
	weights := map[string]any{"n.gain": one, "n.bias": zero, "n.mean": zero, "n.variance": one, "l.gain": [][]float64{{1, 3}}, "l.bias": [][]float64{{0, 1}}}
	deviation := math.Sqrt(85.0/4 - 3.75*3.75)
	for _, c := range []struct {
		name  string
		apply func(b nn.Batch, x *Node) *Node
		want  []float64 // the first values
	}{
		{"Degrees", func(b nn.Batch, _ *Node) *Node { return b.Degrees() }, []float64{3, 1, 0, 0}},
		{"SquaredWeights", func(b nn.Batch, _ *Node) *Node { return b.SquaredWeights() }, []float64{5, 1, 0, 0}},
		{"Owners", func(b nn.Batch, _ *Node) *Node { return b.Owners() }, []float64{0, 0, 0, 1, 3}},
		{"SumNeighbours", nn.Batch.SumNeighbours, []float64{-8, -4, 0, 0}},
		{"MeanNeighbours", nn.Batch.MeanNeighbours, []float64{-8.0 / 3, -4, 0, 0}},
		{"MaxNeighbours", func(b nn.Batch, x *Node) *Node { return b.MaxNeighbours(Abs(x)) }, []float64{4, 4, 0, 0}},
		{"SumPool", nn.Batch.SumPool, []float64{-7, -8, 0}},
		{"MeanPool", nn.Batch.MeanPool, []float64{-7.0 / 3, -8, 0}},
		{"MaxPool", nn.Batch.MaxPool, []float64{-1, -8, 0}},
		{"Edges", func(b nn.Batch, x *Node) *Node {
			e := b.Edges()
			return e.Sum(Add(Mul(e.Features(), e.From(x)), e.To(x)))
		}, []float64{0, 0, -10 - 40 - 8, 0}},
		{"BatchNorm", func(b nn.Batch, x *Node) *Node {
			return b.BatchNorm("n", x, b.VertexMask())
		}, []float64{2.75 / deviation, 1.75 / deviation, -0.25 / deviation, -4.25 / deviation}},
		{"LayerNorm", func(b nn.Batch, x *Node) *Node {
			return b.LayerNorm("l", Concatenate([]*Node{x, Neg(x)}, 1))
		}, []float64{-1, 4, -1, 4}},
	} {
		got := onBoth(t, weights, func(b nn.Batch, x *Node) []*Node { return []*Node{c.apply(b, x)} })[0]
		Near(t, c.name, got[:len(c.want)], c.want, 1e-5)
	}
}

func TestWalksAreThoseOfTheExactKernel(t *testing.T) {
	// Only the upper triangle counts, and a negative weight is no edge. So the hidden graph is a path.
	weights := map[string]any{"h.edges": [][][]float64{{{9, 1, -1}, {9, 9, 0.5}, {9, 9, 9}}}, "h.features": [][][]float64{{{0.5}, {-0.25}, {-1}}}}
	out := onBoth(t, weights, func(b nn.Batch, x *Node) []*Node {
		walks := b.Walks("h", x)
		return []*Node{b.KernelByGraph(walks), b.KernelByGraph(b.Normalise(walks)), b.KernelByVertex(b.Normalise(walks))}
	})
	similarity := mat.NewDense(3, 3, nil)
	similarity.Apply(func(v, i int, _ float64) float64 {
		return 1 / (1 + math.Exp([]float64{1, 2, 4}[v]*[]float64{0.5, -0.25, -1}[i]))
	}, similarity)
	exact := func(g, h *data.Graph) []float64 {
		return []float64{Must(kernel.Exact(g, h, kernel.Options{Lambda: 0.9, Similarity: similarity}))(t).Value - 9, 0, 0}
	}
	normalised := func(g *data.Graph, degrees ...float64) *data.Graph {
		edges := slices.Collect(g.Edges())
		for i, e := range edges {
			edges[i].Weight /= math.Sqrt(degrees[e.From] * degrees[e.To])
		}
		if g.Directed() {
			return Must(data.NewDirectedGraph(3, edges))(t)
		}
		return Must(data.NewGraph(3, edges))(t)
	}
	first, second := math.Tanh(1), math.Tanh(0.5)
	g, h := graphs(t)[0], Must(data.NewGraph(3, []data.Edge{{From: 0, To: 1, Weight: first}, {From: 1, To: 2, Weight: second}}))(t)
	Near(t, "plain", out[0], exact(g, h), 1e-9)
	Near(t, "normalised", out[1], exact(normalised(g, 3, 2, 2), normalised(h, first, first+second, second)), 1e-9)
	Near(t, "by vertex", []float64{floats.Sum(out[2][:3]), floats.Sum(out[2][3:]), 0}, out[1], 1e-9)
}
