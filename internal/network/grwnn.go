package network

import (
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

const headWidth = 64

// GRWNN is the paper's architecture. It is a train.Model.
type GRWNN struct {
	Shape
	// MLP puts a hidden layer into the feature transform, which is otherwise linear.
	MLP bool
	// OneHot says that each vertex's features are a single 1, which makes the similarity a lookup.
	OneHot bool
	// Fixed leaves the hidden graphs as they were drawn.
	Fixed         bool
	Probabilistic bool
	// Normalised divides each edge of both graphs by the roots of its ends' degrees. The features then
	// have one more column than Features counts: the last holds the [Scale] of each vertex.
	Normalised bool
	// BatchNorm standardises log(1 + k − n·c) over the batch, where the paper has LayerNorm of k.
	BatchNorm bool
	// Solver's OneNorm is ignored: training uses one norm, and scoring judges each pair.
	Solver fixedpoint.Settings
}

// Params lists the weights.
func (m GRWNN) Params() []train.Param {
	transform := layer.EmbedParams("transform", m.Features, m.Indexed, m.Width)
	if m.MLP {
		transform = append(transform, train.Linear("transform2", m.Width, m.Width)...)
	}
	norm := layer.NormParams("norm", m.HiddenGraphs)
	if !m.BatchNorm {
		norm = slices.DeleteFunc(norm, func(p train.Param) bool { return p.Measured })
	}
	return slices.Concat(transform, []train.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.MaxVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs * m.MaxVertices, m.Width}, Spread: 1},
		{Name: "shift", Dims: []int{1, 1}},
	}, norm, train.Linear("head", m.HiddenGraphs, headWidth), train.Linear("output", headWidth, m.Classes))
}

// RowValues lets a batch be split, unless BatchNorm needs it whole, or the backward loop is asked for.
// That is there to count iterations as the paper does, under one norm over the whole batch.
func (m GRWNN) RowValues() int {
	if m.BatchNorm || m.Solver.BackwardSolve {
		return 0
	}
	return m.HiddenGraphs * m.MaxVertices
}

// Forward computes the kernel values of a batch, and classifies by their norm.
func (m GRWNN) Forward(in train.Input) train.Output {
	solve := m.solve(in)
	if m.BatchNorm {
		out := train.Output{Embedding: solve.Value(), Solve: solve}
		out.Logits = m.classify(in, layer.Standardise(in, &out, "norm", Log1p(solve.Rest), in.Graphs.Present))
		return out
	}
	values, centred := m.values(in, solve)
	return train.Output{Logits: m.classify(in, Div(centred, deviation(centred))), Embedding: values, Solve: solve}
}

func (m GRWNN) layer(in train.Input) kernel.Layer {
	edges, features := in.Weights["hidden.edges"], in.Weights["hidden.features"]
	if m.Fixed {
		edges, features = StopGradient(edges), StopGradient(features)
	}
	walks := kernel.Layer{
		Graphs: batch.Seal(in.Graphs), Hidden: m.Adjacency(edges), Lambda: in.Lambda,
		Similarity: m.similarity(in.Weights, in.Graphs.Features, features), Solver: m.Solver,
	}
	if m.Normalised {
		walks.Hidden = normalise(walks.Hidden)
	}
	if walks.Solver.OneNorm = in.Training; m.MinVertices < m.MaxVertices {
		walks.Start = InsertAxes(m.hiddenMask(edges), 0)
	}
	return walks
}

// values returns the kernel values [G, N], and the same less each graph's mean.
func (m GRWNN) values(in train.Input, solve *fixedpoint.Result) (values, centred *Node) {
	first, rest := solve.First, solve.Rest
	values = Add(first, rest)
	if m.Probabilistic {
		// Uniform distributions divide by (n·c)². The LayerNorm gets the values times the mean of
		// that, or they would vanish beside its ε.
		pairs := StopGradient(Add(first, InsertAxes(OneMinus(in.Graphs.Present), -1)))
		scale := Square(Reciprocal(Mul(pairs, ReduceAndKeep(Reciprocal(pairs), ReduceMean, 1))))
		values, first, rest = Div(values, Square(pairs)), Mul(first, scale), Mul(rest, scale)
	}
	// Each part is centred alone, or the large constant would round the rest away.
	centre := func(x *Node) *Node { return Sub(x, ReduceAndKeep(x, ReduceMean, 1)) }
	return values, Add(centre(Sub(first, Slice(first, AxisRange(), AxisElem(0)))), centre(rest))
}

// deviation is what LayerNorm divides by.
func deviation(centred *Node) *Node {
	return Sqrt(AddScalar(ReduceAndKeep(Square(centred), ReduceMean, 1), layer.Epsilon))
}

// similarity returns [n, N, c]. With one-hot features it computes a row for each label, and looks the
// vertices up, in the order in which the kernel stores small hidden graphs.
func (m GRWNN) similarity(w map[string]*Node, x, q *Node) *Node {
	if m.Normalised { // a walk meets the similarity at both ends of each edge, so it can carry the scales
		features, scales := splitScales(x)
		return Mul(m.transformed(w, features, q), InsertAxes(scales, -1))
	}
	if !m.OneHot {
		return m.transformed(w, x, q)
	}
	labels := Iota(x.Graph(), shapes.Make(dtypes.Int32, m.Features), 0)
	table := compat.Stored(Reshape(Transpose(m.transformed(w, OneHot(labels, m.Features, x.DType()), q), 1, 2), m.Features, -1))
	label := ConvertDType(compat.Product(x, InsertAxes(ConvertDType(labels, x.DType()), -1)), dtypes.Int32)
	rows := compat.CustomGradient(compat.Stored(Gather(table, label)), []*Node{table}, func(upstream *Node) []*Node {
		return []*Node{Einsum("nl,nk->lk", x, upstream)}
	})
	stored := IdentityWithCustomGradient(Reshape(rows, -1, m.MaxVertices, m.HiddenGraphs), func(_, gradient *Node) *Node { return compat.Stored(gradient) })
	return Transpose(stored, 1, 2)
}

// transformed is sigmoid(transform(x)·q + shift) for x [n, features] and q [N·c, width]. The
// transform's last layer is linear, so it is applied to the few hidden vertices instead, and its
// bias rides on a column of ones.
func (m GRWNN) transformed(w map[string]*Node, x, q *Node) *Node {
	last := "transform"
	if m.MLP {
		x, last = MaxScalar(layer.Embed(w, "transform", x, m.Indexed), 0), "transform2"
	} else if m.Indexed.Columns > 0 { // there are more categories than vertices
		x, q = layer.Embed(w, "transform", x, m.Indexed), Concatenate([]*Node{q, BroadcastToDims(w["shift"], q.Shape().Dim(0), 1)}, 1)
		return kernel.Attributed(Concatenate([]*Node{x, OnesLike(Slice(x, AxisRange(), AxisElem(0)))}, 1), Reshape(q, m.HiddenGraphs, m.MaxVertices, -1))
	}
	folded := func(name string) *Node { return compat.Product(q, Transpose(w[last+name], 0, 1)) }
	q = Concatenate([]*Node{folded(".weight"), Add(folded(".bias"), w["shift"])}, 1)
	return kernel.Attributed(GrowRight(x, 1, 1, 1), Reshape(q, m.HiddenGraphs, m.MaxVertices, -1))
}
