package train

import (
	"context"
	"math/rand/v2"

	"github.com/gomlx/gomlx/pkg/core/tensors"
)

// packed is a batch, ready for a step.
type packed struct {
	picked []int
	graphs [][]int             // of each part
	seeds  [][]uint64          // one for each part, or one in all for a step in stages
	parts  [][]*tensors.Tensor // the inputs that follow the weights
}

// divide cuts a batch into parts and draws their seeds. The parts can then be packed in any order.
func (t *Training) divide(picked []int, random *rand.Rand) packed {
	b := packed{picked: picked, graphs: t.Packer.Split(picked), seeds: [][]uint64{seed(random)}}
	for !t.inStages() && len(b.seeds) < len(b.graphs) {
		b.seeds = append(b.seeds, seed(random))
	}
	b.parts = make([][]*tensors.Tensor, len(b.graphs))
	return b
}

// pack fills in one part of a divided batch.
func (t *Training) pack(b packed, part int) {
	if t.inStages() {
		b.parts[part] = t.Packer.Pack(b.graphs[part])
	} else {
		b.parts[part] = t.packPart(b.graphs[part], len(b.picked), b.seeds[part])
	}
}

// packAhead packs each whole batch, and uploads it, while the device works on the last.
func (t *Training) packAhead(ctx context.Context, order []int, random *rand.Rand) <-chan packed {
	batches := make(chan packed)
	go func() {
		defer close(batches)
		for _, picked := range t.batches(order) {
			if ctx.Err() != nil {
				return
			}
			b := t.divide(picked, random)
			t.pack(b, 0)
			for _, tensor := range b.parts[0] {
				_, _ = tensor.Buffer(t.Backend, t.home) // the step meets the same error, and reports it
			}
			batches <- b
		}
	}()
	return batches
}

// packBeside packs a batch in parts on all free cores, while the training's own first does something else.
func (t *Training) packBeside(other func() error, picked []int, random *rand.Rand) (packed, error) {
	b := t.divide(picked, random)
	c, err := t.borrow(len(b.parts)+1, nil)
	defer c.dismiss()
	if err != nil {
		return b, err
	}
	return b, c.dealAfter(other, len(b.parts), func(_ member, part int) error {
		t.pack(b, part)
		return nil
	})
}

// seed draws the state of a program's random numbers.
func seed(random *rand.Rand) []uint64 {
	return []uint64{random.Uint64(), random.Uint64(), random.Uint64()}
}

// packPart returns the inputs of share that follow the weights, for one part of a batch of count graphs.
func (t *Training) packPart(part []int, count int, seed []uint64) []*tensors.Tensor {
	return append(t.packTargets(part, t.Packer.Slots(), count, seed), t.Packer.Pack(part)...)
}

// packTargets returns those of them that do not describe the graphs.
func (t *Training) packTargets(graphs []int, slots, count int, seed []uint64) []*tensors.Tensor {
	width := t.Head.RowWidth()
	targets := make([]float32, slots*width)
	for slot, i := range graphs {
		copy(targets[slot*width:], t.Targets.Row(i))
	}
	return []*tensors.Tensor{
		tensors.FromFlatDataAndDimensions([]float32{float32(t.Lambda), float32(count)}, 2),
		tensors.FromFlatDataAndDimensions(seed, len(seed)),
		tensors.FromFlatDataAndDimensions(targets, slots, width),
	}
}
