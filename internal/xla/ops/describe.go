package ops

import (
	"fmt"
	"io"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
)

// Describe builds a computation without compiling it, and writes down its constants, its operations and its outputs.
func Describe(w io.Writer, b compute.Backend, build func(g *Graph) (outputs []*Node)) {
	g := NewGraph(describing{b, w}, "described")
	defer g.Finalize()
	outputs := build(g)
	for _, n := range g.Nodes() {
		fmt.Fprintln(w, n, xslices.Map(n.Inputs(), (*Node).Id))
		if constant := n.ConstantValue(); constant != nil {
			fmt.Fprintln(w, constant.Value())
		}
	}
	fmt.Fprintln(w, xslices.Map(outputs, (*Node).Id))
}

// A node forgets a large constant of the main function, so these write it down on its way to the backend.
type (
	describing struct {
		compute.Backend
		w io.Writer
	}
	describingBuilder struct {
		compute.Builder
		w io.Writer
	}
	describingMain struct {
		compute.Function
		w io.Writer
	}
)

func (b describing) Builder(name string) compute.Builder {
	return describingBuilder{b.Backend.Builder(name), b.w}
}

func (b describingBuilder) Main() compute.Function { return describingMain{b.Builder.Main(), b.w} }

func (f describingMain) Constant(flat any, dimensions ...int) (compute.Value, error) {
	fmt.Fprintln(f.w, flat)
	return f.Function.Constant(flat, dimensions...)
}
