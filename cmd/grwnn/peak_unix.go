//go:build unix

package main

import (
	"runtime"
	"syscall"
)

// peakBytes returns the most memory that the process has had resident.
func peakBytes() int64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on a bad argument
	if runtime.GOOS == "darwin" {
		return usage.Maxrss
	}
	return usage.Maxrss * 1024
}
