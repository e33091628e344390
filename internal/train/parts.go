package train

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
)

// inParts takes an epoch's steps where batches are split. The device that takes a part packs it too, just
// before it runs it, into the memory of an earlier part.
type inParts struct {
	*Training
	trays                   [][]*batch.Tray // of each device
	bodyBySize, shareBySize bySize
}

// bySize holds a program for each padded size of a part.
type bySize map[int]*compilation

// partPacker puts a part on a tray, and returns a program's inputs that follow the common ones.
type partPacker func(tray *batch.Tray, part int) []*tensors.Tensor

// divided is a batch that is cut into parts, which can be packed in any order.
type divided struct {
	picked []int
	graphs [][]int    // of each part
	seeds  [][]uint64 // one for each part, or one in all for a step in stages
}

// stepsInParts takes the steps of batches in parts.
func (t *Training) stepsInParts(ctx context.Context, state []*tensors.Tensor, order []int, random *rand.Rand, update updater) error {
	epoch := inParts{t, make([][]*batch.Tray, t.Backend.NumDevices()), bySize{}, bySize{}}
	defer epoch.freeTrays()
	sharesOf := epoch.shares
	if t.inStages() {
		sharesOf = epoch.sharesInStages
	}
	for _, picked := range t.batches(order) {
		if err := ctx.Err(); err != nil {
			return err
		}
		shares, err := sharesOf(state[stateWeights], t.divide(picked, random))
		if err != nil {
			return err
		}
		if err := update(slices.Concat(shares...)); err != nil {
			return err
		}
	}
	return nil
}

// divide cuts a batch into parts and draws their seeds.
func (t *Training) divide(picked []int, random *rand.Rand) divided {
	b := divided{picked: picked, graphs: t.Packer.Split(picked), seeds: [][]uint64{seed(random)}}
	for !t.inStages() && len(b.seeds) < len(b.graphs) {
		b.seeds = append(b.seeds, seed(random))
	}
	return b
}

// shares returns what each part of a batch adds to a step.
func (t inParts) shares(weights *tensors.Tensor, b divided) ([][]*tensors.Tensor, error) {
	common := []*tensors.Tensor{weights}
	pack := func(tray *batch.Tray, part int) []*tensors.Tensor {
		t.putPart(tray, b.graphs[part], len(b.picked), b.seeds[part])
		return tray.Tensors()
	}
	graphs, err := t.compiledBySize(t.shareBySize, t.shareProgram(), common, b, pack)
	if err != nil {
		return nil, err
	}
	return t.dealOut(len(graphs), common, func(c *crew, m member, part int) ([]*tensors.Tensor, error) {
		return c.finish(graphs[part], m, pack(t.tray(m.device, 0), part))
	})
}

// compiledBySize is compiled for parts that are not yet packed. It packs one of each new size, to learn the shapes.
func (t inParts) compiledBySize(known bySize, p program, common []*tensors.Tensor, b divided, pack partPacker) ([]*graph.Graph, error) {
	begun := make([]*compilation, len(b.graphs))
	for part, graphs := range b.graphs {
		size := t.Packer.PaddedSize(graphs)
		if known[size] == nil {
			known[size] = t.begin(p, slices.Concat(common, pack(new(batch.Tray), part)))
		}
		begun[part] = known[size]
	}
	return t.awaitAll(begun)
}

// tray returns one of a device's trays, rewound. Only that device's goroutine may ask for it.
func (t inParts) tray(device compute.DeviceNum, number int) *batch.Tray {
	if number == len(t.trays[device]) {
		t.trays[device] = append(t.trays[device], new(batch.Tray))
	}
	tray := t.trays[device][number]
	tray.Rewind()
	return tray
}

func (t inParts) freeTrays() {
	for _, tray := range slices.Concat(t.trays...) {
		tray.Free()
	}
}
