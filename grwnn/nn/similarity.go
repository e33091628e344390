package nn

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/kernel"
	"github.com/grwnn/grwnn/internal/batch"
)

// Similarity returns [n, N, c], the paper's sigmoid(x·q + shift) for the features x [n, width] of each vertex
// and q [N, c, width] of each hidden vertex. The shift is [N, 1] or [1, 1], or nil for none.
//
// It is [kernel.Attributed] with the fastest path that the making of x allows.
func (b Batch) Similarity(x, q, shift *Node) *Node {
	if table := b.byLabel(x); table != nil {
		return lookedUp(plainSimilarity(table, q, shift), b.graphs().Labels)
	}
	if layer, isDense := b.pass().Dense[x]; isDense && repaysFolding(layer) {
		return foldedSimilarity(layer, q, shift)
	}
	return plainSimilarity(x, q, shift)
}

// plainSimilarity is the equation as it stands. The rest of this file has the same values and gradients.
func plainSimilarity(x, q, shift *Node) *Node {
	if shift == nil {
		return kernel.Attributed(x, q)
	}
	return kernel.Attributed(withOnes(x), Concatenate([]*Node{q, byHiddenVertex(shift, q)}, 2))
}

// byHiddenVertex returns the shift as [N, c, 1].
func byHiddenVertex(shift, q *Node) *Node {
	return BroadcastToDims(InsertAxes(shift, -1), q.Shape().Dim(0), q.Shape().Dim(1), 1)
}

// withOnes adds a column of ones, on which a bias can ride.
func withOnes(x *Node) *Node { return GrowRight(x, 1, 1, 1) }

// foldedSimilarity uses (XW + b)·Qᵀ = X·(QWᵀ)ᵀ + (Qbᵀ)ᵀ: the dense layer that made x can be applied to the
// few hidden vertices instead of the many others.
func foldedSimilarity(layer batch.Dense, q, shift *Node) *Node {
	count, c, inputs := q.Shape().Dim(0), q.Shape().Dim(1), layer.Input.Shape().Dim(1)
	affine := Concatenate([]*Node{layer.Weight, layer.Bias}, 0)
	folded := Product(Reshape(q, count*c, -1), Transpose(affine, 0, 1))
	if shift != nil {
		folded = Add(folded, GrowLeft(Reshape(byHiddenVertex(shift, q), -1, 1), 1, inputs, 0))
	}
	return kernel.Attributed(withOnes(layer.Input), Reshape(folded, count, c, -1))
}

// repaysFolding weighs the two products of the layer's inputs against the three of its outputs, one of which is for their gradient.
func repaysFolding(layer batch.Dense) bool {
	inputs, outputs := layer.Weight.Shape().Dim(0), layer.Weight.Shape().Dim(1)
	return 2*inputs <= 3*outputs
}

// byLabel returns the row of x for each label, and then for none. It is nil unless the vertices have nothing but a label,
// and dense layers and the usual activations have made x from that.
func (b Batch) byLabel(x *Node) *Node {
	graphs := b.graphs()
	if graphs.Labels == nil {
		return nil
	}
	if x == graphs.Features {
		labels := x.Shape().Dim(1)
		return OneHot(Iota(x.Graph(), shapes.Make(dtypes.Int32, labels+1), 0), labels, x.DType())
	}
	input, apply := b.madeFrom(x)
	if input == nil {
		return nil
	}
	table := b.byLabel(input)
	if table == nil {
		return nil
	}
	return apply(table)
}

// madeFrom returns the input and the function that made x, if that is a dense layer or one of the usual activations.
func (b Batch) madeFrom(x *Node) (input *Node, apply func(*Node) *Node) {
	layer, isDense := b.pass().Dense[x]
	switch inputs := x.Inputs(); {
	case isDense:
		return layer.Input, func(x *Node) *Node { return Add(Product(x, layer.Weight), layer.Bias) }
	case x.Type() == NodeTypeTanh:
		return inputs[0], Tanh
	case x.Type() == NodeTypeLogistic:
		return inputs[0], Sigmoid
	case x.Type() == NodeTypeMax && inputs[1].IsScalar(): // as in a ReLU
		return inputs[0], func(x *Node) *Node { return Max(x, inputs[1]) }
	}
	return nil, nil
}

// lookedUp gives each vertex the similarity [·, N, c] of its label, in the order in which the kernel stores small hidden graphs.
func lookedUp(byLabel, labels *Node) *Node {
	table := Barrier(Reshape(Transpose(byLabel, 1, 2), byLabel.Shape().Dim(0), -1))
	rows := Reshape(Lookup(table, labels), labels.Shape().Dim(0), byLabel.Shape().Dim(2), -1)
	rows = IdentityWithCustomGradient(rows, func(_, gradient *Node) *Node { return Barrier(gradient) })
	return Transpose(rows, 1, 2)
}
