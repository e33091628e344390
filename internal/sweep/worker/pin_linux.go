package worker

import (
	"os/exec"
	"runtime"

	"golang.org/x/sys/unix"

	"github.com/grwnn/grwnn/internal/xla/backend"
)

// startOn starts a child that is pinned to a range of this process's cores. It is not pinned where
// the process has a fraction of many processors' time, as in a container, and so none of its own.
func startOn(child *exec.Cmd, from, to int) error {
	var all, own unix.CPUSet
	if unix.SchedGetaffinity(0, &all) != nil || all.Count() != backend.Cores {
		return child.Start()
	}
	for cpu, core := 0, 0; core < to; cpu++ {
		if all.IsSet(cpu) {
			core++
			if core > from {
				own.Set(cpu)
			}
		}
	}
	// A child inherits the cores of the thread that starts it. If they cannot be set, it is only slower.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if unix.SchedSetaffinity(0, &own) == nil {
		defer func() { _ = unix.SchedSetaffinity(0, &all) }()
	}
	return child.Start()
}
