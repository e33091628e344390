// Package programs keeps the programs that XLA has compiled on disk, so that the next process loads
// them in milliseconds. Every notebook cell, command and worker is a new process.
//
// It stands between go-xla and the plugin: a backend gets a copy of the plugin's table of C functions
// in which the one that compiles looks in the cache first.
package programs

// #include "pjrt.h"
import "C"

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gomlx/compute"
	"github.com/klauspost/cpuid/v2"

	"github.com/grwnn/grwnn/internal/xla/inside"
)

// A compiler is one client of a plugin.
type compiler struct {
	table *C.Table // the plugin's own
	// identity is all that decides the machine code, apart from the program and its options.
	identity string
	// limit is the most bytes that the cache may hold.
	limit int64
}

// compilers finds the *compiler of a PJRT_Client.
var compilers sync.Map

// Kept reports whether any backend of this process uses the cache.
func Kept() bool {
	for range compilers.Range {
		return true
	}
	return false
}

// Compiled and Loaded count how this process got its programs.
var Compiled, Loaded atomic.Int64

// Keep makes a new XLA backend use the cache. Circumstances are whatever else the caller knows to
// affect the compiler, such as a driver's version.
func Keep(b compute.Backend, circumstances string) error {
	limit, err := sizeLimit()
	if err != nil {
		return err
	}
	flags := os.Getenv("XLA_FLAGS")
	if strings.Contains(flags+os.Getenv("XLA_DEBUG_OPTIONS"), "xla_dump") { // only compiling writes dumps
		limit = 0
	}
	if limit == 0 {
		return nil
	}
	connection, err := inside.Connect(b)
	if err != nil {
		return err
	}
	table := (*C.Table)(*connection.Table)
	replaced := C.grwnn_with_compile_replaced(table)
	if replaced == nil {
		return errors.New("the plugin cannot load a compiled program")
	}
	// Reading the whole plugin would take longer than compiling, so its build is known by these signs.
	client := connection.Client
	plugin := client.Plugin()
	file, err := os.Stat(plugin.Path())
	if err != nil {
		return err
	}
	build := fmt.Sprintln(file.Size(), file.ModTime().Unix(), plugin.Attributes(), client.PlatformVersion())
	kind := C.grwnn_device_kind(table, connection.Handle)
	hardware := fmt.Sprintln(processor(), string(view(kind.answer, kind.length)))

	compilers.Store(connection.Handle, &compiler{table, fmt.Sprintf("%q", []string{build, hardware, flags, circumstances}), limit})
	*connection.Table = unsafe.Pointer(replaced)
	return nil
}

// processor describes the CPU with every instruction set that XLA's code for it may use.
func processor() string {
	cpu := cpuid.CPU
	return fmt.Sprintln(runtime.GOARCH, cpu.BrandName, cpu.Family, cpu.Model, cpu.FeatureSet())
}

// grwnnCompileOrLoad takes the place of PJRT_Client_Compile, and like it returns an error or nil.
//
//export grwnnCompileOrLoad
func grwnnCompileOrLoad(arguments unsafe.Pointer) unsafe.Pointer {
	job := (*C.Compilation)(arguments)
	found, _ := compilers.Load(job.client)
	c := found.(*compiler)
	code := view(unsafe.Pointer(job.program.code), job.program.code_size)
	key := keyOf([]byte(c.identity),
		view(unsafe.Pointer(job.program.format), job.program.format_size),
		code,
		view(unsafe.Pointer(job.options), job.options_size))

	if saved := read(key); len(saved) > 0 {
		job.loaded = C.grwnn_load(c.table, job.client, (*C.char)(unsafe.Pointer(&saved[0])), C.size_t(len(saved)))
		if job.loaded != nil {
			Loaded.Add(1)
			return nil
		}
	}
	if failure := C.grwnn_compile(c.table, job); failure != nil {
		return failure
	}
	Compiled.Add(1)
	defer releaseFreedPages()
	serialized := C.grwnn_serialize(c.table, job.loaded)
	defer C.grwnn_release(serialized)
	if serialized.length > 0 {
		_ = write(key, view(serialized.answer, serialized.length), c.limit) // a full or read-only disk costs only time
	}
	return nil
}

// keyOf hashes the parts with their lengths, so that no two lists of parts read alike.
func keyOf(parts ...[]byte) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprintln(hash, len(part))
		hash.Write(part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// view returns C's memory as a slice, without copying it.
func view(start unsafe.Pointer, length C.size_t) []byte {
	return unsafe.Slice((*byte)(start), length)
}
