package device

import "golang.org/x/sys/unix"

// offerCore lets any thread that waits for this core run first.
func offerCore() { _, _, _ = unix.RawSyscall(unix.SYS_SCHED_YIELD, 0, 0, 0) }
