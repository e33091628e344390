package step

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/stages"
)

// Stages is MicroBatches for a model that needs sums over the whole batch, as a BatchNorm does.
//
// The gradient's computation is cut at those sums. All micro-batches run a stage, their terms are added up, and
// they go on to the next. Each stays on one device, which keeps the tensors that its later stages read.
type Stages struct{}

func (Stages) steps(ctx context.Context, n *Network, state *State, epoch Epoch) (time.Duration, error) {
	s := n.newSplitter(epoch)
	return s.steps(ctx, state, func(graphs []int) ([][]*tensors.Tensor, error) {
		b := stagedBatch{splitter: s, whole: epoch.wholeJob(graphs)}
		defer b.free()
		if err := b.divide(state.weights); err != nil {
			return nil, err
		}
		pool, err := n.Borrow(len(b.micro), []*tensors.Tensor{state.weights})
		if err != nil {
			return nil, err
		}
		defer pool.Release()
		gradient, err := b.run(pool)
		return [][]*tensors.Tensor{{gradient}}, err
	})
}

// stagedBatch is one batch on its way through the stages.
type stagedBatch struct {
	splitter
	whole job
	micro []stagedMicroBatch
	sums  stages.Totals
}

type stagedMicroBatch struct {
	*stagedPrograms
	slots []int // of its graphs in the whole batch

	// The first stage sets these.
	device  int
	buffers *batch.Buffers
	packed  []*tensors.Tensor

	kept  map[int]*tensors.Tensor
	terms []float64 // of the last stage
}

// divide makes the micro-batches, and compiles the stages of each new size.
func (b *stagedBatch) divide(weights *tensors.Tensor) error {
	split := b.Packer.Split(b.whole.graphs)
	b.micro = make([]stagedMicroBatch, len(split))
	for i, graphs := range split {
		slots := xslices.Map(graphs, func(graph int) int { return slices.Index(b.whole.graphs, graph) })
		slices.Sort(slots)
		b.micro[i] = stagedMicroBatch{slots: slots, kept: map[int]*tensors.Tensor{}}

		size := b.Packer.PaddedSize(graphs)
		if b.staged[size] == nil {
			programs, err := b.compileStages(append([]*tensors.Tensor{weights}, b.packMicroBatch(new(batch.Buffers), i)...))
			if err != nil {
				return err
			}
			b.staged[size] = programs
		}
		b.micro[i].stagedPrograms = b.staged[size]
		if !b.micro[i].HasSumsOf(b.micro[0].Plan) {
			return errors.New("the forward function pools or normalises in another way for another number of rows")
		}
	}
	return nil
}

// run returns the batch's gradient and totals, as programKey.gradient has them.
func (b *stagedBatch) run(pool *device.Pool) (*tensors.Tensor, error) {
	plan := b.micro[0].Plan
	b.sums = make(stages.Totals, len(plan.Sums))
	for number := range plan.Stages {
		runStage := func() error { return b.laterStage(pool, number) }
		if number == 0 {
			runStage = func() error { return b.firstStage(pool) }
		}
		if err := runStage(); err != nil {
			return nil, err
		}
		plan.Add(number, b.sums, xslices.Map(b.micro, func(m stagedMicroBatch) []float64 { return m.terms }))
	}
	var gradient []float32
	for _, result := range b.sums[plan.FirstResult:] {
		for _, value := range result {
			gradient = append(gradient, float32(value))
		}
	}
	return tensors.FromFlatDataAndDimensions(gradient, len(gradient)), nil
}

// firstStage gives each micro-batch to whichever device is free.
func (b *stagedBatch) firstStage(pool *device.Pool) error {
	taken := make([]int, b.Devices.Len())
	_, err := pool.Deal(len(b.micro), func(m device.Member, i int) ([]*tensors.Tensor, error) {
		micro := &b.micro[i]
		micro.device, micro.buffers = m.Index, b.buffersOf(m, taken[m.Index])
		taken[m.Index]++
		micro.packed = b.packMicroBatch(micro.buffers, i)
		return nil, micro.run(m, 0, b.sums)
	})
	return err
}

func (b *stagedBatch) laterStage(pool *device.Pool, number int) error {
	return pool.Each(func(m device.Member) error {
		for i := range b.micro {
			if b.micro[i].device != m.Index {
				continue
			}
			if err := b.micro[i].run(m, number, b.sums); err != nil {
				return err
			}
		}
		return nil
	})
}

// run runs one stage of a micro-batch.
func (micro *stagedMicroBatch) run(m device.Member, number int, sums stages.Totals) error {
	stage := micro.Stages[number]
	micro.Put(number, sums, batch.Next[float64](micro.buffers, micro.Inputs(number)[0].Size()))
	inputs := append(slices.Clone(micro.packed), xslices.Last(micro.buffers.Tensors()))
	for _, kept := range stage.ReadsKept {
		inputs = append(inputs, micro.kept[kept])
	}
	outputs, err := m.Run(micro.executables[number], inputs)
	if err != nil {
		return err
	}
	micro.terms = tensors.MustCopyFlatData[float64](outputs[0])
	device.Free(outputs[0])
	for i, kept := range stage.Keeps {
		micro.kept[kept] = outputs[1+i]
	}
	for _, kept := range stage.Frees {
		device.Free(micro.kept[kept])
		delete(micro.kept, kept)
	}
	return nil
}

// free releases what is still kept after an error.
func (b *stagedBatch) free() {
	for _, micro := range b.micro {
		for _, tensor := range micro.kept {
			device.Free(tensor)
		}
	}
}
