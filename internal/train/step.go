package train

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/batch"
)

// The state of a training. It is the first inputs of a step and all of its outputs, and stays on
// the device.
const (
	stateWeights = iota
	stateMoments // [2, weights]: Adam's means of the gradient and of its square
	stateSteps
	stateRandom
	stateTotals // this epoch's, see below
	stateCount
)

// What an epoch adds up.
const (
	totalLoss = iota
	totalCorrect
	totalSkipped
	totalPairs
	totalForward  // iterations, then capped pairs, then diverged pairs
	totalBackward = totalForward + 3
	totalCount    = totalBackward + 3
)

// step builds one step of training. After the state, its inputs are λ and the learning rate in one
// tensor, the classes, and the batch.
func step(m Model, format batch.Format, in []*Node) []*Node {
	state, rates, classes, graphs := in[:stateCount], in[stateCount], in[stateCount+1], format.Read(in[stateCount+2:])
	lambda, rate := Reshape(Slice(rates, AxisElem(0))), Reshape(Slice(rates, AxisElem(1)))
	named, ordered := split(m, state[stateWeights])
	random := state[stateRandom]
	out := m.Forward(Input{Weights: named, Graphs: graphs, Lambda: lambda, Training: true, Random: func(like *Node) (values *Node) {
		random, values = RandomUniform(random, like.Shape())
		return values
	}})

	dtype := out.Logits.DType()
	truth := Mul(OneHot(classes, out.Logits.Shape().Dim(1), dtype), InsertAxes(graphs.Present, -1))
	loss := Neg(ReduceAllSum(Mul(truth, LogSoftmax(out.Logits, 1))))
	gradients := Gradient(Div(loss, ReduceAllSum(graphs.Present)), ordered...)
	for i, g := range gradients {
		gradients[i] = Reshape(g, -1)
	}
	next, taken := adam(state, Concatenate(gradients, 0), rate)
	if out.Statistics != nil {
		next[stateWeights] = withStatistics(m, next[stateWeights], out.Statistics)
	}

	correct := Mul(ConvertDType(Equal(ArgMax(out.Logits, 1, dtypes.Int32), classes), dtype), graphs.Present)
	pairs := ReduceAllSum(graphs.Present)
	var forward, backward *fixedpoint.Pass
	if out.Solve != nil {
		forward, backward = &out.Solve.Forward, out.Solve.Backward
		pairs = MulScalar(pairs, forward.Outcome.Shape().Dim(1))
	}
	totals := slices.Concat([]*Node{loss, ReduceAllSum(correct), OneMinus(taken), pairs},
		passTotals(forward, graphs.Present), passTotals(backward, graphs.Present))
	return append(next, random, Add(state[stateTotals], Stack(totals, 0)))
}

// withStatistics replaces the named parameters among the weights, wherever the new value is finite.
func withStatistics(m Model, weights *Node, statistics map[string]*Node) *Node {
	_, parts := split(m, weights)
	for i, p := range m.Params() {
		if value := statistics[p.Name]; value != nil {
			parts[i] = Where(IsFinite(value), value, parts[i])
		}
		parts[i] = Reshape(parts[i], -1)
	}
	return Concatenate(parts, 0)
}

// passTotals returns a loop's iterations and its numbers of capped and diverged pairs.
func passTotals(pass *fixedpoint.Pass, present *Node) []*Node {
	g, dtype := present.Graph(), present.DType()
	if pass == nil {
		return slices.Repeat([]*Node{ScalarZero(g, dtype)}, 3)
	}
	count := func(o fixedpoint.Outcome) *Node {
		return ReduceAllSum(Mul(ConvertDType(Equal(pass.Outcome, Const(g, int32(o))), dtype), InsertAxes(present, -1)))
	}
	return []*Node{ConvertDType(pass.Iterations, dtype), count(fixedpoint.Capped), count(fixedpoint.Diverged)}
}

// adam returns the next weights, moments and step count, with PyTorch's constants. If the squared
// gradient is not finite it changes nothing, and taken is 0.
func adam(state []*Node, gradient, rate *Node) (next []*Node, taken *Node) {
	const beta1, beta2, epsilon = 0.9, 0.999, 1e-8
	steps := OnePlus(state[stateSteps])
	moment := func(i int, beta float64, value *Node) (mean, unbiased *Node) {
		mean = Add(MulScalar(Reshape(Slice(state[stateMoments], AxisElem(i)), -1), beta), MulScalar(value, 1-beta))
		return mean, Div(mean, OneMinus(Exp(MulScalar(steps, math.Log(beta)))))
	}
	first, direction := moment(0, beta1, gradient)
	second, variance := moment(1, beta2, Square(gradient))
	weights := Sub(state[stateWeights], Mul(rate, Div(direction, AddScalar(Sqrt(variance), epsilon))))

	finite := IsFinite(ReduceAllSum(Square(gradient)))
	for i, updated := range []*Node{weights, Stack([]*Node{first, second}, 0), steps} {
		next = append(next, Where(finite, updated, state[i]))
	}
	return next, ConvertDType(finite, steps.DType())
}
