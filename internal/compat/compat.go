// Package compat mends what GoMLX v0.27.2 lacks: loops that work on XLA, custom gradients of
// several inputs, and matrix products whose gradient is a matrix product.
//
// It is the only place that reaches into GoMLX's private fields, so it accepts one version of GoMLX.
// Loop, Product and Largest work round faults of that version, and each has a test that fails once a
// newer GoMLX is free of its fault. The rest adds what GoMLX has no function for.
package compat

import (
	"fmt"
	"runtime/debug"
	"sync"
)

const (
	gomlxPath    = "github.com/gomlx/gomlx"
	gomlxVersion = "v0.27.2"
)

// Check returns an error if the program was built with a GoMLX that these mends were not written for.
var Check = sync.OnceValue(func() error {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		return nil
	}
	return checkModules(info.Deps)
})

func checkModules(modules []*debug.Module) error {
	for _, m := range modules {
		if m.Path == gomlxPath && m.Version != gomlxVersion {
			return fmt.Errorf("grwnn needs GoMLX %s but was built with %s: run `go get %s@%[1]s`", gomlxVersion, m.Version, gomlxPath)
		}
	}
	return nil
}
