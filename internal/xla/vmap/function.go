package vmap

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/notimplemented"
	"github.com/gomlx/compute/shapes"
)

// function builds each operation for all runs at once.
type function struct {
	notimplemented.Function
	program *planned
	inner   compute.Function

	// The rest is for the two closures of a while-loop.
	parameters, outputs []value
}

func newFunction(program *planned, inner compute.Function) *function {
	unknown := func(op compute.OpType) error {
		return fmt.Errorf("%s for several runs: %w", op, compute.ErrNotImplemented)
	}
	return &function{Function: notimplemented.Function{ErrFn: unknown}, program: program, inner: inner}
}

func (f *function) Closure() (compute.Function, error) {
	inner, err := f.inner.Closure()
	return newFunction(f.program, inner), err
}

func (f *function) Parameter(name string, one shapes.Shape, _ *compute.ShardingSpec) (value, error) {
	x, err := f.inner.Parameter(name, f.program.widened(one), nil)
	f.parameters = append(f.parameters, x)
	return x, err
}

// Return ends a condition at once, so that it holds while any run's does. A body is ended by While.
func (f *function) Return(outputs []value, _ []*compute.ShardingSpec) error {
	f.outputs = outputs
	if len(outputs) > 1 || f.program.shape(outputs[0]).DType != dtypes.Bool {
		return nil
	}
	return f.inner.Return([]value{must(f.inner.ReduceLogicalOr(outputs[0], 0))}, nil)
}

// While goes on until the last run has ended, and leaves the state of the others as it was when they did.
// For that the body must know who has ended, so the condition has to be a flag in the state.
func (f *function) While(cond, body compute.Function, start ...value) ([]value, error) {
	again, iteration := cond.(*function), body.(*function)
	flag := slices.Index(again.parameters, again.outputs[0])
	if flag < 0 || len(start) == 1 {
		return nil, fmt.Errorf("a loop of several runs must carry its condition beside its state: %w", compute.ErrNotImplemented)
	}
	next := slices.Clone(iteration.outputs)
	for i, before := range iteration.parameters {
		if next[i] != before {
			next[i] = must(iteration.Where(iteration.parameters[flag], next[i], before))
		}
	}
	if err := iteration.inner.Return(next, nil); err != nil {
		return nil, err
	}
	return f.inner.While(again.inner, iteration.inner, start...)
}
