package walk

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
)

const headWidth = 64

// GRWNN is the paper's architecture.
type GRWNN struct {
	Shape
	// MLP puts a hidden layer into the feature transform, which is otherwise linear.
	MLP bool
	// ByLabel says that the features would be a single 1, and that a batch has its position in their place.
	// That makes the similarity a lookup.
	ByLabel bool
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
func (m GRWNN) Params() []nn.Param {
	transform := m.Indexed.Params("transform", m.Features, m.Width)
	if m.MLP {
		transform = append(transform, nn.LinearParams("transform2", m.Width, m.Width)...)
	}
	hidden := []nn.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.MaxVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs * m.MaxVertices, m.Width}, Spread: 1},
		{Name: "shift", Dims: []int{1, 1}},
	}
	norm := nn.LayerNormParams("norm", m.HiddenGraphs)
	if m.BatchNorm {
		norm = nn.BatchNormParams("norm", m.HiddenGraphs)
	}
	return slices.Concat(transform, hidden, norm, nn.LinearParams("head", m.HiddenGraphs, headWidth), nn.LinearParams("output", headWidth, m.Classes))
}

// RowValues lets a batch be split, unless the backward loop is asked for. That is there to count
// iterations as the paper does, under one norm over the whole batch.
func (m GRWNN) RowValues() int {
	if m.Solver.BackwardSolve {
		return 0
	}
	return m.HiddenGraphs * m.MaxVertices
}

// Forward computes the kernel values of a batch, normalises them, and classifies by the result.
func (m GRWNN) Forward(b nn.Batch) nn.Output {
	solve := m.reportedSolve(b)
	if m.BatchNorm {
		return nn.Output{Logits: m.Head(b, solve.Rest), Embedding: solve.Value()}
	}
	values, centred := m.values(b, solve)
	normalised := Div(centred, layer.Deviation(centred))
	return nn.Output{Logits: m.classify(b, normalised), Embedding: values}
}

func (m GRWNN) reportedSolve(b nn.Batch) *fixedpoint.Result {
	pass, solve := batch.Inside(b), m.solve(b)
	pass.Solves = append(pass.Solves, solve)
	return solve
}

// HeadNeedsBatch holds under BatchNorm. Forward is then Head of Body, and only Body can take a batch in parts.
func (m GRWNN) HeadNeedsBatch() bool { return m.BatchNorm }

// Body returns the kernel values [G, N] without the walks of length 0.
func (m GRWNN) Body(b nn.Batch) *Node { return m.reportedSolve(b).Rest }

// Head returns the logits, given those values for a whole batch.
func (m GRWNN) Head(b nn.Batch, values *Node) *Node {
	return m.classify(b, batch.Inside(b).Standardise("norm", Log1p(values), b.GraphMask()))
}

// weight returns a weight of the hidden graphs, which has no gradient if they are fixed.
func (m GRWNN) weight(b nn.Batch, name string) *Node {
	if m.Fixed {
		return StopGradient(b.Weight(name))
	}
	return b.Weight(name)
}

// walks describes the kernel of the batch's graphs with the hidden graphs.
func (m GRWNN) walks(b nn.Batch) kernel.Layer {
	walks := m.unattributed(b)
	walks.Similarity = m.similarity(b, m.weight(b, "hidden.features"))
	return walks
}

// unattributed is walks without the similarity.
func (m GRWNN) unattributed(b nn.Batch) kernel.Layer {
	edges := m.weight(b, "hidden.edges")
	walks := kernel.Layer{
		Graphs: batch.Seal(batch.Inside(b).Graphs),
		Hidden: m.Adjacency(edges),
		Lambda: batch.Inside(b).Lambda,
		Solver: m.Solver,
	}
	walks.Solver.OneNorm = b.Training()
	if m.Normalised {
		walks.Hidden = layer.Normalise(walks.Hidden)
	}
	if m.MinVertices < m.MaxVertices { // no walk starts at a vertex that a smaller hidden graph lacks
		walks.Start = InsertAxes(m.hiddenMask(edges), 0)
	}
	return walks
}

// similarity returns S = sigmoid(transform(X)·Qᵀ + shift) as [n, N, c], for the hidden vertices'
// features q [N·c, width]. Each case has the value of plainSimilarity, and the others are faster.
func (m GRWNN) similarity(b nn.Batch, q *Node) *Node {
	x := b.Features()
	switch {
	case m.Normalised: // a walk meets the similarity at both ends of each edge, so it can carry the scales
		features, scales := splitScales(x)
		return Mul(m.foldedSimilarity(b, features, q), InsertAxes(scales, -1))
	case m.ByLabel:
		return m.similarityByLabel(b, batch.Inside(b).Graphs, q)
	}
	return m.foldedSimilarity(b, x, q)
}

// plainSimilarity is the paper's equation as it stands. The shift rides on a column of ones.
func (m GRWNN) plainSimilarity(b nn.Batch, x, q *Node) *Node {
	x = m.Indexed.Linear(b, "transform", x)
	if m.MLP {
		x = b.Linear("transform2", nn.ReLU(x))
	}
	ones := OnesLike(Slice(x, AxisRange(), AxisElem(0)))
	shifts := BroadcastToDims(b.Weight("shift"), q.Shape().Dim(0), 1)
	x, q = Concatenate([]*Node{x, ones}, 1), Concatenate([]*Node{q, shifts}, 1)
	return kernel.Attributed(x, Reshape(q, m.HiddenGraphs, m.MaxVertices, -1))
}

// values returns the kernel values [G, N], and the same less each graph's mean.
func (m GRWNN) values(b nn.Batch, solve *fixedpoint.Result) (values, centred *Node) {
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
	// Each part is centred alone, or the large constant would round the rest away.
	first = Sub(first, Slice(first, AxisRange(), AxisElem(0)))
	return values, Add(layer.Centre(first), layer.Centre(rest))
}
