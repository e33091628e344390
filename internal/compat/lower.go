package compat

import (
	"errors"
	"reflect"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Lower finishes a graph on an XLA backend and returns its StableHLO, without compiling it.
func Lower(outputs []*Node) ([]byte, error) {
	if err := Check(); err != nil {
		return nil, err
	}
	graph := reflect.ValueOf(outputs[0].Graph()).Elem()
	builder := private(graph, "builder").Elem().Elem()
	if !builder.FieldByName("builder").IsValid() {
		return nil, errors.New("only the XLA backend can show its programs")
	}
	private(graph, "currentFunc").Interface().(*Function).Return(outputs, nil)
	return Text(builder.Addr().Interface())
}

// Text returns the StableHLO of an *xla.Builder whose main function has its outputs.
func Text(builder any) ([]byte, error) {
	return private(reflect.ValueOf(builder).Elem(), "builder").Interface().(programBuilder).Build()
}
