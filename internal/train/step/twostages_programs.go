package step

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/autodiff"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// bodyProgram is the first stage. It takes the weights, λ and a micro-batch, and returns the rows and then what it saves.
func (n *Network) bodyProgram() device.Program {
	return n.program("body", func(key programKey, in *inputs) []*Node {
		weights, lambda := in.next(), in.next()
		pass, _ := trainingPass(key.model, weights, nil)
		pass.Lambda, pass.Graphs = lambda, key.format.Read(in.rest())
		var rows *Node
		saved := ops.Record(weights.Graph(), func() { rows = key.model.(Staged).Body(sealed(&pass)) })
		return append([]*Node{rows}, saved...)
	})
}

// secondStageInputs is what that stage reads.
type secondStageInputs struct {
	weights, lambda *Node
	header                // of the whole batch
	rows            *Node // of the whole batch
	places          *Node // of the micro-batch's graphs among those rows
	graphs          batch.Graphs
	saved           []*Node // by the first stage
}

// stagedGradientProgram is the second stage, for a micro-batch of so many tensors.
func (n *Network) stagedGradientProgram(graphTensors int) device.Program {
	return n.program("staged_gradient", func(key programKey, in *inputs) []*Node {
		return []*Node{key.stagedGradient(secondStageInputs{
			weights: in.next(), lambda: in.next(), header: readHeader(in), rows: in.next(), places: in.next(),
			graphs: key.format.Read(in.take(graphTensors)), saved: in.rest(),
		})}
	})
}

// stagedGradient returns what programKey.gradient does.
func (key programKey) stagedGradient(in secondStageInputs) *Node {
	m, g, dtype := key.model, in.weights.Graph(), in.weights.DType()

	// The head, on the whole batch.
	whole, params := trainingPass(m, in.weights, in.seed)
	slot := Iota(g, shapes.Make(dtype, in.rows.Shape().Dim(0)), 0)
	whole.Graphs.Present = ConvertDType(LessThan(slot, in.batchSize), dtype)
	loss, correct := key.head.Loss(m.(Staged).Head(sealed(&whole), in.rows), in.targets)
	gradients := autodiff.Gradient(Div(loss, in.batchSize), append(slices.Clip(params), in.rows)...)
	throughHead, byRows := gradients[:len(params)], gradients[len(params)]

	// The body, on this micro-batch.
	own, params := trainingPass(m, in.weights, nil)
	own.Lambda, own.Graphs = in.lambda, in.graphs
	upstream := StopGradient(Mul(Gather(byRows, in.places), InsertAxes(in.graphs.Present, -1)))
	var ownRows *Node
	ops.Replay(g, in.saved, func() { ownRows = m.(Staged).Body(sealed(&own)) })
	throughBody := autodiff.Gradient(ReduceAllSum(Mul(ownRows, upstream)), params...)
	flat := Concatenate(xslices.Map(throughBody, func(x *Node) *Node { return Reshape(x, -1) }), 0)

	// Every micro-batch has computed the head. It counts in the one that has the batch's first graph.
	isFirst := ConvertDType(Equal(Reshape(in.places, -1), Scalar(g, dtypes.Int32, 0)), dtype)
	counts := ReduceAllSum(Mul(isFirst, in.graphs.Present))
	gradient := Add(flat, Mul(joined(m, &whole, throughHead), counts))
	return Concatenate([]*Node{gradient, totals(&own, Mul(loss, counts), Mul(correct, counts))}, 0)
}
