package walk

import (
	"math"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// rwnn is GRWNN's predecessor, which counts the walks up to the length in its name.
var rwnn = &model.Family{
	Name: "rwnn", Title: "%d-step RWNN", Numbered: true, Revision: 2, ManyCategories: true, Vmappable: true,
	Defaults: model.Settings{
		HiddenGraphs: 16, HiddenVertices: 5, Edges: "relu", Width: 32, Dropout: 0.2, Batch: 64, LearningRate: 0.01,
		Epochs: 200, ChooseBy: task.Accuracy,
	},
	Reads: model.HiddenSettings,
	Grid:  hiddenGrid,
	Build: func(m model.Spec) nn.Architecture { return RWNN{Base: newBase(m), Steps: m.Number()} },
}

// RWNN is the p-step random walk network of Nikolentzos and Vazirgiannis (NeurIPS 2020), GRWNN's
// predecessor. It has a feature for each hidden graph and each walk length from 0 to Steps, and
// weighs a walk by the similarity of its two ends alone.
type RWNN struct {
	Base
	Steps int
}

const rwnnHeadWidth = 32

// Optimiser halves the learning rate every 50 epochs.
func (RWNN) Optimiser() step.Optimiser { return step.Optimiser{HalveEvery: 50} }

// Params lists the weights, and BatchNorm's running statistics.
func (m RWNN) Params() []nn.Param {
	features := (m.Steps + 1) * m.HiddenGraphs
	return slices.Concat(nn.EmbedParams("transform", m.Shape, m.Width), []nn.Param{
		{Name: "hidden.edges", Dims: []int{m.HiddenGraphs, m.HiddenVertices, m.HiddenVertices}, Spread: 1},
		{Name: "hidden.features", Dims: []int{m.HiddenGraphs, m.HiddenVertices, m.Width}, Centre: 0.5, Spread: 0.5},
	}, nn.BatchNormParams("norm", features), nn.LinearParams("head", features, rwnnHeadWidth), nn.LinearParams("output", rwnnHeadWidth, m.Outputs))
}

// Forward computes sum(S ⊙ AˡSHˡ) for each length l, where S = XQᵀ, and classifies by the results.
func (m RWNN) Forward(b nn.Batch) nn.Output {
	edges := b.Weight("hidden.edges")
	// x is [n, width], h is [N, c, c], q is [N, c, width], and a similarity is [n, N, c].
	x := Sigmoid(b.Embed("transform", m.Shape))
	h := m.Adjacency(edges)
	q := Mul(b.Weight("hidden.features"), InsertAxes(m.hiddenMask(edges), -1))
	similarity := func(x, q *Node) *Node {
		return Reshape(nn.Product(x, Transpose(Reshape(q, -1, m.Width), 0, 1)), -1, m.HiddenGraphs, m.HiddenVertices)
	}
	s := similarity(x, q)
	var counts []*Node
	for length := range m.Steps + 1 {
		if length > 0 {
			x, q = b.SumNeighbours(x), nn.Product(h, q)
		}
		counts = append(counts, droppedSum(b, Mul(s, similarity(x, q)), m.Dropout))
	}
	all := Concatenate(counts, 1)
	return nn.Output{Logits: m.classify(b, b.BatchNorm("norm", all, b.GraphMask())), Embedding: all}
}

// droppedSum sums the terms [n, N, c] of each graph and hidden graph, with dropout on the terms.
//
// Dropping each term t with the probability p, and dividing the others by 1 − p, gives a sum with the mean
// Σt and the variance Σt²·p/(1 − p). This draws a normal value with those two moments ("fast dropout", Wang
// and Manning, ICML 2013). That takes one draw for each sum, so equivalent vertices can still share a row.
func droppedSum(b nn.Batch, terms *Node, p float64) *Node {
	sum := b.SumPool(ReduceSum(terms, 2))
	if !b.Training() || p <= 0 {
		return sum
	}
	variance := MulScalar(b.SumPool(ReduceSum(Square(terms), 2)), p/(1-p))
	deviation := Sqrt(AddScalar(variance, 1e-12)) // the root has no slope at zero
	return Add(sum, Mul(deviation, normal(b, sum)))
}

// normal draws standard normal values in the shape of like, by the method of Box and Muller.
func normal(b nn.Batch, like *Node) *Node {
	radius := Sqrt(MulScalar(Log(OneMinus(b.Random(like))), -2))
	angle := MulScalar(b.Random(like), 2*math.Pi)
	return StopGradient(Mul(radius, Cos(angle)))
}
