package kernel_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// vertexCase is a batch, and a way to solve for its vertices' values.
type vertexCase struct {
	name                            string
	c                               int
	directed, merged, probabilistic bool
	method                          fixedpoint.Method
}

// pack returns a hub whose leaves are of two kinds, so that they can be merged, and a graph with no symmetry.
// A vertex has three features, which lie between 0 and 1.
func (v vertexCase) pack(t *testing.T, g *Graph) batch.Graphs {
	random := rand.New(rand.NewPCG(4, 4))
	spokes := []data.Edge{{From: 1, To: 0}}
	for leaf := 2; leaf < 12; leaf++ {
		spokes = append(spokes, data.Edge{From: 0, To: leaf, Weight: []float64{0.5, 1}[leaf%2]})
	}
	newGraph, newPacker := data.NewGraph, batch.NewPacker
	if v.directed {
		newGraph = data.NewDirectedGraph
	}
	if v.merged {
		newPacker = batch.NewMergingPacker
	}
	graphs := []*data.Graph{Must(newGraph(12, spokes))(t), RandomGraph(random, 6, 0.5, v.directed, true)}
	features := [][]float32{slices.Repeat([]float32{1, 0.25, 0.5, 0, 0.75, 1}, 6), make([]float32, 18)}
	for i := range features[1] {
		features[1][i] = random.Float32()
	}
	packer := newPacker(graphs, features, 3, dtypes.Float64)
	var nodes []*Node
	for _, tensor := range packer.Pack(packer.All()) {
		nodes = append(nodes, ConstTensor(g, tensor))
	}
	return packer.Read(nodes)
}

// layer takes the free weights of the hidden edges, of the similarity, of p and of q, and λ.
func (v vertexCase) layer(graphs batch.Graphs, in []*Node) kernel.Layer {
	solver := tight
	solver.Method = v.method
	return kernel.Layer{
		Graphs: batch.Seal(graphs), Hidden: Add(in[0], Transpose(in[0], 1, 2)), Lambda: in[4], Solver: solver, Probabilistic: v.probabilistic,
		Similarity: kernel.Attributed(graphs.Features, in[1]), Start: kernel.Attributed(graphs.Features, in[2]), Stop: kernel.Attributed(graphs.Features, in[3]),
	}
}

func (v vertexCase) weights() []*tensors.Tensor {
	random := rand.New(rand.NewPCG(5, 5))
	return []*tensors.Tensor{uniform(random, 2, v.c, v.c), uniform(random, 2, v.c, 3), uniform(random, 2, v.c, 3), uniform(random, 2, v.c, 3), tensors.FromScalar(0.15 / float64(v.c))}
}

// compile returns the function from the weights to a loss, the vertices' sums, the graphs' values, the
// number of rows, and the gradients. The loss rises with some vertices' values and falls with others'.
func (v vertexCase) compile(t *testing.T) func(weights []*tensors.Tensor) [][]float64 {
	exec := MustNewExec(XLA(t), func(in []*Node) []*Node {
		graphs := v.pack(t, in[0].Graph())
		result := v.layer(graphs, in).BuildByVertex()
		vertices := InsertAxes(Square(graphs.Mask), -1) // of each row
		signs := Sin(MulScalar(Slice(graphs.Features, AxisRange(), AxisRange(0, 2)), 5))
		loss := ReduceAllSum(Mul(Mul(vertices, signs), Log1p(result.Value())))
		sums := MatMul(graphs.Member, Mul(vertices, result.Value()))
		return append([]*Node{loss, sums, v.layer(graphs, in).Build().Value(), ReduceAllSum(Sign(graphs.Mask))}, autodiff.Gradient(loss, in...)...)
	})
	t.Cleanup(exec.Finalize)
	return func(weights []*tensors.Tensor) (outputs [][]float64) {
		for _, tensor := range Must(exec.Call(weights))(t) {
			outputs = append(outputs, tensors.MustCopyFlatData[float64](tensor))
		}
		return outputs
	}
}

