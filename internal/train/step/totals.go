package step

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/batch"
)

// What an epoch adds up on the device, so that the host need not wait for a step. These are the positions.
const (
	totalLoss = iota
	totalCorrect
	totalSkipped
	totalPairs
	totalForward  // iterations times graphs, then capped pairs, then diverged pairs
	totalBackward = totalForward + 3
	totalCount    = totalBackward + 3
)

// totals returns what a pass adds to them.
func totals(pass *batch.Pass, loss, correct *Node) *Node {
	series := 0 // for each graph
	var forward, backward []*fixedpoint.Pass
	for _, solve := range pass.Solves {
		series += solve.Forward.Outcome.Shape().Dim(1)
		forward = append(forward, &solve.Forward)
		if solve.Backward != nil {
			backward = append(backward, solve.Backward)
		}
	}
	present := pass.Graphs.Present
	pairs := MulScalar(ReduceAllSum(present), max(1, series))
	skipped := ZerosLike(loss) // only the update knows
	return Stack(slices.Concat([]*Node{loss, correct, skipped, pairs}, loopTotals(forward, present), loopTotals(backward, present)), 0)
}

// loopTotals adds up the loops' iterations for each graph, and their numbers of capped and diverged pairs.
func loopTotals(loops []*fixedpoint.Pass, present *Node) []*Node {
	g, dtype := present.Graph(), present.DType()
	iterations, capped, diverged := ScalarZero(g, dtype), ScalarZero(g, dtype), ScalarZero(g, dtype)
	for _, loop := range loops {
		count := func(o fixedpoint.Outcome) *Node {
			ended := ConvertDType(Equal(loop.Outcome, Const(g, int32(o))), dtype)
			return ReduceAllSum(Mul(ended, InsertAxes(present, -1)))
		}
		iterations = Add(iterations, Mul(ConvertDType(loop.Iterations, dtype), ReduceAllSum(present)))
		capped = Add(capped, count(fixedpoint.Capped))
		diverged = Add(diverged, count(fixedpoint.Diverged))
	}
	return []*Node{iterations, capped, diverged}
}

// means turns the totals of so many graphs into the measures of an epoch.
func means(totals []float32, graphs int) history.Epoch {
	perGraph := func(at int) float64 { return float64(totals[at]) / float64(graphs) }
	perPair := func(at int) float64 { return float64(totals[at]) / float64(totals[totalPairs]) }
	loops := func(at int) history.Pass {
		return history.Pass{Iterations: perGraph(at), Capped: perPair(at + 1), Diverged: perPair(at + 2)}
	}
	return history.Epoch{
		Loss: perGraph(totalLoss), Accuracy: perGraph(totalCorrect), Skipped: float64(totals[totalSkipped]),
		Forward: loops(totalForward), Backward: loops(totalBackward),
	}
}
