package walk

import (
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
)

// chunkValues bounds a tensor of a solve outside training. Tests lower it.
var chunkValues = 1 << 25

// solve compares a batch with the hidden graphs. Where it is only scored and its tensors would be
// too large, it takes them a few at a time, and the result has only values and outcomes.
func (m GRWNN) solve(b nn.Batch) *fixedpoint.Result {
	step := max(1, chunkValues/(b.VertexMask().Shape().Dim(0)*m.MaxVertices))
	if count := m.vectorCount(b); count > m.HiddenGraphs && (b.Training() || step >= count) {
		return m.solveWithRepeats(b, count)
	}
	if b.Training() || step >= m.HiddenGraphs {
		return m.walks(b).Build()
	}
	whole := m.unattributed(b)
	var firsts, rests, outcomes []*Node
	for from := 0; from < m.HiddenGraphs; from += step {
		to, part, walks := min(from+step, m.HiddenGraphs), m, whole
		features := Slice(b.Weight("hidden.features"), AxisRange(from*m.MaxVertices, to*m.MaxVertices))
		if from > 0 { // it always holds, and keeps XLA from starting this chunk before the last one ends
			last := ReduceAllMin(outcomes[len(outcomes)-1])
			features = Where(GreaterOrEqual(last, ZerosLike(last)), features, ZerosLike(features))
		}
		part.HiddenGraphs = to - from
		walks.Hidden = Slice(whole.Hidden, AxisRange(from, to))
		walks.Similarity = part.similarity(b, features)
		if whole.Start != nil {
			walks.Start = Slice(whole.Start, AxisRange(), AxisRange(from, to))
		}
		solved := walks.Build()
		firsts, rests, outcomes = append(firsts, solved.First), append(rests, solved.Rest), append(outcomes, solved.Forward.Outcome)
	}
	return &fixedpoint.Result{First: Concatenate(firsts, 1), Rest: Concatenate(rests, 1), Forward: fixedpoint.Pass{Outcome: Concatenate(outcomes, 1)}}
}
