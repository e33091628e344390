package vmap

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
)

// scan is the body of the loop over the steps. The loop carries the step's number, and then the program's inputs.
type scan struct {
	*function
	main    compute.Function
	inputs  []value // of main
	carried []value // the body's own parameters
}

func newScan(b *planned) *scan {
	main := b.Builder.Main()
	body := must(main.Closure())
	number := must(body.Parameter("carried0", shapes.Make(dtypes.Int32), nil))
	return &scan{function: newFunction(b, body), main: main, carried: []value{number}}
}

// Parameter returns the state, or this step's slice of a further input.
func (s *scan) Parameter(name string, one shapes.Shape, _ *compute.ShardingSpec) (value, error) {
	step := s.program.widened(one)
	whole, isState := step, len(s.inputs) < s.program.State
	if !isState {
		whole = shapes.Make(step.DType, prepend(s.program.Steps, step.Dimensions)...)
	}
	s.inputs = append(s.inputs, must(s.main.Parameter(name, whole, nil)))
	own := must(s.inner.Parameter(fmt.Sprint("carried", len(s.carried)), whole, nil))
	s.carried = append(s.carried, own)
	if isState {
		return own, nil
	}
	start := slices.Repeat([]value{integer(s.inner, 0)}, whole.Rank())
	start[0] = s.carried[0]
	return s.inner.Reshape(must(s.inner.DynamicSlice(own, start, prepend(1, step.Dimensions))), step.Dimensions...)
}

// Return closes the loop, and the program.
func (s *scan) Return(next []value, _ []*compute.ShardingSpec) error {
	number := must(s.inner.Add(s.carried[0], integer(s.inner, 1)))
	if err := s.inner.Return(slices.Concat([]value{number}, next, s.carried[1+len(next):]), nil); err != nil {
		return err
	}
	again := must(s.main.Closure())
	var seen []value
	for i, x := range s.carried {
		seen = append(seen, must(again.Parameter(fmt.Sprint("carried", i), s.program.shape(x), nil)))
	}
	if err := again.Return([]value{must(again.LessThan(seen[0], integer(again, s.program.Steps)))}, nil); err != nil {
		return err
	}
	end := must(s.main.While(again, s.inner, append([]value{integer(s.main, 0)}, s.inputs...)...))
	return s.main.Return(end[1:][:len(next)], nil)
}

func integer(f compute.Function, n int) value { return must(f.Constant([]int32{int32(n)})) }
