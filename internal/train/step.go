package train

import (
	"cmp"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/task"
)

// The state of a training, which stays on its device.
const (
	stateWeights = iota
	stateMoments // [2, weights]: Adam's means of the gradient and of its square
	stateSteps
	stateTotals // this epoch's, see below
	stateCount
)

// What an epoch adds up.
const (
	totalLoss = iota
	totalCorrect
	totalSkipped
	totalPairs
	totalForward  // iterations times graphs, then capped pairs, then diverged pairs
	totalBackward = totalForward + 3
	totalCount    = totalBackward + 3
)

// share builds what one part of a batch adds to a step: its gradient and then its totals, as one
// vector. The inputs are the weights, λ and the batch's number of graphs in one tensor, a random
// state, the targets, and the part. In place of a gradient, a Frozen parameter has its new value.
func share(m Model, head task.Head, format batch.Format, in []*Node) *Node {
	lambda, count := Reshape(Slice(in[1], AxisElem(0))), Reshape(Slice(in[1], AxisElem(1)))
	random, targets, graphs := in[2], in[3], format.Read(in[4:])
	named, ordered := split(m, in[0])
	input := layer.Pass{Weights: named, Graphs: graphs, Lambda: lambda, Training: true, Random: func(like *Node) (values *Node) {
		random, values = RandomUniform(random, like.Shape())
		return values
	}}
	var last *layer.Pass
	var loss, correct *Node
	gradients := optimiserOf(m).gradients(input, ordered, func(pass layer.Pass) *Node {
		last = &pass
		out := m.Forward(nn.Batch(layer.Seal(last)))
		loss, correct = head.Loss(out.Logits, targets)
		if out.Penalty != nil {
			return Add(Div(loss, count), out.Penalty)
		}
		return Div(loss, count)
	})
	for i, p := range m.Params() {
		if p.Frozen {
			gradients[i] = cmp.Or(last.Statistics[p.Name], named[p.Name])
		}
		gradients[i] = Reshape(gradients[i], -1)
	}

	series := 0 // for each graph
	var forward, backward []*fixedpoint.Pass
	for _, solve := range last.Solves {
		series += solve.Forward.Outcome.Shape().Dim(1)
		forward = append(forward, &solve.Forward)
		if solve.Backward != nil {
			backward = append(backward, solve.Backward)
		}
	}
	pairs := MulScalar(ReduceAllSum(graphs.Present), max(1, series))
	totals := slices.Concat([]*Node{loss, correct, ZerosLike(loss), pairs},
		passTotals(forward, graphs.Present), passTotals(backward, graphs.Present))
	return Concatenate(append(gradients, Stack(totals, 0)), 0)
}

// update builds the next state. After the state, its inputs are the learning rate and the shares.
func update(m Model, in []*Node) []*Node {
	state, rate, sum := in[:stateCount], in[stateCount], total(in[stateCount+1:])
	var frozen []bool
	for _, p := range m.Params() {
		frozen = append(frozen, slices.Repeat([]bool{p.Frozen}, p.Size())...)
	}
	g, values, totals := sum.Graph(), Slice(sum, AxisRange(0, len(frozen))), Slice(sum, AxisRange(len(frozen)))
	gradient := values
	if slices.Contains(frozen, true) {
		gradient = Where(Const(g, frozen), ZerosLike(values), values)
	}
	next, taken := optimiserOf(m).step(state, gradient, rate)
	if gradient != values {
		next[stateWeights] = Where(LogicalAnd(Const(g, frozen), IsFinite(values)), values, next[stateWeights])
	}
	skipped := Mul(OneHot(Const(g, int32(totalSkipped)), totalCount, sum.DType()), OneMinus(taken))
	return append(next, Add(state[stateTotals], Add(totals, skipped)))
}

func total(shares []*Node) *Node {
	sum := shares[0]
	for _, share := range shares[1:] {
		sum = Add(sum, share)
	}
	return sum
}

// passTotals adds up the loops' iterations for each graph, and their numbers of capped and diverged pairs.
func passTotals(passes []*fixedpoint.Pass, present *Node) []*Node {
	g, dtype := present.Graph(), present.DType()
	iterations, capped, diverged := ScalarZero(g, dtype), ScalarZero(g, dtype), ScalarZero(g, dtype)
	for _, pass := range passes {
		count := func(o fixedpoint.Outcome) *Node {
			return ReduceAllSum(Mul(ConvertDType(Equal(pass.Outcome, Const(g, int32(o))), dtype), InsertAxes(present, -1)))
		}
		iterations = Add(iterations, Mul(ConvertDType(pass.Iterations, dtype), ReduceAllSum(present)))
		capped = Add(capped, count(fixedpoint.Capped))
		diverged = Add(diverged, count(fixedpoint.Diverged))
	}
	return []*Node{iterations, capped, diverged}
}
