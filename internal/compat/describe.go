package compat

import (
	"fmt"
	"io"
	"reflect"
	"strings"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Describe writes down every operation of a graph that is still being built, and which are its outputs.
//
// GoMLX's own listing leaves out the values of a constant with 32 entries or more. On XLA they are
// taken from the StableHLO.
func Describe(w io.Writer, outputs []*Node) {
	if err := Check(); err != nil {
		panic(err)
	}
	g := outputs[0].Graph()
	ids := func(nodes []*Node) (all []NodeId) {
		for _, n := range nodes {
			all = append(all, n.Id())
		}
		return all
	}
	for _, n := range g.Nodes() {
		fmt.Fprintln(w, n, ids(n.Inputs()))
	}
	fmt.Fprintln(w, ids(outputs))

	builder := private(reflect.ValueOf(g).Elem(), "builder").Elem().Elem()
	if !builder.FieldByName("builder").IsValid() {
		return
	}
	var program strings.Builder
	if err := private(builder, "builder").Interface().(programBuilder).Write(&program); err != nil {
		panic(err)
	}
	for line := range strings.Lines(program.String()) {
		if _, value, found := strings.Cut(line, "stablehlo.constant"); found {
			fmt.Fprint(w, value)
		}
	}
}
