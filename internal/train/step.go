package train

import (
	"cmp"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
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
	count, targets := element(in[1], 1), in[3]
	input, params := trainingPass(m, in[0], in[2])
	input.Graphs, input.Lambda = format.Read(in[4:]), element(in[1], 0)
	var last *batch.Pass
	var loss, correct *Node
	gradients := optimiserOf(m).gradients(input, params, func(pass batch.Pass) *Node {
		last = &pass
		out := m.Forward(nn.Batch(batch.SealPass(last)))
		loss, correct = head.Loss(out.Logits, targets)
		if out.Penalty != nil {
			return Add(Div(loss, count), out.Penalty)
		}
		return Div(loss, count)
	})
	return Concatenate([]*Node{joined(m, last, gradients), totals(last, loss, correct)}, 0)
}

// element returns one entry of x along its first axis.
func element(x *Node, at int) *Node {
	return Reshape(Slice(x, AxisElem(at)), x.Shape().Dimensions[1:]...)
}

// trainingPass returns a pass that has no graphs yet, and the parameters in order.
func trainingPass(m Model, weights, random *Node) (batch.Pass, []*Node) {
	named, ordered := split(m, weights)
	draw := func(like *Node) (values *Node) {
		random, values = RandomUniform(RNGPhilox, random, like.Shape())
		return values
	}
	return batch.Pass{Weights: named, Training: true, Random: draw}, ordered
}

// joined returns the gradients as one vector, in which a Frozen parameter has its new value.
func joined(m Model, pass *batch.Pass, gradients []*Node) *Node {
	flat := make([]*Node, len(gradients))
	for i, p := range m.Params() {
		value := gradients[i]
		if p.Frozen {
			value = cmp.Or(pass.Statistics[p.Name], pass.Weights[p.Name])
		}
		flat[i] = Reshape(value, -1)
	}
	return Concatenate(flat, 0)
}

// totals returns what a pass adds to the epoch's totals.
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
	return Stack(slices.Concat([]*Node{loss, correct, ZerosLike(loss), pairs}, passTotals(forward, present), passTotals(backward, present)), 0)
}

// update builds the next state. After the state, its inputs are the learning rate and the shares.
func update(m Model, in []*Node) []*Node {
	state, rate, sum := in[:stateCount], in[stateCount], total(in[stateCount+1:])
	var frozen []bool
	for _, p := range m.Params() {
		frozen = append(frozen, slices.Repeat([]bool{p.Frozen}, p.Size())...)
	}
	g, values, added := sum.Graph(), Slice(sum, AxisRange(0, len(frozen))), Slice(sum, AxisRange(len(frozen)))
	gradient := values
	if slices.Contains(frozen, true) {
		gradient = Where(Const(g, frozen), ZerosLike(values), values)
	}
	next, taken := optimiserOf(m).step(state, gradient, rate)
	if gradient != values {
		next[stateWeights] = Where(LogicalAnd(Const(g, frozen), IsFinite(values)), values, next[stateWeights])
	}
	skipped := Mul(OneHot(Const(g, int32(totalSkipped)), totalCount, sum.DType()), OneMinus(taken))
	return append(next, Add(state[stateTotals], Add(added, skipped)))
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
