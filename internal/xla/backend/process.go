package backend

/*
#define _GNU_SOURCE
#include <stdlib.h>
#ifdef __GLIBC__
#include <limits.h>
#include <malloc.h>
#include <sched.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>

// The allocator and the timers belong to the whole program, so they are tuned only on request, and in a notebook's cell.
static int asked(void) {
	const char *request = getenv("GRWNN_KEEP_MEMORY");
	return request != NULL ? strcmp(request, "1") == 0 : getenv("GONB_PIPE") != NULL;
}

// XLA allocates its scratch space in every call. If glibc returns freed memory to the system, up to
// half of a step goes on page faults. This must run before Go starts threads with arenas of their own.
__attribute__((constructor)) static void keep_freed_memory(void) {
	if (!asked()) {
		return;
	}
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);
	mallopt(M_TOP_PAD, 64 << 20); // the size of a thread's heap, which is then never given back
	mallopt(M_MXFAST, 0); // fast bins fill with the offcuts of aligned blocks, and must be swept again and again

	// Threads on different cores wait for each other in a shared arena. But each arena keeps its own freed memory,
	// and only the main one keeps a block larger than a thread's heap. So the user may ask for fewer.
	cpu_set_t cores;
	int alone = sched_getaffinity(0, sizeof cores, &cores) == 0 && CPU_COUNT(&cores) == 1;
	if (alone || getenv("MALLOC_ARENA_MAX") == NULL) {
		mallopt(M_ARENA_MAX, alone ? 1 : 16);
	}

	// Grow the main heap now, untouched, and ask for huge pages in it: a step sweeps over many megabytes.
	const size_t size = (size_t)1 << 30, page = 1 << 21;
	void *heap = malloc(size);
	if (heap != NULL) {
		madvise((void *)(((uintptr_t)heap + page) & ~(page - 1)), size - page, MADV_HUGEPAGE);
		free(heap);
	}
}

// While Go makes many short calls into C, its monitor thread wakes every 70 microseconds, and each time takes a core
// from a step. Threads that start after this may wake 0.4 ms late. With 2 ms, small steps are slower.
__attribute__((constructor)) static void wake_less_often(void) {
	if (asked()) {
		prctl(PR_SET_TIMERSLACK, 400000UL);
	}
}
#endif
*/
import "C"
