package walk

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

// grwnn is the paper's model, as its authors' program has it. In grwnnFixed the hidden graphs stay as they were drawn.
var (
	grwnn      = paperFamily("grwnn", "GRWNN", false)
	grwnnFixed = paperFamily("grwnn-fixed", "GRWNN-fixed", true)
)

func paperFamily(name, title string, fixed bool) *model.Family {
	return &model.Family{
		Name: name, Title: title, Revision: 1, Geometric: true, Vmappable: true, ManyCategories: true,
		Defaults: model.Settings{
			HiddenGraphs: 64, HiddenVertices: 5, Edges: "relu-tanh", Width: 32, Batch: 64, LearningRate: 1e-3,
			Solver: fixedpoint.Iteration, Tolerance: fixedpoint.DefaultTolerance, MaxIterations: fixedpoint.DefaultMaxIterations,
		},
		Reads:      model.HiddenSettings + model.SeriesSettings + "mlp probabilistic counting",
		Adapt:      adaptToOGB,
		Grid:       geometricGrid,
		SafeLambda: model.BelowBothRadii,
		Build:      func(m model.Spec) nn.Architecture { return newGRWNN(m, fixed) },
	}
}

// adaptToOGB gives the paper's settings for its two datasets of the Open Graph Benchmark.
func adaptToOGB(defaults *model.Settings, given model.Settings, d *data.Dataset) {
	switch {
	case model.IsMolHIV(d):
		defaults.Dropout, defaults.Probabilistic = 0.1, !given.Counting
	case model.IsNaming(d):
		defaults.Dropout, defaults.Epochs = 0.2, 100
	default:
		return
	}
	defaults.HiddenGraphs, defaults.Width, defaults.Batch = 200, 128, 128
}

// geometricGrid is the paper's.
func geometricGrid(d *data.Dataset, featureless bool) model.Axes {
	return append(hiddenGrid(d, featureless), []model.Settings{{Dropout: model.NoDropout}, {Dropout: 0.1}})
}

func newGRWNN(m model.Spec, fixed bool) GRWNN {
	return GRWNN{Base: newBase(m), MLP: m.MLP, Fixed: fixed, Probabilistic: m.Probabilistic, Solver: m.SolverSettings()}
}

// headWidth is that of the hidden layer in the head.
const headWidth = 64

// GRWNN is the paper's architecture.
type GRWNN struct {
	Base
	// MLP puts a hidden layer into the feature transform, which is otherwise linear.
	MLP bool
	// Fixed leaves the hidden graphs as they were drawn.
	Fixed         bool
	Probabilistic bool
	// Normalised divides each edge of both graphs by the roots of its ends' degrees.
	Normalised bool
	// BatchNorm standardises log(1 + k − n·c) over the batch, where the paper has LayerNorm of k.
	BatchNorm bool
	// Solver's OneNorm is ignored: training uses one norm, and scoring judges each pair.
	Solver fixedpoint.Settings
}

// Params lists the weights.
func (m GRWNN) Params() []nn.Param {
	transform := nn.EmbedParams("transform", m.Shape, m.Width)
	if m.MLP {
		transform = append(transform, nn.LinearParams("transform2", m.Width, m.Width)...)
	}
	hidden := []nn.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.HiddenVertices, m.HiddenVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs * m.HiddenVertices, m.Width}, Spread: 1},
		{Name: "shift", Dims: []int{1, 1}},
	}
	norm := nn.LayerNormParams("norm", m.HiddenGraphs)
	if m.BatchNorm {
		norm = nn.BatchNormParams("norm", m.HiddenGraphs)
	}
	return slices.Concat(transform, hidden, norm, nn.LinearParams("head", m.HiddenGraphs, headWidth), nn.LinearParams("output", headWidth, m.Outputs))
}

// Forward computes the kernel values of a batch, normalises them, and classifies by the result.
func (m GRWNN) Forward(b nn.Batch) nn.Output {
	solve := m.solve(b)
	if m.BatchNorm {
		normalised := b.BatchNorm("norm", Log1p(solve.Rest), b.GraphMask())
		return nn.Output{Logits: m.classify(b, normalised), Embedding: solve.Value()}
	}
	values, shifted := m.values(b, solve)
	return nn.Output{Logits: m.classify(b, b.LayerNorm("norm", shifted)), Embedding: values}
}

// solve compares the batch's graphs with the hidden graphs.
func (m GRWNN) solve(b nn.Batch) *fixedpoint.Result {
	similarity := func(q *Node) *Node { return m.similarity(b, q) }
	return b.Kernel(m.unattributed(b), m.weight(b, "hidden.features"), similarity)
}

// weight returns a weight of the hidden graphs, which has no gradient if they are fixed.
func (m GRWNN) weight(b nn.Batch, name string) *Node {
	if m.Fixed {
		return StopGradient(b.Weight(name))
	}
	return b.Weight(name)
}

// unattributed describes the common walks of the batch's graphs and the hidden graphs, but for the vertices' features.
func (m GRWNN) unattributed(b nn.Batch) kernel.Layer {
	edges := m.weight(b, "hidden.edges")
	walks := b.WalksWith(m.Adjacency(edges))
	walks.Solver = m.Solver
	walks.Solver.OneNorm = b.Training()
	if m.Normalised {
		walks = b.Normalise(walks)
	}
	if m.MinVertices < m.HiddenVertices { // no walk starts at a vertex that a smaller hidden graph lacks
		walks.Start = InsertAxes(m.hiddenMask(edges), 0)
	}
	return walks
}

// similarity is the paper's S = sigmoid(transform(X)·Qᵀ + shift) as [n, N, c], for the features q [N·c, width] of hidden vertices.
func (m GRWNN) similarity(b nn.Batch, q *Node) *Node {
	x := b.Embed("transform", m.Shape)
	if m.MLP {
		x = b.Linear("transform2", nn.ReLU(x))
	}
	return b.Similarity(x, Reshape(q, -1, m.HiddenVertices, m.Width), b.Weight("shift"))
}

// values returns the kernel values [G, N], and what the LayerNorm gets: the same less a constant for each graph.
func (m GRWNN) values(b nn.Batch, solve *fixedpoint.Result) (values, shifted *Node) {
	first, rest := solve.First, solve.Rest
	values = Add(first, rest)
	if m.Probabilistic {
		// Uniform distributions divide by (n·c)². The LayerNorm gets the values times the mean of
		// that, or they would vanish beside its ε.
		pairs := StopGradient(Add(first, InsertAxes(OneMinus(b.GraphMask()), -1)))
		scale := Square(Reciprocal(Mul(pairs, ReduceAndKeep(Reciprocal(pairs), ReduceMean, 1))))
		values = Div(values, Square(pairs))
		first, rest = Mul(first, scale), Mul(rest, scale)
	}
	// The walks of length 0 are shifted alone, or their large number would round the rest away.
	first = Sub(first, Slice(first, AxisRange(), AxisElem(0)))
	return values, Add(first, rest)
}
