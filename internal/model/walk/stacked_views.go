package walk

import (
	"slices"

	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// Sizes returns the number of vertices of each hidden graph, block after block.
func (m Stacked) Sizes() []int { return slices.Repeat(m.Base.Sizes(), m.Layers) }

// WithOneOutput implements Geometric.
func (m Stacked) WithOneOutput() Geometric {
	m.Outputs = 1
	return m
}

func (m Stacked) hidden(b nn.Batch) (adjacency, similarity *Node) {
	var adjacencies, similarities []*Node
	for depth := range m.Layers {
		walks := m.walks(b, depth, m.vertices(b, depth))
		adjacencies = append(adjacencies, walks.Hidden)
		similarities = append(similarities, walks.Similarity)
	}
	return Concatenate(adjacencies, 0), Concatenate(similarities, 1)
}

// contributions credits a vertex with what its own last features add to the pooled ones. With the head's open gates,
// the ratio of log(1 + x) to x and the winners of each maximum held as they are for this graph, the margin is
// affine in those features. So a vertex's contribution is the dot product of its features with the margin's gradient by them.
func (m Stacked) contributions(b nn.Batch) contributions {
	h := Identity(StopGradient(m.vertices(b, m.Layers)))
	pooled := m.pool(b, h, linearLog1p)
	normalised, origin := linearBatchNorm(b, pooled)
	c := m.throughHead(b, normalised, origin)
	c.vertices = ReduceSum(Mul(h, autodiff.Gradient(ReduceAllSum(c.margin), h)[0]), 1)
	c.outcomes = b.Outcomes()
	return c
}
