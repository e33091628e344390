package train

import (
	"context"
	"math/rand/v2"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
)

// packAhead packs each whole batch, and uploads it, while the device works on the last.
func (t *Training) packAhead(ctx context.Context, order []int, random *rand.Rand) <-chan []*tensors.Tensor {
	batches := make(chan []*tensors.Tensor)
	go func() {
		defer close(batches)
		for _, picked := range t.batches(order) {
			if ctx.Err() != nil {
				return
			}
			packed := t.packPart(picked, len(picked), seed(random))
			for _, tensor := range packed {
				_, _ = tensor.Buffer(bare(t.Backend), t.home) // the step meets the same error, and reports it
			}
			batches <- packed
		}
	}()
	return batches
}

// seed draws the state of a program's random numbers.
func seed(random *rand.Rand) []uint64 {
	return []uint64{random.Uint64(), random.Uint64(), random.Uint64()}
}

// putPart adds the inputs of share that follow the weights, for one part of a batch of count graphs.
func (t *Training) putPart(tray *batch.Tray, part []int, count int, seed []uint64) {
	t.putTargets(tray, part, t.Packer.Slots(), count, seed)
	t.Packer.Put(tray, part)
}

// putTargets adds those of them that do not describe the graphs.
func (t *Training) putTargets(tray *batch.Tray, graphs []int, slots, count int, seed []uint64) {
	copy(batch.Next[float32](tray, 2), []float32{float32(t.Lambda), float32(count)})
	copy(batch.Next[uint64](tray, len(seed)), seed)
	width := t.Head.RowWidth()
	targets := batch.Next[float32](tray, slots, width)
	for slot, i := range graphs {
		copy(targets[slot*width:], t.Targets.Row(i))
	}
}

// packPart is putPart into new tensors.
func (t *Training) packPart(part []int, count int, seed []uint64) []*tensors.Tensor {
	var tray batch.Tray
	t.putPart(&tray, part, count, seed)
	return tray.Tensors()
}

// packTargets is putTargets into new tensors.
func (t *Training) packTargets(graphs []int, slots, count int, seed []uint64) []*tensors.Tensor {
	var tray batch.Tray
	t.putTargets(&tray, graphs, slots, count, seed)
	return tray.Tensors()
}
