package network

import (
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/layer"
)

// Hidden is a train.View of the hidden graphs' adjacency [N, c, c], and of the similarity [n, N, c]
// of their vertices to a batch's.
type Hidden struct{ GRWNN }

// Outputs builds the view.
func (m Hidden) Outputs(b nn.Batch) []*Node {
	if m.Normalised { // show both as they are before it
		graphs := &layer.Inside(b).Graphs
		graphs.Features, _ = splitScales(graphs.Features)
		m.Normalised = false
	}
	walks := m.walks(b)
	return []*Node{walks.Hidden, walks.Similarity}
}

// Contributions is a train.View that divides each graph's margin among its vertices. The network must have
// one output, which is the margin. The view's outputs are the margin [G], its part that belongs to no
// vertex [G], each row's part [n], and the outcomes [G, N].
//
// A kernel value is a sum over the vertices at which walks stop. With the ReLU's open gates and
// LayerNorm's divisor, or the ratio of log(1 + x) to x, held as they are for this graph, the margin
// is affine in the kernel values.
// So a vertex's part is the derivative by a weight on the walks that stop at it.
type Contributions struct{ GRWNN }

// Outputs builds the view.
func (m Contributions) Outputs(b nn.Batch) []*Node {
	weight := Identity(Reshape(b.VertexMask(), -1, 1, 1))
	walks := m.walks(b)
	walks.Stop = weight
	if walks.Start != nil {
		walks.Stop = Mul(weight, walks.Start)
	}
	solve := walks.Build()
	normalised, origin := m.affine(b, solve)
	margin := m.classify(b, normalised)
	gates := ConvertDType(GreaterOrEqual(hiddenLayer(b, normalised), ConstAs(margin, 0)), margin.DType())
	base := b.Linear("output", Mul(gates, hiddenLayer(b, origin)))
	parts := Gradient(ReduceAllSum(margin), weight)[0]
	return []*Node{Squeeze(margin, 1), Squeeze(base, 1), Reshape(parts, -1), solve.Forward.Outcome}
}

// affine returns the head's input as an affine function of the kernel values, and its value with no walks.
func (m Contributions) affine(b nn.Batch, solve *fixedpoint.Result) (normalised, origin *Node) {
	if !m.BatchNorm {
		_, centred := m.values(b, solve)
		return Div(centred, StopGradient(layer.Deviation(centred))), ZerosLike(centred)
	}
	pass := *layer.Inside(b)
	pass.Training = false // use the running statistics
	rest := StopGradient(MaxScalar(solve.Rest, 1e-12))
	return pass.Standardise("norm", Mul(solve.Rest, Div(Log1p(rest), rest)), nil), pass.Standardise("norm", ZerosLike(rest), nil)
}
