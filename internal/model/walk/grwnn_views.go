package walk

import (
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
)

// WithOneOutput implements Geometric.
func (m GRWNN) WithOneOutput() Geometric {
	m.Outputs = 1
	return m
}

// walks describes all that solve counts, for views that look inside it.
func (m GRWNN) walks(b nn.Batch) kernel.Layer {
	walks := m.unattributed(b)
	similarity := m.similarity(b, m.weight(b, "hidden.features"))
	if m.Normalised {
		similarity = Mul(similarity, walks.Similarity)
	}
	walks.Similarity = similarity
	return walks
}

func (m GRWNN) hidden(b nn.Batch) (adjacency, similarity *Node) {
	m.Normalised = false
	walks := m.walks(b)
	return walks.Hidden, walks.Similarity
}

// contributions uses that a kernel value is a sum over the vertices at which walks stop. With the ReLU's open
// gates and LayerNorm's divisor, or the ratio of log(1 + x) to x, held as they are for this graph, the margin
// is affine in the kernel values. So a vertex's contribution is the derivative by a weight on the walks that stop at it.
func (m GRWNN) contributions(b nn.Batch) contributions {
	weight := Identity(Reshape(b.VertexMask(), -1, 1, 1))
	walks := m.walks(b)
	walks.Stop = weight
	if walks.Start != nil {
		walks.Stop = Mul(weight, walks.Start)
	}
	solve := walks.Build()
	normalised, origin := m.affine(b, solve)
	c := m.throughHead(b, normalised, origin)
	c.vertices = autodiff.Gradient(ReduceAllSum(c.margin), weight)[0]
	c.outcomes = solve.Forward.Outcome
	return c
}

// affine returns the head's input as an affine function of the kernel values, and its value with no walks.
func (m GRWNN) affine(b nn.Batch, solve *fixedpoint.Result) (normalised, origin *Node) {
	if m.BatchNorm {
		return linearBatchNorm(b, linearLog1p(solve.Rest))
	}
	_, shifted := m.values(b, solve)
	centred := Sub(shifted, ReduceAndKeep(shifted, ReduceMean, 1))
	variance := StopGradient(ReduceAndKeep(Square(centred), ReduceMean, 1))
	standard := Div(centred, Sqrt(AddScalar(variance, nn.Epsilon)))
	origin = BroadcastToShape(b.Weight("norm.bias"), standard.Shape())
	return Add(Mul(standard, b.Weight("norm.gain")), origin), origin
}
