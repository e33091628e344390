package network

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/train"
)

// RWNNRevision is to RWNN what Revision is to GRWNN.
const RWNNRevision = 1

// RWNN is the p-step random walk network of Nikolentzos and Vazirgiannis (NeurIPS 2020), GRWNN's
// predecessor. It has a feature for each hidden graph and each walk length from 0 to Steps, and
// weighs a walk by the similarity of its two ends alone. It is a train.Model.
type RWNN struct {
	Shape
	Steps int
}

const (
	rwnnHeadWidth = 32
	// momentum is the weight of a batch in BatchNorm's running statistics, as in PyTorch.
	momentum = 0.1
)

// Params lists the weights, and BatchNorm's running statistics.
func (m RWNN) Params() []train.Param {
	features := (m.Steps + 1) * m.HiddenGraphs
	return slices.Concat(train.Linear("transform", m.Features, m.Width), []train.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.MaxVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.Width}, Centre: 0.5, Spread: 0.5},
		{Name: "norm.gain", Dims: []int{1, features}, Centre: 1},
		{Name: "norm.bias", Dims: []int{1, features}},
		{Name: "norm.mean", Dims: []int{1, features}, Measured: true},
		{Name: "norm.variance", Dims: []int{1, features}, Centre: 1, Measured: true},
	}, train.Linear("head", features, rwnnHeadWidth), train.Linear("output", rwnnHeadWidth, m.Classes))
}

// Forward computes sum(S ⊙ AˡSHˡ) for each length l, where S = XQᵀ, and classifies by the results.
func (m RWNN) Forward(in train.Input) train.Output {
	w, graphs := in.Weights, in.Graphs
	x := Mul(Sigmoid(linear(w, "transform", graphs.Features)), InsertAxes(graphs.Mask, -1))                            // [n, width]
	h, q := m.Adjacency(w["hidden.edges"]), Mul(w["hidden.features"], InsertAxes(m.hiddenMask(w["hidden.edges"]), -1)) // [N, c, ·]
	similarity := func(x, q *Node) *Node {                                                                             // [n, N, c]
		return Reshape(compat.Product(x, Transpose(Reshape(q, -1, m.Width), 0, 1)), -1, m.HiddenGraphs, m.MaxVertices)
	}
	s := similarity(x, q)
	var counts []*Node
	for length := range m.Steps + 1 {
		if length > 0 {
			x, q = graphs.Propagate(x), compat.Product(h, q)
		}
		counts = append(counts, compat.Product(graphs.Member, ReduceSum(Mul(s, similarity(x, q)), 2)))
	}

	out := train.Output{Embedding: Concatenate(counts, 1)}
	mean, variance := w["norm.mean"], w["norm.variance"]
	if in.Training { // BatchNorm, over the slots that hold a graph
		present, count := InsertAxes(graphs.Present, -1), ReduceAllSum(graphs.Present)
		average := func(x *Node) *Node { return Div(ReduceAndKeep(Mul(x, present), ReduceSum, 0), count) }
		mean = average(out.Embedding)
		variance = average(Square(Sub(out.Embedding, mean)))
		out.Statistics = map[string]*Node{}
		for name, value := range map[string]*Node{"mean": mean, "variance": Mul(variance, Div(count, MaxScalar(MinusOne(count), 1)))} {
			name = "norm." + name
			out.Statistics[name] = Add(MulScalar(w[name], 1-momentum), MulScalar(value, momentum))
		}
	}
	out.Logits = m.classify(in, Div(Sub(out.Embedding, mean), Sqrt(AddScalar(variance, normEpsilon))))
	return out
}
