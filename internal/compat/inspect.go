package compat

import (
	"errors"
	"reflect"

	. "github.com/gomlx/gomlx/pkg/core/graph"
)

// Inspect returns the StableHLO that XLA was given for a compiled graph, and the bytes of scratch
// memory that XLA planned for one run of it. GoMLX only logs them.
func Inspect(g *Graph) (program string, temporaryBytes int64, err error) {
	if err := Check(); err != nil {
		return "", 0, err
	}
	graph := reflect.ValueOf(g).Elem()
	executable := private(graph, "executable").Elem().Elem()
	if !executable.FieldByName("exec").IsValid() {
		return "", 0, errors.New("only the XLA backend can show its programs")
	}
	text, err := private(private(graph, "builder").Elem().Elem(), "builder").Interface().(programBuilder).Build()
	memory := private(executable, "exec").Elem().FieldByName("OnDeviceMemoryUsageStats")
	return string(text), memory.FieldByName("Temporary").Int(), err
}
