package vmap

import (
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/compute/support/xslices"
)

// An operation that names axes or sizes leaves the axis of the runs alone.

func (f *function) Constant(flat any, dimensions ...int) (value, error) {
	one := must(f.inner.Constant(flat, dimensions...))
	all, err := f.inner.BroadcastInDim(one, f.program.widened(f.program.shape(one)), xslices.Iota(1, len(dimensions)))
	f.program.constants[all] = one
	return all, err
}

func (f *function) Iota(one shapes.Shape, axis int) (value, error) {
	return f.inner.Iota(f.program.widened(one), axis+1)
}

func (f *function) BroadcastInDim(x value, one shapes.Shape, axes []int) (value, error) {
	return f.inner.BroadcastInDim(x, f.program.widened(one), withRuns(axes))
}

func (f *function) Reshape(x value, dimensions ...int) (value, error) {
	return f.inner.Reshape(x, prepend(f.program.Runs, dimensions)...)
}

func (f *function) Transpose(x value, order ...int) (value, error) {
	return f.inner.Transpose(x, withRuns(order)...)
}

func (f *function) Concatenate(axis int, operands ...value) (value, error) {
	return f.inner.Concatenate(axis+1, operands...)
}

func (f *function) Slice(x value, starts, limits, strides []int) (value, error) {
	if len(strides) > 0 {
		strides = prepend(1, strides)
	}
	return f.inner.Slice(x, prepend(0, starts), prepend(f.program.Runs, limits), strides)
}

func (f *function) Pad(x, fill value, axes ...compute.PadAxis) (value, error) {
	common, isConstant := f.program.constants[fill]
	if !isConstant {
		return nil, fmt.Errorf("several runs can be padded only with a constant: %w", compute.ErrNotImplemented)
	}
	return f.inner.Pad(x, common, append([]compute.PadAxis{{}}, axes...)...)
}

func (f *function) DotGeneral(a value, aSummed, aBatch []int, b value, bSummed, bBatch []int, config compute.DotGeneralConfig) (value, error) {
	return f.inner.DotGeneral(a, shifted(aSummed), withRuns(aBatch), b, shifted(bSummed), withRuns(bBatch), config)
}

func (f *function) ArgMinMax(x value, axis int, dtype dtypes.DType, isMin bool) (value, error) {
	return f.inner.ArgMinMax(x, axis+1, dtype, isMin)
}

// reduce reduces each run's value over the axes, where none means all.
func (f *function) reduce(op func(value, ...int) (value, error), x value, axes []int) (value, error) {
	rank := f.program.shape(x).Rank() - 1
	if rank == 0 {
		return x, nil
	}
	if len(axes) == 0 {
		axes = xslices.Iota(0, rank)
	}
	return op(x, shifted(axes)...)
}

func (f *function) ReduceSum(x value, axes ...int) (value, error) {
	return f.reduce(f.inner.ReduceSum, x, axes)
}

func (f *function) ReduceMax(x value, axes ...int) (value, error) {
	return f.reduce(f.inner.ReduceMax, x, axes)
}

func (f *function) ReduceMin(x value, axes ...int) (value, error) {
	return f.reduce(f.inner.ReduceMin, x, axes)
}

// numbered puts the run's number before each index. Axis is the one along which an index lies, for one run.
func (f *function) numbered(indices value, axis int) value {
	shape := f.program.shape(indices).Clone()
	if axis+1 == shape.Rank() { // an index is a single number, with no axis of its own
		shape.Dimensions = append(shape.Dimensions, 1)
		indices = must(f.inner.Reshape(indices, shape.Dimensions...))
	}
	shape.Dimensions[axis+1] = 1
	return must(f.inner.Concatenate(axis+1, must(f.inner.Iota(shape, 0)), indices))
}

func (f *function) Gather(x, indices value, axis int, offsetAxes, collapsedAxes, indexedAxes, sizes []int, sorted bool) (value, error) {
	return f.inner.Gather(x, f.numbered(indices, axis), axis+1,
		shifted(offsetAxes), withRuns(collapsedAxes), withRuns(indexedAxes), prepend(1, sizes), sorted)
}

func (f *function) ScatterSum(x, indices, updates value, axis int, windowAxes, insertedAxes, indexedAxes []int, sorted, unique bool) (value, error) {
	return f.inner.ScatterSum(x, f.numbered(indices, axis), updates, axis+1,
		shifted(windowAxes), withRuns(insertedAxes), withRuns(indexedAxes), sorted, unique)
}

func (f *function) ScatterMax(x, indices, updates value, axis int, windowAxes, insertedAxes, indexedAxes []int, sorted, unique bool) (value, error) {
	return f.inner.ScatterMax(x, f.numbered(indices, axis), updates, axis+1,
		shifted(windowAxes), withRuns(insertedAxes), withRuns(indexedAxes), sorted, unique)
}

// RNGBitGenerator draws for each run apart, so that it gets the numbers that it would get alone.
func (f *function) RNGBitGenerator(states value, one shapes.Shape, algorithm compute.RNGAlgorithm) (next, bits value, err error) {
	words := f.program.shape(states).Dim(1)
	var nexts, drawn []value
	for run := range f.program.Runs {
		state := must(f.inner.Slice(states, []int{run, 0}, []int{run + 1, words}, []int{1, 1}))
		state, bits, err = f.inner.RNGBitGenerator(must(f.inner.Reshape(state, words)), one, algorithm)
		if err != nil {
			return nil, nil, err
		}
		nexts = append(nexts, must(f.inner.Reshape(state, 1, words)))
		drawn = append(drawn, must(f.inner.Reshape(bits, prepend(1, one.Dimensions)...)))
	}
	return must(f.inner.Concatenate(0, nexts...)), must(f.inner.Concatenate(0, drawn...)), nil
}
