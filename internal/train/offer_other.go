//go:build !linux

package train

import "runtime"

// offerCore lets any goroutine that waits run first.
func offerCore() { runtime.Gosched() }
