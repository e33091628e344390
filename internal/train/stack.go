package train

import (
	"slices"

	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/tensors"
)

// stacked joins the first tensors of all lists, then the second ones, and so on, along a new first axis
// with so many places. Those that are left over repeat the last list.
func stacked(lists [][]*tensors.Tensor, places int) (joined []*tensors.Tensor) {
	for i, like := range lists[0] {
		all := tensors.FromShape(shapes.Make(like.DType(), slices.Concat([]int{places}, like.Shape().Dimensions)...))
		for place := range places {
			list := lists[min(place, len(lists)-1)]
			withBytes(list[i], all, func(one, all []byte) { copy(all[place*len(one):], one) })
		}
		joined = append(joined, all)
	}
	return joined
}

func stackedState(group []*entrant, runs int) []*tensors.Tensor {
	return stacked(xslices.Map(group, func(e *entrant) []*tensors.Tensor { return e.state }), runs)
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