func TestTheGradientByVertexMatchesFiniteDifferences(t *testing.T) {
	losses := map[string][]float64{}
	for _, v := range []vertexCase{
		{name: "undirected", c: 3},
		{name: "undirected, merged, by conjugate gradients", c: 3, merged: true, method: fixedpoint.ConjugateGradients},
		{name: "directed, merged", c: 3, directed: true, merged: true},
		{name: "directed, probabilistic, large, by Anderson", c: 21, directed: true, probabilistic: true, method: fixedpoint.Anderson},
	} {
		f, weights, random := v.compile(t), v.weights(), rand.New(rand.NewPCG(6, 6))
		out := f(weights)
		losses[v.name] = out[0]
		Near(t, v.name+": the vertices' sums", out[1], out[2], 1e-10)
		if rows := out[3][0]; v.merged != (rows < 18) {
			t.Errorf("%s has %v rows", v.name, rows)
		}
		for i, weight := range weights {
			values := tensors.MustCopyFlatData[float64](weight)
			direction := make([]float64, len(values))
			for at := range direction {
				direction[at] = random.NormFloat64()
			}
			loss := func(step float64) float64 {
				moved := slices.Clone(weights)
				moved[i] = tensors.FromFlatDataAndDimensions(floats.AddScaledTo(make([]float64, len(values)), values, step, direction), weight.Shape().Dimensions...)
				return f(moved)[0][0]
			}
			numerical := (loss(1e-6) - loss(-1e-6)) / 2e-6
			if math.Abs(numerical) < 1e-6 {
				t.Errorf("%s: input %d has no effect", v.name, i)
			}
			Near(t, fmt.Sprint(v.name, ": the slope by input ", i), []float64{floats.Dot(out[4+i], direction)}, []float64{numerical}, 1e-5)
		}
	}
	Near(t, "the loss with merged vertices", losses["undirected, merged, by conjugate gradients"], losses["undirected"], 1e-10)
}

func TestAVertexHasTheWalksThatStopAtIt(t *testing.T) {
	g, h := RandomGraph(rand.New(rand.NewPCG(7, 7)), 5, 0.5, true, true), Complete(3, 0)
	got := Compute(t, XLA(t), dtypes.Float64, func(in []*Node) []*Node {
		return []*Node{kernel.Layer{Graphs: kernel.Pack(in[0].Graph(), dtypes.Float64, g), Lambda: in[0], Hidden: in[1], Solver: tight}.BuildByVertex().Value()}
	}, 0.1, stack(h))[0]
	want := make([]float64, len(got)) // the padding stays zero
	for v := range g.Order() {
		stop := dense(slices.Repeat([][]float64{{0, 0, 0}}, g.Order()))
		stop.SetRow(v, []float64{1, 1, 1})
		want[v] = Must(kernel.Exact(g, h, kernel.Options{Lambda: 0.1, Stop: stop}))(t).Value
	}
	Near(t, "values", got, want, 1e-10)
}

// In float32 the squares of such upstream values vanish or overflow.
func TestTheGradientByVertexSurvivesAnyScaleAndADivergingNeighbour(t *testing.T) {
	exec := MustNewExec(XLA(t), func(scale, lambda, hidden *Node) []*Node {
		g := scale.Graph()
		similarity := Identity(Const(g, [][][]float32{{{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}, {{1}}}))
		layer := kernel.Layer{Graphs: kernel.Pack(g, dtypes.Float32, star(2), Complete(10, 0)), Lambda: lambda, Hidden: hidden, Similarity: similarity}
		result := layer.BuildByVertex()
		signs := Const(g, [][]float32{{1}, {-2}, {0.5}, {-1}})
		gradient := autodiff.Gradient(Mul(scale, ReduceAllSum(Mul(signs, Slice(result.Rest, AxisRange(0, 4))))), similarity)[0]
		return []*Node{ConvertDType(Reshape(gradient, -1), dtypes.Float64), result.Backward.Outcome}
	})
	defer exec.Finalize()
	slopes := func(scale float32) []float64 {
		out := Must(exec.Call(scale, float32(0.3), [][][]float32{{{0, 1}, {1, 0}}}))(t)
		if outcomes := tensors.MustCopyFlatData[int32](out[1]); !slices.Equal(outcomes, []int32{int32(fixedpoint.Converged), int32(fixedpoint.Diverged)}) {
			t.Errorf("at the scale %g the backward outcomes are %v", scale, outcomes)
		}
		gradient := tensors.MustCopyFlatData[float64](out[0])
		if floats.HasNaN(gradient) || math.IsInf(floats.Norm(gradient, 1), 0) {
			t.Errorf("at the scale %g the gradient is %v", scale, gradient)
		}
		floats.Scale(1/float64(scale), gradient)
		return gradient[:3]
	}
	want := slopes(1)
	Near(t, "tiny", slopes(1e-24), want, 1e-4)
	Near(t, "huge", slopes(1e12), want, 1e-4)
}
