// Package backend finds or installs a PJRT plugin and opens the process's one GoMLX backend.
package backend

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dustin/go-humanize/english"
	"github.com/gomlx/compute"
	_ "github.com/gomlx/compute/gobackend"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/gomlx/support/exceptions"
	"github.com/klauspost/cpuid/v2"

	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// The labels by which results name their backend.
const (
	CPU    = "xla:cpu"
	CUDA   = "xla:cuda"
	PureGo = "go"
	// Host labels what is computed with no backend.
	Host = "host"
)

// PureGoConfig runs operations one after another. The parallel scheduler of this GoMLX now and then
// hangs or panics on a While.
const PureGoConfig = "go:ops_sequential"

// Backend is an open GoMLX backend.
type Backend struct {
	compute.Backend
	// Label is CPU, CUDA or PureGo, or GoMLX's name for any other backend. It holds no path.
	Label string
	// Hardware names the processor or the GPU.
	Hardware string
	// GPUFailure says why a GPU that is there is not used.
	GPUFailure error

	// Devices run whole batches. Cores are the same, reached in the way that is fastest for small programs side by side.
	Devices, Cores *device.Set

	gpu gpu // zero unless the label is CUDA
}

// New labels an open GoMLX backend.
func New(b compute.Backend, label, hardware string) *Backend {
	return &Backend{Backend: b, Label: label, Hardware: hardware, Devices: device.Of(b), Cores: device.Of(b)}
}

var shared struct {
	sync.Mutex
	backend *Backend
}

// Open returns the process's backend. The first call chooses it: $GOMLX_BACKEND; CUDA if there is
// an NVIDIA GPU; XLA's CPU plugin; the pure-Go backend. It installs a missing plugin, and tells
// standard error about that and about any choice that failed. A call that is cancelled chooses nothing.
func Open(ctx context.Context) (*Backend, error) {
	shared.Lock()
	defer shared.Unlock()
	if shared.backend != nil {
		return shared.backend, nil
	}
	var err error
	shared.backend, err = choose(ctx, os.Stderr)
	return shared.backend, err
}

// leavesChoice tells whether a GoMLX configuration leaves open which plugin is used.
func leavesChoice(config string) bool { return config == "" || config == "xla" || config == "xla:" }

func choose(ctx context.Context, notices io.Writer) (*Backend, error) {
	if config := os.Getenv(compute.ConfigEnvVar); config != "" {
		b, err := configured(ctx, config, notices)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w", compute.ConfigEnvVar, config, err)
		}
		return b, nil
	}
	b, err := openXLA(ctx, notices)
	if err == nil || ctx.Err() != nil {
		return b, err
	}
	fmt.Fprintf(notices, "Notice: XLA's CPU plugin is not to be had: %v\n"+
		"Using the pure-Go backend, which trains over ten times as slowly. `grwnn doctor` says what is missing.\n", err)
	return configured(ctx, PureGo, notices)
}

// openXLA opens CUDA if there is a GPU and it works, and otherwise the CPU plugin.
func openXLA(ctx context.Context, notices io.Writer) (*Backend, error) {
	var gpuFailure error
	if _, found := nvidiaGPU(ctx); found {
		b, err := openCUDA(ctx, ownCUDA, nil, notices)
		if err == nil {
			return b, nil
		}
		gpuFailure = err
	}
	if err := ctx.Err(); err != nil { // the GPU may be sound
		return nil, err
	}
	if gpuFailure != nil {
		fmt.Fprintf(notices, "Notice: there is an NVIDIA GPU, but CUDA did not start, so the CPU is used: %v\n", gpuFailure)
	}
	b, err := OpenCPU(ctx, notices)
	if err != nil {
		return nil, err
	}
	b.GPUFailure = gpuFailure
	return b, nil
}

// OpenReference opens the backend against which a GPU is checked: XLA's CPU plugin, or the pure-Go
// backend where that cannot be installed, as on a node with no network.
func OpenReference(ctx context.Context, notices io.Writer) (*Backend, error) {
	b, err := OpenCPU(ctx, notices)
	if err == nil || ctx.Err() != nil {
		return b, err
	}
	fmt.Fprintf(notices, "Notice: XLA's CPU plugin is not to be had, so the GPU is held against the pure-Go backend: %v\n", err)
	return configured(ctx, PureGo, notices)
}

// configured opens what a GoMLX configuration names. The project's own labels find its own plugins.
func configured(ctx context.Context, config string, notices io.Writer) (*Backend, error) {
	plugin, options := cudaConfig(config)
	switch {
	case leavesChoice(config):
		return openXLA(ctx, notices)
	case plugin != "":
		return openCUDA(ctx, plugin, options, notices)
	case config == CPU:
		return OpenCPU(ctx, notices)
	case config == PureGo:
		config = PureGoConfig
	}
	b, err := guarded(func() (compute.Backend, error) { return compute.NewWithConfig(config) })
	if err != nil {
		return nil, err
	}
	opened := New(b, b.String(), Processor())
	if _, isXLA := b.(*xla.Backend); isXLA && strings.Contains(config, "cpu") {
		opened.Label = CPU
	}
	if opened.Label == PureGo { // its one device runs any number of programs at a time
		opened.Devices = device.OfClients(slices.Repeat([]compute.Backend{b}, Cores))
		opened.Cores = opened.Devices
	}
	return opened, nil
}

// keepPrograms turns the cache of compiled programs on. Without it the backend is only slower to start.
func keepPrograms(b compute.Backend, circumstances string, notices io.Writer) {
	if err := programs.Keep(b, circumstances); err != nil {
		fmt.Fprintln(notices, "Notice: compiled programs are not kept:", err)
	}
}

// guarded opens a backend, whose threads then get no signals. It turns the panics with which GoMLX reports some failures into errors.
func guarded(open func() (compute.Backend, error)) (b compute.Backend, err error) {
	defer withoutSignals()()
	if panicked := exceptions.TryCatch[error](func() { b, err = open() }); panicked != nil {
		return nil, panicked
	}
	return b, err
}

// Processor names the CPU, and the cores that the process has.
func Processor() string {
	return strings.TrimSpace(cpuid.CPU.BrandName+" "+runtime.GOARCH) + ", " + english.Plural(runtime.NumCPU(), "core", "")
}
