// Package vmap turns the computation of one step of one run into a program that takes several steps of
// many runs, as JAX's vmap and scan do. A GPU then launches each kernel once for all the runs.
//
// It stands between GoMLX and XLA. GoMLX sees the shapes of one run, and every value that XLA gets has
// a further first axis, for the runs. An operation that it does not know fails with compute.ErrNotImplemented.
package vmap

import (
	"github.com/gomlx/compute"
	"github.com/gomlx/compute/shapes"

	"github.com/grwnn/grwnn/internal/xla/ops"
)

// Plan says how a step is repeated.
//
// The step's first State parameters last from step to step, and its outputs replace the first of them.
// The program takes and returns those as [Runs, …]. It takes each further parameter as [Steps, Runs, …].
type Plan struct{ Runs, Steps, State int }

// On returns an XLA backend on which graphs compile by the plan. Its buffers are those of b.
func (p Plan) On(b compute.Backend) compute.Backend { return backend{ops.AsGPU{Backend: b}, p} }

// OfOneStep returns the shapes of the step's parameters, given those of the program's inputs.
func (p Plan) OfOneStep(inputs []shapes.Shape) (parameters []shapes.Shape) {
	for i, shape := range inputs {
		added := 2
		if i < p.State {
			added = 1
		}
		parameters = append(parameters, shapes.Make(shape.DType, shape.Dimensions[added:]...))
	}
	return parameters
}

type backend struct {
	ops.AsGPU
	plan Plan
}

func (b backend) Builder(name string) compute.Builder {
	own := &planned{Builder: b.AsGPU.Builder(name), Plan: b.plan, constants: map[value]value{}}
	own.step = newScan(own)
	return own
}

// planned is a builder whose main function is the body of the loop over the steps.
type planned struct {
	compute.Builder
	Plan
	step      *scan
	constants map[value]value // each as it was before it was given to all runs
}

type value = compute.Value

func (b *planned) Main() compute.Function { return b.step }

// OpShape returns the shape of one run's value.
func (b *planned) OpShape(x value) (shapes.Shape, error) {
	all := b.shape(x)
	return shapes.Make(all.DType, all.Dimensions[1:]...), nil
}

// shape returns the shape of all runs' values.
func (b *planned) shape(x value) shapes.Shape { return must(b.Builder.OpShape(x)) }

// widened returns the shape of all runs' values, given that of one.
func (b *planned) widened(one shapes.Shape) shapes.Shape {
	return shapes.Make(one.DType, prepend(b.Runs, one.Dimensions)...)
}

func prepend(first int, rest []int) []int { return append([]int{first}, rest...) }

// shifted returns the numbers that some axes have once that of the runs stands before them.
func shifted(axes []int) (moved []int) {
	for _, axis := range axes {
		moved = append(moved, axis+1)
	}
	return moved
}

// withRuns is shifted, with the axis of the runs as the first.
func withRuns(axes []int) []int { return prepend(0, shifted(axes)) }

// must panics on an error, as GoMLX does with every error that arises while a graph is built.
func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
