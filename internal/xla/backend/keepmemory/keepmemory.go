// Package keepmemory asks, by being imported, for the tuning of glibc and of timers that backend/process.go describes.
// Only the project's own programs import it: the command, whose workers are copies of it, and the tests.
package keepmemory

/*
#include <stdlib.h>

// The priority puts this before the constructor that reads the variable. The user's own value stays.
#ifdef __GLIBC__
__attribute__((constructor(101))) static void ask_to_keep_memory(void) {
	setenv("GRWNN_KEEP_MEMORY", "1", 0);
}
#endif
*/
import "C"
