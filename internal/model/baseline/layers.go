package baseline

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
)

// inputWidth returns the width that goes into a layer, counted from 0.
func inputWidth(shape nn.Shape, depth int) int {
	if depth == 0 {
		return shape.Features
	}
	return shape.Width
}

// classify is a head of two dense layers, "head" and "output".
func classify(b nn.Batch, readout *Node, dropout float64) *Node {
	return b.Linear("output", b.Dropout(nn.ReLU(b.Linear("head", readout)), dropout))
}

// column turns [n] into [n, 1].
func column(x *Node) *Node { return InsertAxes(x, -1) }

// over divides each row of x by a positive number.
func over(x, divisors *Node) *Node { return Mul(x, nn.Barrier(Reciprocal(divisors))) }

// matrixParams is nn.LinearParams with no bias.
func matrixParams(name string, inputs, outputs int) []nn.Param {
	return nn.LinearParams(name, inputs, outputs)[:1]
}

// unit scales each row to length 1.
func unit(x *Node) *Node {
	length := Sqrt(MaxScalar(ReduceAndKeep(Square(x), ReduceSum, 1), 1e-12))
	return over(x, length)
}
