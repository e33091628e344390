package walk

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// This file has the fast path for a number of hidden graphs that does not fill a CPU's vector instructions.
// The remainder would be computed one value at a time, which makes 45 hidden graphs slower than 64.
// Filling large hidden graphs up with idle vertices in the same way is slower at most sizes.

// cheapRemainder is the most values that cost no more one at a time than as one more vector.
const cheapRemainder = 4

// vectorCount returns the number of hidden graphs that is fastest to solve for, and at least the model's.
// It is the model's where there is a backward loop, whose report would count the added ones.
func (m GRWNN) vectorCount(b nn.Batch) int {
	graphs := batch.Inside(b).Graphs
	backwardLoop := m.Solver.BackwardSolve || graphs.Reverse != graphs.Adjacency
	inVectors := m.MaxVertices <= batch.SideBySide && m.HiddenGraphs > batch.VectorWidth/2 && !ops.ForGPU(graphs.Mask.Graph())
	remainder := m.HiddenGraphs % batch.VectorWidth
	if backwardLoop || !inVectors || remainder <= cheapRemainder {
		return m.HiddenGraphs
	}
	return m.HiddenGraphs + batch.VectorWidth - remainder
}

// solveWithRepeats has the values and the gradient of the kernel itself. It repeats the first hidden graphs
// until there are count of them, and drops the results of the repeats.
func (m GRWNN) solveWithRepeats(b nn.Batch, count int) *fixedpoint.Result {
	repeated := func(x *Node, axis int) *Node {
		added := x.Shape().Dim(axis) / m.HiddenGraphs * (count - m.HiddenGraphs)
		return Concatenate([]*Node{x, StopGradient(SliceAxis(x, axis, AxisRange(0, added)))}, axis)
	}
	own := func(x *Node) *Node { return Slice(x, AxisRange(), AxisRange(0, m.HiddenGraphs)) }

	walks, wider := m.unattributed(b), m
	wider.HiddenGraphs = count
	walks.Hidden = repeated(walks.Hidden, 0)
	walks.Similarity = wider.similarity(b, repeated(m.weight(b, "hidden.features"), 0))
	if walks.Start != nil {
		walks.Start = repeated(walks.Start, 1)
	}
	solved := walks.Build()
	forward := fixedpoint.Pass{Iterations: solved.Forward.Iterations, Outcome: own(solved.Forward.Outcome)}
	return &fixedpoint.Result{First: own(solved.First), Rest: own(solved.Rest), Forward: forward}
}
