package walk

import (
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
)

// WithOneOutput implements Geometric.
func (m GRWNN) WithOneOutput() Geometric {
	m.Classes = 1
	return m
}

func (m GRWNN) hidden(b nn.Batch) (adjacency, similarity *Node) {
	if m.Normalised {
		graphs := &batch.Inside(b).Graphs
		graphs.Features, _ = splitScales(graphs.Features)
		m.Normalised = false
	}
	walks := m.walks(b)
	return walks.Hidden, walks.Similarity
}

// contributions uses that a kernel value is a sum over the vertices at which walks stop. With the ReLU's open
// gates and LayerNorm's divisor, or the ratio of log(1 + x) to x, held as they are for this graph, the margin
// is affine in the kernel values. So a vertex's part is the derivative by a weight on the walks that stop at it.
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
	c.parts = autodiff.Gradient(ReduceAllSum(c.margin), weight)[0]
	c.outcomes = solve.Forward.Outcome
	return c
}

// affine returns the head's input as an affine function of the kernel values, and its value with no walks.
func (m GRWNN) affine(b nn.Batch, solve *fixedpoint.Result) (normalised, origin *Node) {
	if !m.BatchNorm {
		_, centred := m.values(b, solve)
		return Div(centred, StopGradient(layer.Deviation(centred))), ZerosLike(centred)
	}
	pass := *batch.Inside(b)
	pass.Training = false // use the running statistics
	return pass.Standardise("norm", linearLog1p(solve.Rest), nil), pass.Standardise("norm", ZerosLike(solve.Rest), nil)
}
