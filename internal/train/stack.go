package train

import (
	"slices"
	"sync"

	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/internal/vmap"
)

// This file lays the tensors of several runs side by side. A place that no run fills holds a copy of
// the first run's, and a step that a run does not take repeats one of its batches, and does not count.

// packAbreast returns the inputs of one call that follow the state. All its batches are padded alike.
func packAbreast(group []*entrant, plan vmap.Plan, call int) []*tensors.Tensor {
	var capacity []int
	for _, e := range group {
		for step := range plan.Steps {
			capacity = e.Packer.Widen(capacity, e.batch(call*plan.Steps+step))
		}
	}
	packed := make([][]*tensors.Tensor, plan.Steps*plan.Runs)
	var packing sync.WaitGroup
	for run, e := range group {
		packing.Go(func() {
			for step := range plan.Steps {
				packed[step*plan.Runs+run] = e.packStep(call*plan.Steps+step, capacity)
			}
		})
	}
	packing.Wait()
	return stacked(packed, plan.Steps, plan.Runs)
}

func (e *entrant) batch(step int) []int { return e.batches[min(step, len(e.batches)-1)] }

func (e *entrant) packStep(step int, capacity []int) []*tensors.Tensor {
	picked, counts := e.batch(step), float32(0)
	if step < len(e.batches) {
		counts = 1
	}
	return slices.Concat(
		[]*tensors.Tensor{tensors.FromFlatDataAndDimensions([]float32{float32(e.rate), counts}, 2)},
		e.packTargets(picked, e.Packer.Slots(), len(picked), e.seeds[min(step, len(e.seeds)-1)]),
		e.Packer.PackInto(picked, capacity))
}

func stackedState(group []*entrant, runs int) []*tensors.Tensor {
	states := make([][]*tensors.Tensor, runs)
	for run, e := range group {
		states[run] = e.state
	}
	return stacked(states, runs)
}

// stacked joins the first tensors of all lists, then the second ones, and so on, along new first axes.
func stacked(lists [][]*tensors.Tensor, axes ...int) (joined []*tensors.Tensor) {
	for i, like := range lists[0] {
		all := tensors.FromShape(shapes.Make(like.DType(), slices.Concat(axes, like.Shape().Dimensions)...))
		for place, list := range lists {
			if list == nil {
				list = lists[0]
			}
			withBytes(list[i], all, func(one, all []byte) { copy(all[place*len(one):], one) })
		}
		joined = append(joined, all)
	}
	return joined
}

// unstackState gives each run its share of the state.
func unstackState(state []*tensors.Tensor, group []*entrant) {
	for i, all := range state {
		values := tensors.MustCopyFlatData[float32](all)
		for run, e := range group {
			shape := e.state[i].Shape()
			free(e.state[i])
			e.state[i] = tensors.FromFlatDataAndDimensions(values[run*shape.Size():][:shape.Size()], shape.Dimensions...)
		}
	}
}

// withBytes calls use with the memory of a tensor to read and of one to write.
func withBytes(from, to *tensors.Tensor, use func(from, to []byte)) {
	// These fail only for a tensor that has been freed.
	_ = from.ConstBytes(func(source []byte) {
		_ = to.MutableBytes(func(target []byte) { use(source, target) })
	})
}
