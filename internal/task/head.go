package task

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Head is what a compiled program must know of a task: a network makes a choice at each position.
// A single choice is a regression's value.
type Head struct{ Positions, Choices int }

// Outputs returns the number of a network's outputs.
func (h Head) Outputs() int { return h.Positions * h.Choices }

// RowWidth returns the length of a row of targets.
func (h Head) RowWidth() int { return h.Positions + 1 }

// Read turns logits [G, Outputs] into the logarithms of each position's probabilities. A value stays as it is.
func (h Head) Read(logits *Node) *Node {
	if h.Choices == 1 {
		return logits
	}
	return Reshape(LogSoftmax(Reshape(logits, -1, h.Choices), 1), -1, h.Outputs())
}

// Loss adds up the graphs' weighted losses and their accuracies. Targets is [G, Positions + 1], with
// the weight last, which is 0 for an empty slot.
func (h Head) Loss(logits, targets *Node) (loss, correct *Node) {
	wanted, weight := Slice(targets, AxisRange(), AxisRange(0, h.Positions)), Slice(targets, AxisRange(), AxisElem(h.Positions))
	if h.Choices == 1 {
		loss = ReduceAllSum(Mul(weight, Square(Sub(logits, wanted))))
		return loss, Sub(ReduceAllSum(weight), loss)
	}
	choices := ConvertDType(wanted, dtypes.Int32)
	truth := Mul(Reshape(OneHot(choices, h.Choices, logits.DType()), -1, h.Outputs()), weight)
	right := ConvertDType(Equal(ArgMax(Reshape(logits, -1, h.Positions, h.Choices), 2, dtypes.Int32), choices), logits.DType())
	return DivScalar(ReduceAllSum(Mul(truth, h.Read(logits))), -h.Positions), ReduceAllSum(Mul(ReduceAndKeep(right, ReduceMin, 1), Sign(weight)))
}
