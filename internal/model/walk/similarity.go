package walk

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// The fast paths of the similarity. Each has the value of GRWNN.plainSimilarity.

// foldedSimilarity uses (XW + b)·Qᵀ = X·(QWᵀ)ᵀ + (Qbᵀ)ᵀ: the transform's last layer is linear, so it can be
// applied to the few hidden vertices instead of the many others. Its bias rides on a column of ones.
func (m GRWNN) foldedSimilarity(b nn.Batch, x, q *Node) *Node {
	last := "transform"
	switch {
	case m.MLP:
		x = nn.ReLU(m.Indexed.Linear(b, "transform", x))
		last = "transform2"
	case m.Indexed.Columns > 0: // there are more categories than vertices, so folding would not pay
		return m.plainSimilarity(b, x, q)
	}
	affine := Concatenate([]*Node{b.Weight(last + ".weight"), b.Weight(last + ".bias")}, 0)
	shift := GrowLeft(b.Weight("shift"), 1, x.Shape().Dim(1), 0)
	q = Add(nn.Product(q, Transpose(affine, 0, 1)), shift)
	return kernel.Attributed(GrowRight(x, 1, 1, 1), Reshape(q, m.HiddenGraphs, m.MaxVertices, -1))
}

// similarityByLabel is for vertices that have one label. It computes a row for each label and looks the vertices
// up, in the order in which the kernel stores small hidden graphs.
func (m GRWNN) similarityByLabel(b nn.Batch, graphs batch.Graphs, q *Node) *Node {
	labels := Iota(q.Graph(), shapes.Make(dtypes.Int32, m.Features), 0)
	byLabel := m.plainSimilarity(b, OneHot(labels, m.Features, q.DType()), q)
	table := ops.Barrier(Reshape(Transpose(byLabel, 1, 2), m.Features, -1))

	rows := ops.CustomGradient(ops.Barrier(Gather(table, graphs.Label())), []*Node{table}, func(upstream *Node) []*Node {
		return []*Node{graphs.SumByLabel(upstream, m.Features)}
	})
	rows = IdentityWithCustomGradient(Reshape(rows, -1, m.MaxVertices, m.HiddenGraphs), func(_, gradient *Node) *Node {
		return ops.Barrier(gradient)
	})
	return Transpose(rows, 1, 2)
}
