//go:build !linux

package device

import "runtime"

// offerCore lets any goroutine that waits run first.
func offerCore() { runtime.Gosched() }
