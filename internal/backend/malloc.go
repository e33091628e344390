package backend

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <limits.h>
#include <malloc.h>

// XLA allocates its scratch space in every call. If glibc returns freed memory to the system, up to
// half of a step goes on page faults. This must run before Go starts threads with arenas of their own.
__attribute__((constructor)) static void keep_freed_memory(void) {
	mallopt(M_MMAP_MAX, 0);
	mallopt(M_TRIM_THRESHOLD, INT_MAX);
	mallopt(M_ARENA_MAX, 1);
}
#endif
*/
import "C"
