package step

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/stages"
)

// stagedPrograms is the stages for one padded size of a micro-batch.
type stagedPrograms struct {
	*stages.Plan
	executables []*device.Executable
}

// compileStages is given the weights, and then what packMicroBatch returns. Each stage takes those before its own inputs.
func (n *Network) compileStages(first []*tensors.Tensor) (*stagedPrograms, error) {
	key, common := n.programKey(), xslices.Map(first, (*tensors.Tensor).Shape)
	p := &stagedPrograms{}
	err := n.Trace(common, func(in []*Node) { p.Plan = stages.NewPlan(in[0].Graph(), key.sharedGradient(in)) })
	if err != nil {
		return nil, err
	}
	for number := range p.Stages {
		program := n.program(fmt.Sprint("stage", number), func(key programKey, in *inputs) []*Node {
			gradient := key.sharedGradient(in.take(len(common)))
			return p.Build(number, in.rest(), gradient)
		})
		p.executables = append(p.executables, n.CompileFor(program, slices.Concat(common, p.Inputs(number))))
	}
	return p, n.Await(p.executables...)
}

// packMicroBatch puts the whole batch's header, the number of micro-batches, this one's number, and its graphs.
func (b *stagedBatch) packMicroBatch(buffers *batch.Buffers, i int) []*tensors.Tensor {
	b.putHeader(buffers, b.whole, b.Packer.Batch())
	copy(batch.Next[float32](buffers, 2), []float32{float32(len(b.micro)), float32(i)})
	b.Packer.PutAmong(buffers, b.whole.graphs, b.micro[i].slots)
	return buffers.Tensors()
}

// sharedGradient is programKey.gradient for a micro-batch that has the slots of its whole batch.
func (key programKey) sharedGradient(in inputs) stages.Computation {
	return func() []*Node {
		weights, h, position := in.next(), readHeader(&in), in.next()
		count, number := element(position, 0), element(position, 1)
		graphs := key.format.Read(in.rest())
		slot := Iota(weights.Graph(), graphs.Present.Shape(), 0)
		shared := &batch.Shared{Present: ConvertDType(LessThan(slot, h.batchSize), slot.DType()), Count: count}

		// All micro-batches have the same loss and the same running statistics. They count in the first.
		isFirst := Equal(number, ZerosLike(number))
		once := func(x *Node) *Node { return Where(isFirst, x, ZerosLike(x)) }
		d := key.differentiate(weights, h, graphs, shared)
		for i, p := range key.model.Params() {
			if p.Frozen {
				d.byParam[i] = once(d.byParam[i])
			}
		}
		return append(d.byParam, totals(d.pass, once(d.loss), once(d.correct)))
	}
}
