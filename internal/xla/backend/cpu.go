package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/installer"
	"github.com/gomlx/go-xla/pjrt"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// wheel pins OpenXLA's build of the plugin for Linux on x86-64 and arm64.
const wheel = `xla-cpu-pjrt==0.0.1 \
    --hash=sha256:55837b6b7b47daa717f2d9a5a03563ea0ceaa338d06a81a1e2d3f060d960decc \
    --hash=sha256:8f613be6e891858f40d64f9799319502fff42689661944fc18a6ffd8210b30c9
`

// Cores is the number of cores that the process was given when it started.
var Cores = runtime.GOMAXPROCS(0)

const wheelPlugin = "xla_plugins/xla_cpu_pjrt/xla_cpu_pjrt.so"

// release is the build of the plugin that go-xla v0.2.2 was tested with.
const release = "v0.98.0"

// CPUPlugin is XLA's plugin for the CPU.
var CPUPlugin = cache.Package{
	Title:  "XLA's CPU plugin",
	Folder: "pjrt-cpu-0.0.1-" + runtime.GOARCH,
	Pause:  10 * time.Minute,
	Install: func(ctx context.Context, dir string) error {
		wheelErr := installWheel(ctx, dir)
		if wheelErr == nil || ctx.Err() != nil {
			return wheelErr
		}
		if err := installRelease(ctx, dir); err != nil {
			return errors.Join(wheelErr, fmt.Errorf("go-xla's installer: %w", err))
		}
		return nil
	},
}

func installWheel(ctx context.Context, dir string) error {
	if runtime.GOOS != "linux" {
		return errors.New("OpenXLA has no wheel for " + runtime.GOOS)
	}
	requirements := filepath.Join(dir, "requirements.txt")
	if err := os.WriteFile(requirements, []byte(wheel), 0o644); err != nil {
		return err
	}
	return cache.Pip(ctx, "python3", "--no-deps", "--require-hashes", "-r", requirements, "--target", dir)
}

// installRelease runs go-xla's installer, which cannot be cancelled and so is left behind if need be.
var installRelease = func(ctx context.Context, dir string) error {
	done := make(chan error, 1)
	go func() {
		done <- installer.CPUInstall(runtime.GOOS+"_"+runtime.GOARCH, release, dir, false, installer.Quiet)
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// cpuFlags keep those of ops.Barrier, which the CPU compiler would drop before it fuses, and
// leave each operation on one thread, because the cores are busy with whole micro-batches.
// A tiny loop must not become one kernel, since that cannot hold a barrier. The operations are ordered so
// that they reuse memory, which keeps it in the cache, and not so that many can run at once. Scratch memory
// comes in blocks below 64 MiB, since glibc keeps no larger one for a thread.
const cpuFlags = "--xla_disable_hlo_passes=cse_barrier_expander,cpu-parallel-task-assigner,small-while-loop-hoisting --xla_cpu_prefer_vector_width=512" +
	" --xla_cpu_enable_concurrency_optimized_scheduler=false --xla_multiheap_size_constraint_per_heap=50000000"

// OpenCPU opens XLA's CPU plugin, whichever backend the process has.
func OpenCPU(ctx context.Context, progress io.Writer) (*Backend, error) {
	dir, err := CPUPlugin.Ensure(ctx, progress)
	if err != nil {
		return nil, err
	}
	for _, name := range []string{wheelPlugin, "pjrt_c_api_cpu_plugin.so", "pjrt_c_api_cpu_plugin.dll"} {
		plugin := filepath.Join(dir, name)
		if _, err := os.Stat(plugin); err != nil {
			continue
		}
		// The flags are for the pinned build alone. The user's own come later, and so prevail.
		if own := os.Getenv("XLA_FLAGS"); name == wheelPlugin && !strings.Contains(own, cpuFlags) {
			if err := os.Setenv("XLA_FLAGS", cpuFlags+" "+own); err != nil {
				return nil, err
			}
		}
		// A device runs one program at a time, so each core gets a device.
		devices := pjrt.NamedValuesMap{"cpu_device_count": int64(Cores)}
		b, err := guarded(func() (compute.Backend, error) { return xla.NewWithOptions(plugin+",shared_buffers", devices) })
		if err != nil {
			return nil, fmt.Errorf("%w; delete %s to install it again", err, dir)
		}
		// Unless the flags forbid it, the compiler divides operations among the cores.
		circumstances := ""
		if name != wheelPlugin {
			circumstances = fmt.Sprint(Cores, " cores")
		}
		keepPrograms(b, circumstances, progress)
		// A goroutine that waits for a device keeps its place in Go's scheduler. Spare places let the
		// next batch be packed meanwhile.
		runtime.GOMAXPROCS(Cores + 2)
		opened := New(b, CPU, Processor())
		if name != wheelPlugin || Cores == 1 || !programs.Kept() {
			return opened, nil
		}
		clients, err := openClients(plugin+",shared_buffers", Cores)
		if err != nil {
			return nil, err
		}
		opened.Cores = opened.Devices.WithClients(clients)
		return opened, nil
	}
	return nil, fmt.Errorf("%s holds no plugin; delete it to install it again", dir)
}
