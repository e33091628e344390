package backend

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/gomlx/go-xla/pjrt"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// design is what XLA's compiler needs to know of a GPU, from NVIDIA's data sheets.
type design struct {
	major, minor   int // the compute capability
	cores, threads int // streaming multiprocessors, and the threads of each
	units          int // float32 units of a core
	// The shared memory of a core, the most of it that one block can get, and the L2 cache, in KiB.
	shared, blockShared, cache int
	gigabytes, bandwidth       int // in GB and GB/s
	gigahertz                  float64
}

var designs = map[string]design{
	"v100":    {7, 0, 80, 2048, 64, 96, 96, 6 << 10, 16, 900, 1.53},
	"t4":      {7, 5, 40, 1024, 64, 64, 64, 4 << 10, 16, 320, 1.59},
	"h100":    {9, 0, 132, 2048, 128, 228, 227, 50 << 10, 80, 3350, 1.98},
	"rtx5090": {12, 0, 170, 1536, 128, 100, 99, 96 << 10, 32, 1792, 2.41},
}

// Targets lists the GPUs that a Target can name.
func Targets() string { return strings.Join(slices.Sorted(maps.Keys(designs)), ", ") }

// describe writes XLA's GpuTargetConfigProto.
func (d design) describe(name string, cuda int) string {
	return fmt.Sprintf(`platform_name: "CUDA" device_description_str: %q
		runtime_version { major: %d minor: %d } dnn_version_info { major: 9 minor: 12 }
		gpu_device_info {
			cuda_compute_capability { major: %d minor: %d }
			core_count: %d threads_per_core_limit: %d fpus_per_core: %d clock_rate_ghz: %g
			shared_memory_per_core: %d shared_memory_per_block_optin: %d l2_cache_size: %d
			device_memory_size: %d memory_bandwidth: %d
			threads_per_warp: 32 threads_per_block_limit: 1024 shared_memory_per_block: 49152
			registers_per_core_limit: 65536 registers_per_block_limit: 65536
			block_dim_limit_x: 2147483647 block_dim_limit_y: 65535 block_dim_limit_z: 65535
		}`, name, cuda, map[int]int{12: 9, 13: 0}[cuda], d.major, d.minor, d.cores, d.threads, d.units, d.gigahertz,
		d.shared<<10, d.blockShared<<10, d.cache<<10, d.gigabytes*1e9, d.bandwidth*1e9)
}

// Target is a GPU that need not be there, and the plugin that compiles for it.
type Target struct {
	// GPU is one of Targets.
	GPU string `json:"card"`
	// CUDA is 12 or 13. Zero means the one that Open would install under a new driver.
	CUDA int `json:"cuda"`
	// JAX is the version of the plugin. Empty means JAXRelease.
	JAX string `json:"jax"`
}

// Resolve writes out the defaults, and checks the rest.
func (t Target) Resolve() (Target, error) {
	t.GPU = strings.ToLower(t.GPU)
	d, known := designs[t.GPU]
	if !known {
		return t, fmt.Errorf("the target is %q, but must be one of %s", t.GPU, Targets())
	}
	newest := gpu{driver: cuda13Driver, capability: float64(d.major) + float64(d.minor)/10}.cuda()
	t.CUDA, t.JAX = cmp.Or(t.CUDA, newest), cmp.Or(t.JAX, JAXRelease)
	switch {
	case t.CUDA != 12 && t.CUDA != 13:
		return t, fmt.Errorf("the version of CUDA is %d, but must be 12 or 13", t.CUDA)
	case t.CUDA > newest:
		return t, fmt.Errorf("CUDA %d does not support the %s", t.CUDA, t.GPU)
	case !regexp.MustCompile(`^\d+(\.\d+)+$`).MatchString(t.JAX):
		return t, fmt.Errorf("the version of JAX is %q, but must be numbers such as %s", t.JAX, JAXRelease)
	}
	return t, nil
}

// Compiler installs only the wheels that compiling needs, unless the whole plugin is there, and returns
// a function that compiles StableHLO text for a resolved target. It changes XLA_FLAGS as Open does on a GPU.
func (t Target) Compiler(ctx context.Context, progress io.Writer) (func(program []byte) error, error) {
	if runtime.GOOS != "linux" {
		return nil, fmt.Errorf("JAX has no CUDA plugin for %s", runtime.GOOS)
	}
	wheels := cache.Package{
		Title:  fmt.Sprintf("XLA's compiler for CUDA %d (under 1 GB)", t.CUDA),
		Folder: fmt.Sprintf("compiler-cuda%d-%s-%s", t.CUDA, t.JAX, runtime.GOARCH),
		Install: func(ctx context.Context, dir string) error {
			return installWheels(ctx, dir, t.CUDA, t.JAX, "--no-deps")
		},
	}
	if _, installed := wholePlugin(t.CUDA).Find(); installed && t.JAX == JAXRelease {
		wheels = wholePlugin(t.CUDA)
	}
	path, err := ensurePlugin(ctx, wheels, t.CUDA, progress)
	if err != nil {
		return nil, err
	}
	path, err = prepare(path)
	if err != nil {
		return nil, err
	}
	plugin, err := pjrt.GetPlugin(path)
	if err != nil {
		return nil, err
	}
	description := designs[t.GPU].describe(t.GPU, t.CUDA)
	return func(program []byte) error { return programs.CompileFor(plugin, description, program) }, nil
}
