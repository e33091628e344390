// Package network is GRWNN as a GoMLX graph: hidden graphs, the kernel, and a small classifier.
package network

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/train"
)

// Revision changes whenever the same settings and seed give other numbers, beyond rounding.
// It is part of every record's key.
const Revision = 1

const (
	headWidth   = 64
	normEpsilon = 1e-5
)

// EdgeFunctions turn a free weight into the weight of a hidden edge.
var EdgeFunctions = map[string]func(*Node) *Node{
	"relu-tanh": func(w *Node) *Node { return MaxScalar(Tanh(w), 0) },
	"relu":      func(w *Node) *Node { return MaxScalar(w, 0) },
	"sigmoid":   Sigmoid,
}

// GRWNN is the architecture. It is a train.Model.
type GRWNN struct {
	Features, Classes int
	// The sizes of the hidden graphs are spread evenly from MinVertices to MaxVertices.
	HiddenGraphs, MinVertices, MaxVertices int
	// Width is the length of a transformed feature vector.
	Width int
	// Edges is a key of EdgeFunctions.
	Edges string
	// MLP puts a hidden layer into the feature transform, which is otherwise linear.
	MLP bool
	// Fixed leaves the hidden graphs as they were drawn.
	Fixed         bool
	Probabilistic bool
	Dropout       float64
	// Solver's OneNorm is ignored: training uses one norm, and scoring judges each pair.
	Solver fixedpoint.Settings
}

// Sizes returns the number of vertices of each hidden graph.
func (m GRWNN) Sizes() []int {
	sizes := make([]int, m.HiddenGraphs)
	for i := range sizes {
		sizes[i] = m.MaxVertices - i*(m.MaxVertices-m.MinVertices+1)/m.HiddenGraphs
	}
	return sizes
}

// Params lists the weights. Only the upper triangle of hidden.edges is used.
func (m GRWNN) Params() []train.Param {
	transform := train.Linear("transform", m.Features, m.Width)
	if m.MLP {
		transform = append(transform, train.Linear("transform2", m.Width, m.Width)...)
	}
	return slices.Concat(transform, []train.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.MaxVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs * m.MaxVertices, m.Width}, Spread: 1},
		{Name: "shift", Dims: []int{1, 1}},
		{Name: "norm.gain", Dims: []int{1, m.HiddenGraphs}, Centre: 1},
		{Name: "norm.bias", Dims: []int{1, m.HiddenGraphs}},
	}, train.Linear("head", m.HiddenGraphs, headWidth), train.Linear("output", headWidth, m.Classes))
}

// Forward computes the kernel values of a batch, and classifies by them.
func (m GRWNN) Forward(in train.Input) train.Output {
	w, solver := in.Weights, m.Solver
	solver.OneNorm = in.Training
	edges, features := w["hidden.edges"], w["hidden.features"]
	if m.Fixed {
		edges, features = StopGradient(edges), StopGradient(features)
	}
	var start *Node
	if m.MinVertices < m.MaxVertices {
		start = InsertAxes(m.hiddenMask(edges), 0)
	}
	solve := kernel.Layer{
		Graphs:        in.Graphs,
		Hidden:        m.Adjacency(edges),
		Lambda:        in.Lambda,
		Similarity:    m.similarity(w, in.Graphs.Features, features),
		Start:         start,
		Probabilistic: m.Probabilistic,
		Solver:        solver,
	}.Build()

	// LayerNorm. Each part is centred alone, or the large constant First would round Rest away.
	first := StopGradient(solve.First)
	centred := Add(centre(Sub(first, Slice(first, AxisRange(), AxisElem(0)))), centre(solve.Rest))
	if m.Probabilistic {
		// These values are about (n·c)² times as small, and would vanish beside the norm's ε.
		scale := Add(ReduceAndKeep(first, ReduceMean, 1), InsertAxes(OneMinus(in.Graphs.Present), -1))
		centred = Div(centred, Square(scale))
	}
	x := Div(centred, Sqrt(AddScalar(ReduceAndKeep(Square(centred), ReduceMean, 1), normEpsilon)))
	x = Add(Mul(x, w["norm.gain"]), w["norm.bias"])

	x = MaxScalar(linear(w, "head", x), 0)
	if in.Training && m.Dropout > 0 {
		kept := ConvertDType(GreaterOrEqual(in.Random(x), ConstAs(x, m.Dropout)), x.DType())
		x = DivScalar(Mul(x, kept), 1-m.Dropout)
	}
	return train.Output{Logits: linear(w, "output", x), Embedding: solve.Value(), Solve: solve}
}

// Adjacency turns the free weights [N, c, c] into symmetric matrices with an empty diagonal.
func (m GRWNN) Adjacency(edges *Node) *Node {
	g, positions := edges.Graph(), shapes.Make(dtypes.Int32, edges.Shape().Dimensions...)
	above := ConvertDType(LessThan(Iota(g, positions, 1), Iota(g, positions, 2)), edges.DType())
	upper := Mul(Mul(EdgeFunctions[m.Edges](edges), above), InsertAxes(m.hiddenMask(edges), 1))
	return Add(upper, Transpose(upper, 1, 2))
}

// hiddenMask [N, c] is 1 for the vertices that a hidden graph has.
func (m GRWNN) hiddenMask(like *Node) *Node {
	if m.MinVertices == m.MaxVertices {
		return Ones(like.Graph(), shapes.Make(like.DType(), m.HiddenGraphs, m.MaxVertices))
	}
	positions := Iota(like.Graph(), shapes.Make(like.DType(), m.HiddenGraphs, m.MaxVertices), 1)
	return ConvertDType(LessThan(positions, InsertAxes(ConstAs(like, m.Sizes()), -1)), like.DType())
}

// similarity is sigmoid(transform(x)·q + shift) for x [n, features] and q [N·c, width]. The
// transform's last layer is linear, so it is applied to the few hidden vertices instead, and its
// bias rides on a column of ones.
func (m GRWNN) similarity(w map[string]*Node, x, q *Node) *Node {
	last := "transform"
	if m.MLP {
		x, last = MaxScalar(linear(w, "transform", x), 0), "transform2"
	}
	folded := func(name string) *Node { return compat.Product(q, Transpose(w[last+name], 0, 1)) }
	q = Concatenate([]*Node{folded(".weight"), Add(folded(".bias"), w["shift"])}, 1)
	return kernel.Attributed(GrowRight(x, 1, 1, 1), Reshape(q, m.HiddenGraphs, m.MaxVertices, -1))
}

func linear(w map[string]*Node, name string, x *Node) *Node {
	return Add(compat.Product(x, w[name+".weight"]), w[name+".bias"])
}

func centre(x *Node) *Node { return Sub(x, ReduceAndKeep(x, ReduceMean, 1)) }
