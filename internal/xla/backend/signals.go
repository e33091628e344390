package backend

/*
#include <signal.h>

// block_signals blocks, for the calling thread, all signals but those of its own faults. It returns the mask from before.
static sigset_t block_signals(void) {
	sigset_t blocked, before;
	sigfillset(&blocked);
	const int faults[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
	for (int i = 0; i < sizeof faults / sizeof *faults; i++) {
		sigdelset(&blocked, faults[i]);
	}
	pthread_sigmask(SIG_BLOCK, &blocked, &before);
	return before;
}

static void restore_signals(sigset_t mask) { pthread_sigmask(SIG_SETMASK, &mask, NULL); }
*/
import "C"

import "runtime"

// withoutSignals keeps signals from all threads that C code starts until end is called, since those inherit this one's mask.
//
// A signal that one of XLA's threads handles during a matrix product corrupts the heap, within seconds under Go's profiler.
// Those threads run a handler on their own stack. Go's have a separate one for it, and come to no harm.
func withoutSignals() (end func()) {
	runtime.LockOSThread()
	before := C.block_signals()
	return func() {
		C.restore_signals(before)
		runtime.UnlockOSThread()
	}
}
