package network

import (
	"cmp"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
)

// This file has the fast paths for a number or a size of hidden graphs that does not fill a CPU's vector instructions.
// The remainder would be computed one value at a time, which makes 45 hidden graphs slower than 64, and 30 vertices than 32.

const (
	// cheapRemainder is the most values that cost less one at a time than as one more vector.
	cheapRemainder = 4
	// rowLanes is the multiple to which a size above [batch.SideBySide] is raised. The matrix products grow with
	// the square of the size, so it is the narrower vector.
	rowLanes = 8
)

// vectorCount returns the number of hidden graphs that is fastest to solve for, and at least the model's.
// It is the model's where there is a backward loop, whose report would count the added ones.
func (m GRWNN) vectorCount(b nn.Batch) int {
	graphs := layer.Inside(b).Graphs
	backwardLoop := m.Solver.BackwardSolve || graphs.Reverse != graphs.Adjacency
	inVectors := m.MaxVertices <= batch.SideBySide && m.HiddenGraphs > batch.Lanes/2 && !compat.ForCard(graphs.Mask.Graph())
	remainder := m.HiddenGraphs % batch.Lanes
	if backwardLoop || !inVectors || remainder <= cheapRemainder {
		return m.HiddenGraphs
	}
	return m.HiddenGraphs + batch.Lanes - remainder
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

// vectorSize returns the size of the hidden graphs that is fastest to solve for, and at least the model's.
func (m GRWNN) vectorSize(b nn.Batch) int {
	if m.MaxVertices <= batch.SideBySide || compat.ForCard(b.VertexMask().Graph()) {
		return m.MaxVertices
	}
	return (m.MaxVertices + rowLanes - 1) / rowLanes * rowLanes
}

// solveWithIdleVertices has the values and the gradient of the kernel itself. It fills each hidden graph up to
// the size with vertices that have no edge, and at which no walk starts.
func (m GRWNN) solveWithIdleVertices(b nn.Batch, size int) *fixedpoint.Result {
	filled := func(x *Node, axis int) *Node { return GrowRight(x, axis, size-m.MaxVertices, 0) }
	features := filled(Reshape(m.weight(b, "hidden.features"), m.HiddenGraphs, m.MaxVertices, m.Width), 1)

	walks, larger := m.unattributed(b), m
	larger.MaxVertices = size
	walks.Hidden = filled(filled(walks.Hidden, 1), 2)
	walks.Similarity = larger.similarity(b, Reshape(features, -1, m.Width))
	everyVertex := Ones(features.Graph(), shapes.Make(features.DType(), 1, 1, m.MaxVertices))
	walks.Start = filled(cmp.Or(walks.Start, everyVertex), 2)
	solved := walks.Build()

	// There are n·c walks of length 0, which needs no pass over the large tensors.
	vertices := layer.Inside(b).Graphs.Orders()
	solved.First = Mul(vertices, InsertAxes(ConstAs(vertices, m.Sizes()), 0))
	return solved
}
