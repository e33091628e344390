package step

import (
	"context"
	"slices"
	"time"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// TwoStages is MicroBatches for a [Staged] model, whose head needs the whole batch.
//
// In the first stage each micro-batch computes its graphs' rows, and saves the costly tensors on its device.
// In the second it is given the rows of the whole batch, repeats the small head on them, and differentiates
// its own body. Both stages of a micro-batch run on one device.
type TwoStages struct{}

func (TwoStages) steps(ctx context.Context, n *Network, state *State, epoch Epoch) (time.Duration, error) {
	s, bodies, gradients := n.newSplitter(epoch), bySize{}, bySize{}
	return s.steps(ctx, state, func(graphs []int) ([][]*tensors.Tensor, error) {
		lambda := tensors.FromScalar(float32(n.Lambda))
		defer device.Free(lambda)
		b := stagedBatch{splitter: s, whole: epoch.wholeJob(graphs), micro: n.Packer.Split(graphs), common: []*tensors.Tensor{state.weights, lambda}}

		pool, err := n.Borrow(len(b.micro), b.common)
		if err != nil {
			return nil, err
		}
		defer pool.Release()
		if err := b.firstStage(pool, bodies); err != nil {
			return nil, err
		}
		defer device.Free(slices.Concat(b.bodies...)...)
		return b.secondStage(pool, gradients)
	})
}

// stagedBatch is one batch on its way through the stages.
type stagedBatch struct {
	splitter
	whole  job
	micro  [][]int           // the graphs of each micro-batch
	common []*tensors.Tensor // the weights and λ

	// The first stage leaves these.
	takenBy [][]int             // each device's micro-batches
	packed  []*batch.Buffers    // of each micro-batch
	bodies  [][]*tensors.Tensor // each micro-batch's rows, and then what it has saved
}

func (b *stagedBatch) firstStage(pool *device.Pool, compiled bySize) error {
	pack := func(buffers *batch.Buffers, i int) []*tensors.Tensor {
		b.Packer.Put(buffers, b.micro[i])
		return buffers.Tensors()
	}
	executables, err := b.compile(compiled, b.bodyProgram(), b.common, b.micro, pack)
	if err != nil {
		return err
	}
	b.takenBy, b.packed = make([][]int, b.Devices.Len()), make([]*batch.Buffers, len(b.micro))
	b.bodies, err = pool.Deal(len(b.micro), func(m device.Member, i int) ([]*tensors.Tensor, error) {
		b.packed[i] = b.buffersOf(m, len(b.takenBy[m.Index]))
		b.takenBy[m.Index] = append(b.takenBy[m.Index], i)
		return m.Run(executables[i], pack(b.packed[i], i))
	})
	return err
}

// secondStage puts its further inputs after the first stage's, in the same buffers.
func (b *stagedBatch) secondStage(pool *device.Pool, compiled bySize) ([][]*tensors.Tensor, error) {
	graphTensors, slots, width := len(b.packed[0].Tensors()), b.Packer.Batch(), b.bodies[0][0].Shape().Dim(1)
	rows, places := b.joinRows(width)
	pack := func(buffers *batch.Buffers, i int) []*tensors.Tensor {
		earlier := len(buffers.Tensors())
		b.putHeader(buffers, b.whole, slots)
		copy(batch.Next[float32](buffers, slots, width), rows)
		copy(batch.Next[int32](buffers, b.Packer.Slots(), 1), places[i])
		graphs, saved := b.packed[i].Tensors()[:graphTensors], b.bodies[i][1:]
		return slices.Concat(buffers.Tensors()[earlier:], graphs, saved)
	}
	executables, err := b.compile(compiled, b.stagedGradientProgram(graphTensors), b.common, b.micro, pack)
	if err != nil {
		return nil, err
	}
	gradients := make([][]*tensors.Tensor, len(b.micro))
	err = pool.Each(func(m device.Member) (err error) {
		for _, i := range b.takenBy[m.Index] {
			gradients[i], err = m.RunAndSendHome(executables[i], pack(b.packed[i], i))
			if err != nil {
				return err
			}
			device.Free(b.bodies[i]...) // now, so that the next micro-batch can have the memory
		}
		return nil
	})
	if err != nil {
		device.Free(slices.Concat(gradients...)...)
		return nil, err
	}
	return gradients, nil
}

// joinRows puts the micro-batches' rows into the batch's own order, so that dropout is as in a whole batch.
// It also returns the place there of each micro-batch's graphs.
func (b *stagedBatch) joinRows(width int) (rows []float32, places [][]int32) {
	rows, places = make([]float32, len(b.whole.graphs)*width), make([][]int32, len(b.micro))
	for i, graphs := range b.micro {
		own := tensors.MustCopyFlatData[float32](b.bodies[i][0])
		for slot, graph := range graphs {
			place := slices.Index(b.whole.graphs, graph)
			places[i] = append(places[i], int32(place))
			copy(rows[place*width:], own[slot*width:][:width])
		}
	}
	return rows, places
}
