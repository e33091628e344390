package step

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

func stackStates(members []*member, runs int) []*tensors.Tensor {
	return stacked(xslices.Map(members, func(m *member) []*tensors.Tensor { return m.state.list() }), runs)
}

// unstackStates gives each member its own state back.
func unstackStates(states []*tensors.Tensor, members []*member) {
	values := xslices.Map(states, tensors.MustCopyFlatData[float32])
	for run, m := range members {
		var own []*tensors.Tensor
		for i, like := range m.state.list() {
			size := like.Size()
			own = append(own, tensors.FromFlatDataAndDimensions(values[i][run*size:][:size], like.Shape().Dimensions...))
		}
		m.state.replace(own)
	}
}

// withBytes calls use with the memory of a tensor to read and of one to write.
func withBytes(from, to *tensors.Tensor, use func(from, to []byte)) {
	// These fail only for a tensor that has been freed.
	_ = from.ConstBytes(func(source []byte) {
		_ = to.MutableBytes(func(target []byte) { use(source, target) })
	})
}
