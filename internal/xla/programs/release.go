package programs

/*
#include <stdlib.h>
#ifdef __GLIBC__
#include <limits.h>
#include <malloc.h>
// The padding keeps the top of the main heap, from which the steps take their scratch space.
static void release_freed_pages(void) { malloc_trim(INT_MAX); }
#else
static void release_freed_pages(void) {}
#endif
*/
import "C"

// releaseFreedPages gives the system what the compiler has freed. That lies in scraps that no step
// can use, so it would add up to a few hundred megabytes to a training's peak.
func releaseFreedPages() { C.release_freed_pages() }
