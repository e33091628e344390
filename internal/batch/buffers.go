package batch

import (
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/dtypes/gotype"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/tensors"
)

// Buffers holds the inputs of one call of a program. For the next call on the same device they are filled again, in place
// wherever a shape is the same. A CPU reads that very memory, so nothing is allocated, uploaded or freed.
// The zero Buffers is empty.
type Buffers struct {
	all    []*tensors.Tensor
	filled int
}

// Tensors returns the inputs so far. They last until the buffers are filled again or freed.
func (b *Buffers) Tensors() []*tensors.Tensor { return b.all[:b.filled:b.filled] }

// Rewind makes the next input the first.
func (b *Buffers) Rewind() { b.filled = 0 }

// Free releases the tensors at once, because Go's collector does not see device memory.
func (b *Buffers) Free() {
	for _, tensor := range b.all {
		_ = tensor.FinalizeAll() // it fails only if the backend is gone, and the memory with it
	}
	*b = Buffers{}
}

// Next adds an input to the buffers, and returns its values for the caller to set. They are zero.
func Next[T gotype.Supported](b *Buffers, dimensions ...int) []T {
	values := overwrite[T](b, dimensions...)
	clear(values)
	return values
}

// overwrite is Next for a caller that sets every value, and so need not have the old ones cleared.
func overwrite[T gotype.Supported](b *Buffers, dimensions ...int) (values []T) {
	dtype := dtypes.FromGenericsType[T]()
	if b.filled == len(b.all) {
		b.all = append(b.all, tensors.FromShape(shapes.Make(dtype, dimensions...)))
	} else if old := b.all[b.filled]; old.DType() != dtype || !slices.Equal(old.Shape().Dimensions, dimensions) {
		_ = old.FinalizeAll() // as in Free
		b.all[b.filled] = tensors.FromShape(shapes.Make(dtype, dimensions...))
	}
	tensors.MustMutableFlatData(b.all[b.filled], func(flat []T) { values = flat })
	b.filled++
	return values
}

// float is the type in which weights and features are packed.
type float interface{ float32 | float64 }

// copyAs is copy with a conversion. It returns the rest of to.
func copyAs[To, From float](to []To, from []From) []To {
	if same, ok := any(from).([]To); ok {
		return to[copy(to, same):]
	}
	for i, value := range from {
		to[i] = To(value)
	}
	return to[len(from):]
}

func fill[T any](values []T, value T) {
	for i := range values {
		values[i] = value
	}
}
