package task

import (
	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"
)

// Head is what a compiled program must know of a task: a network makes a choice at each position.
// A single choice is a regression's value.
type Head struct {
	Positions, Choices int
	// Several makes each position a target of its own, with its own weight.
	Several bool
}

// Outputs returns the number of a network's outputs.
func (h Head) Outputs() int { return h.Positions * h.Choices }

// RowWidth returns the length of a row of targets.
func (h Head) RowWidth() int {
	if h.Several {
		return 2 * h.Positions
	}
	return h.Positions + 1
}

// Read turns logits [G, Outputs] into the logarithms of each position's probabilities. A value stays as it is.
func (h Head) Read(logits *Node) *Node {
	if h.Choices == 1 {
		return logits
	}
	return Reshape(LogSoftmax(Reshape(logits, -1, h.Choices), 1), -1, h.Outputs())
}

// Loss adds up the graphs' weighted losses and their accuracies. Targets is [G, RowWidth], with
// the weights last, which are 0 for an empty slot and for a target that is not known.
func (h Head) Loss(logits, targets *Node) (loss, correct *Node) {
	wanted, weight := Slice(targets, AxisRange(), AxisRange(0, h.Positions)), Slice(targets, AxisRange(), AxisRange(h.Positions))
	if h.Choices == 1 {
		loss = ReduceAllSum(Mul(weight, Square(Sub(logits, wanted))))
		return loss, Sub(ReduceAllSum(weight), loss)
	}
	choices := ConvertDType(wanted, dtypes.Int32)
	truth := Reshape(OneHot(choices, h.Choices, logits.DType()), -1, h.Outputs())
	right := ConvertDType(Equal(ArgMax(Reshape(logits, -1, h.Positions, h.Choices), 2, dtypes.Int32), choices), logits.DType())
	if h.Several {
		losses := Neg(ReduceSum(Reshape(Mul(truth, h.Read(logits)), -1, h.Positions, h.Choices), 2)) // [G, Positions]
		known := Sign(weight)
		shareRight := Div(ReduceSum(Mul(right, known), 1), MaxScalar(ReduceSum(known, 1), 1)) // [G]
		return ReduceAllSum(Mul(losses, weight)), ReduceAllSum(shareRight)
	}
	loss = DivScalar(ReduceAllSum(Mul(Mul(truth, weight), h.Read(logits))), -h.Positions)
	return loss, ReduceAllSum(Mul(ReduceAndKeep(right, ReduceMin, 1), Sign(weight)))
}
