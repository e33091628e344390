package step

import (
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// header is what a gradient needs to know of a batch beside its graphs. putHeader writes it, and readHeader reads it.
type header struct {
	lambda    *Node
	batchSize *Node // counts the graphs of all micro-batches
	seed      *Node // the state of the dropout's random numbers
	targets   *Node // a row for each slot
}

// seed is the state of a program's random numbers.
type seed [3]uint64

func (e Epoch) drawSeed() seed { return seed{e.Random.Uint64(), e.Random.Uint64(), e.Random.Uint64()} }

// job is the graphs of which one call of a program computes the gradient: a whole batch, or a micro-batch.
type job struct {
	graphs    []int
	batchSize int
	seed      seed
	targets   *task.Targets
}

// wholeJob returns the job of a whole batch, and draws its seed.
func (e Epoch) wholeJob(graphs []int) job { return job{graphs, len(graphs), e.drawSeed(), e.Targets} }

func (n *Network) putHeader(buffers *batch.Buffers, j job, slots int) {
	copy(batch.Next[float32](buffers, 2), []float32{float32(n.Lambda), float32(j.batchSize)})
	copy(batch.Next[uint64](buffers, len(j.seed)), j.seed[:])
	width := n.Head.RowWidth()
	targets := batch.Next[float32](buffers, slots, width)
	for slot, i := range j.graphs {
		copy(targets[slot*width:], j.targets.Row(i))
	}
}

func readHeader(in *inputs) header {
	numbers := in.next()
	return header{lambda: element(numbers, 0), batchSize: element(numbers, 1), seed: in.next(), targets: in.next()}
}

// pack adds a job's header and then its graphs to the buffers, and returns all their tensors.
func (n *Network) pack(buffers *batch.Buffers, j job) []*tensors.Tensor {
	n.putHeader(buffers, j, n.Packer.Slots())
	n.Packer.Put(buffers, j.graphs)
	return buffers.Tensors()
}

// inputs hands out a program's inputs in their order.
type inputs []*Node

func (in *inputs) next() *Node { return in.take(1)[0] }

func (in *inputs) rest() []*Node { return in.take(len(*in)) }

func (in *inputs) take(count int) []*Node {
	taken := (*in)[:count]
	*in = (*in)[count:]
	return taken
}

// program returns one of the network's programs.
func (n *Network) program(name string, build func(key programKey, in *inputs) []*Node) device.Program {
	key := n.programKey()
	return device.Program{Name: name, Key: key, Build: func(nodes []*Node) []*Node { return build(key, (*inputs)(&nodes)) }}
}

// element returns one entry of x along its first axis.
func element(x *Node, at int) *Node {
	return Reshape(Slice(x, AxisElem(at)), x.Shape().Dimensions[1:]...)
}
