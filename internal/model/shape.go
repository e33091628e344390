package model

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model/embed"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Shape is what all the baselines have. Layers counts the graph convolutions of a network or of a block,
// and Width is their channels.
type Shape struct {
	nn.Shape
	// Indexed is zero unless the family LooksUp.
	Indexed embed.Indexed
}

// inputs returns the width that goes into a layer, counted from 0.
func (s Shape) inputs(depth int) int {
	if depth == 0 {
		return s.Features
	}
	return s.Width
}

// classify is a head of two dense layers, "head" and "output".
func (s Shape) classify(b nn.Batch, readout *Node) *Node {
	return b.Linear("output", b.Dropout(nn.ReLU(b.Linear("head", readout)), s.Dropout))
}

// matrixParams is nn.LinearParams with no bias.
func matrixParams(name string, inputs, outputs int) []nn.Param {
	return nn.LinearParams(name, inputs, outputs)[:1]
}

// unit scales each row to length 1.
func unit(x *Node) *Node {
	length := Sqrt(MaxScalar(ReduceAndKeep(Square(x), ReduceSum, 1), 1e-12))
	return Mul(x, ops.Barrier(Reciprocal(length)))
}
