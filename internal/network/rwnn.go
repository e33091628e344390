package network

import (
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// RWNN is the p-step random walk network of Nikolentzos and Vazirgiannis (NeurIPS 2020), GRWNN's
// predecessor. It has a feature for each hidden graph and each walk length from 0 to Steps, and
// weighs a walk by the similarity of its two ends alone. It is a train.Model.
type RWNN struct {
	Shape
	Steps int
}

const rwnnHeadWidth = 32

// Params lists the weights, and BatchNorm's running statistics.
func (m RWNN) Params() []train.Param {
	features := (m.Steps + 1) * m.HiddenGraphs
	return slices.Concat(layer.EmbedParams("transform", m.Features, m.Indexed, m.Width), []train.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.MaxVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs, m.MaxVertices, m.Width}, Centre: 0.5, Spread: 0.5},
	}, layer.NormParams("norm", features), train.Linear("head", features, rwnnHeadWidth), train.Linear("output", rwnnHeadWidth, m.Classes))
}

// Forward computes sum(S ⊙ AˡSHˡ) for each length l, where S = XQᵀ, and classifies by the results.
func (m RWNN) Forward(in train.Input) train.Output {
	w, graphs := in.Weights, in.Graphs
	x := Mul(Sigmoid(layer.Embed(w, "transform", graphs.Features, m.Indexed)), InsertAxes(graphs.Mask, -1))            // [n, width]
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
	out.Logits = m.classify(in, layer.Standardise(in, &out, "norm", out.Embedding, graphs.Present))
	return out
}
