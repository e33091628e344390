package walk

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// similarity has the value of plainSimilarity, by the fastest path that the features allow.
func (m GRWNN) similarity(b nn.Batch, q *Node) *Node {
	switch {
	case m.ByLabel:
		return m.similarityByLabel(b, ConvertDType(b.Features(), dtypes.Int32), q)
	case m.MLP:
		return m.foldedSimilarity(b, "transform2", nn.ReLU(b.Embed("transform", m.Shape)), q)
	case m.LabelColumns > 0: // there are more categories than vertices, so folding would not pay
		return m.plainSimilarity(b, b.Embed("transform", m.Shape), q)
	}
	return m.foldedSimilarity(b, "transform", b.Features(), q)
}

// foldedSimilarity uses (XW + b)·Qᵀ = X·(QWᵀ)ᵀ + (Qbᵀ)ᵀ: the transform's last layer, whose input is x, can be
// applied to the few hidden vertices instead of the many others. Its bias rides on a column of ones.
func (m GRWNN) foldedSimilarity(b nn.Batch, last string, x, q *Node) *Node {
	affine := Concatenate([]*Node{b.Weight(last + ".weight"), b.Weight(last + ".bias")}, 0)
	shift := GrowLeft(b.Weight("shift"), 1, x.Shape().Dim(1), 0)
	q = Add(nn.Product(q, Transpose(affine, 0, 1)), shift)
	return m.attributed(GrowRight(x, 1, 1, 1), q)
}

// similarityByLabel is for vertices that have nothing but their labels [n, 1]. It computes a row for each label
// and looks the vertices up, in the order in which the kernel stores small hidden graphs.
func (m GRWNN) similarityByLabel(b nn.Batch, labels, q *Node) *Node {
	every := OneHot(Iota(q.Graph(), shapes.Make(dtypes.Int32, m.Features), 0), m.Features, q.DType())
	byLabel := m.plainSimilarity(b, b.Linear("transform", every), q)
	table := nn.Barrier(Reshape(Transpose(byLabel, 1, 2), m.Features, -1))

	rows := Reshape(nn.Lookup(table, labels), labels.Shape().Dim(0), m.HiddenVertices, -1)
	rows = IdentityWithCustomGradient(rows, func(_, gradient *Node) *Node { return nn.Barrier(gradient) })
	return Transpose(rows, 1, 2)
}
