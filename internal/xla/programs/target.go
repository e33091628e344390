package programs

// #include <stdlib.h>
// #include "pjrt.h"
import "C"

import (
	"bytes"
	"errors"
	"math"
	"unsafe"

	"github.com/gomlx/go-xla/pjrt"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/grwnn/grwnn/internal/xla/inside"
)

// CompileFor compiles StableHLO text for a GPU that need not be there, and discards the result.
// GPU is XLA's GpuTargetConfigProto as text.
func CompileFor(plugin *pjrt.Plugin, gpu string, program []byte) error {
	table, err := inside.Table(plugin)
	if err != nil {
		return err
	}
	// The text was written by a CPU's backend. A GPU's would have asked for the whole precision of float32.
	program = bytes.ReplaceAll(program, []byte("#stablehlo<precision DEFAULT>"), []byte("#stablehlo<precision HIGHEST>"))
	description, code, options := C.CString(gpu), C.CString(string(program)), compileOptions()
	defer C.free(unsafe.Pointer(description))
	defer C.free(unsafe.Pointer(code))
	failure := C.grwnn_compile_for((*C.Table)(table), description, code, (*C.char)(unsafe.Pointer(&options[0])), C.size_t(len(options)))
	if failure == nil {
		return nil
	}
	defer C.free(unsafe.Pointer(failure))
	return errors.New(C.GoString(failure))
}

// compileOptions is the CompileOptionsProto that go-xla sends, whose Go type it does not export:
// one replica of one partition, on any device.
func compileOptions() []byte {
	const (
		buildOptions, portable       = 3, 4           // fields of CompileOptionsProto
		device, replicas, partitions = 1, 4, 5        // fields of ExecutableBuildOptionsProto
		unset                        = math.MaxUint64 // −1
	)
	number := func(message []byte, field protowire.Number, value uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(message, field, protowire.VarintType), value)
	}
	build := number(nil, device, unset)
	build = number(build, replicas, 1)
	build = number(build, partitions, 1)
	options := protowire.AppendBytes(protowire.AppendTag(nil, buildOptions, protowire.BytesType), build)
	return number(options, portable, 1)
}
