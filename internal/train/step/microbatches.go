package step

import (
	"context"
	"slices"
	"time"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// MicroBatches is the Mode that splits a batch into micro-batches, which fit a core's cache. Whichever core
// is free packs the next one, into the memory of an earlier one, and computes its gradient.
type MicroBatches struct{}

func (MicroBatches) steps(ctx context.Context, n *Network, state *State, epoch Epoch) (time.Duration, error) {
	s, compiled := n.newSplitter(epoch), bySize{}
	return s.steps(ctx, state, func(graphs []int) ([][]*tensors.Tensor, error) {
		var jobs []job
		micro := n.Packer.Split(graphs)
		for _, own := range micro {
			jobs = append(jobs, job{own, len(graphs), epoch.drawSeed(), epoch.Targets})
		}
		pack := func(buffers *batch.Buffers, i int) []*tensors.Tensor { return n.pack(buffers, jobs[i]) }

		common := []*tensors.Tensor{state.weights}
		executables, err := s.compile(compiled, n.gradientProgram(), common, micro, pack)
		if err != nil {
			return nil, err
		}
		pool, err := n.Borrow(len(micro), common)
		if err != nil {
			return nil, err
		}
		defer pool.Release()
		return pool.Deal(len(micro), func(m device.Member, i int) ([]*tensors.Tensor, error) {
			return m.RunAndSendHome(executables[i], pack(s.buffersOf(m, 0), i))
		})
	})
}

// splitter is what the modes that split a batch keep for an epoch.
type splitter struct {
	*Network
	epoch   Epoch
	buffers [][]*batch.Buffers // of each device
}

func (n *Network) newSplitter(epoch Epoch) splitter {
	return splitter{n, epoch, make([][]*batch.Buffers, n.Devices.Len())}
}

// steps takes the epoch's steps, given the gradients of each batch's micro-batches.
func (s splitter) steps(ctx context.Context, state *State, gradientsOf func(graphs []int) ([][]*tensors.Tensor, error)) (time.Duration, error) {
	u := s.newUpdater(state, s.epoch.Rate)
	defer u.free()
	defer s.freeBuffers()
	for _, graphs := range s.epoch.Batches {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		gradients, err := gradientsOf(graphs)
		if err != nil {
			return 0, err
		}
		if err := u.update(slices.Concat(gradients...)); err != nil {
			return 0, err
		}
	}
	return u.took(), nil
}

// bySize holds a program's executable for each padded size of a micro-batch.
type bySize map[int]*device.Executable

// microPacker puts the micro-batch with a number into the buffers, and returns a program's inputs that follow the common ones.
type microPacker func(buffers *batch.Buffers, i int) []*tensors.Tensor

// compile returns the executable of each micro-batch. It packs only one of each new size, to learn the shapes.
func (s splitter) compile(known bySize, p device.Program, common []*tensors.Tensor, micro [][]int, pack microPacker) ([]*device.Executable, error) {
	executables := make([]*device.Executable, len(micro))
	for i, graphs := range micro {
		size := s.Packer.PaddedSize(graphs)
		if known[size] == nil {
			known[size] = s.Compile(p, slices.Concat(common, pack(new(batch.Buffers), i)))
		}
		executables[i] = known[size]
	}
	return executables, s.Await(executables...)
}

// buffersOf returns one of a member's sets of buffers, rewound. Only that member's goroutine may ask for it.
func (s splitter) buffersOf(m device.Member, number int) *batch.Buffers {
	if number == len(s.buffers[m.Index]) {
		s.buffers[m.Index] = append(s.buffers[m.Index], new(batch.Buffers))
	}
	buffers := s.buffers[m.Index][number]
	buffers.Rewind()
	return buffers
}

func (s splitter) freeBuffers() {
	for _, buffers := range slices.Concat(s.buffers...) {
		buffers.Free()
	}
}
