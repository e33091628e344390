package backend

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/pjrt"
	"github.com/gomlx/gomlx/support/exceptions"

	"github.com/grwnn/grwnn/internal/cache"
)

// JAXRelease is the version of JAX's plugin that is installed where the user has none.
const JAXRelease = "0.10.2"

// These are NVIDIA's wheels, for each major version of CUDA, that JAXRelease needs to compile and to
// run. They are named here because JAX's own list is in a wheel that needs Python 3.11.
var (
	compilerWheels = map[int][]string{
		12: {"nvidia-cuda-nvcc-cu12>=12.8"}, // the first that knows the RTX 50 series
		13: {"nvidia-cuda-nvcc==13.*", "nvidia-nvvm==13.*"},
	}
	libraryWheels = map[int][]string{
		12: {
			"nvidia-cublas-cu12", "nvidia-cuda-cupti-cu12", "nvidia-cuda-nvrtc-cu12", "nvidia-cuda-runtime-cu12",
			"nvidia-cudnn-cu12>=9.8,<10", "nvidia-cufft-cu12", "nvidia-cusolver-cu12", "nvidia-cusparse-cu12",
			"nvidia-nccl-cu12", "nvidia-nvjitlink-cu12", "nvidia-nvshmem-cu12",
		},
		13: {
			"nvidia-cublas==13.*", "nvidia-cuda-cupti==13.*", "nvidia-cuda-nvrtc==13.*", "nvidia-cuda-runtime==13.*",
			"nvidia-cudnn-cu13>=9.12,<10", "nvidia-cufft==12.*", "nvidia-cusolver==12.*", "nvidia-cusparse==12.*",
			"nvidia-nccl-cu13", "nvidia-nvjitlink==13.*", "nvidia-nvshmem-cu13",
		},
	}
)

// installWheels installs JAX's plugin and NVIDIA's compiler. More holds further arguments for pip.
func installWheels(ctx context.Context, dir string, cuda int, release string, more ...string) error {
	plugin := fmt.Sprintf("jax-cuda%d-pjrt==%s", cuda, release)
	err := cache.Pip(ctx, "python3", slices.Concat([]string{"--only-binary=:all:", "--target", dir, plugin}, compilerWheels[cuda], more)...)
	if err != nil {
		return err
	}
	if _, found := findPlugin(cuda, dir); !found {
		return fmt.Errorf("pip succeeded, but %s brought no plugin", plugin)
	}
	return nil
}

// wholePlugin is JAX's PJRT plugin for a version of CUDA, with NVIDIA's libraries. No Python runs it.
func wholePlugin(cuda int) cache.Package {
	return cache.Package{
		Title:  fmt.Sprintf("XLA's plugin for CUDA %d (about 4 GB)", cuda),
		Folder: fmt.Sprintf("pjrt-cuda%d-%s-%s", cuda, JAXRelease, runtime.GOARCH),
		Pause:  24 * time.Hour,
		Install: func(ctx context.Context, dir string) error {
			return installWheels(ctx, dir, cuda, JAXRelease, libraryWheels[cuda]...)
		},
	}
}

// Fetch installs what Open would need on a machine that shares the cache and has no network.
func Fetch(ctx context.Context, gpu bool, progress io.Writer) error {
	if err := cache.ForgetFailures(); err != nil {
		return err
	}
	config := os.Getenv(compute.ConfigEnvVar)
	if name, _ := cudaConfig(config); gpu || name == ownCUDA {
		if _, err := anyGPU.locatePlugin(ctx, progress); err != nil {
			return err
		}
	} else if !leavesChoice(config) && config != CPU {
		return nil
	}
	_, err := CPUPlugin.Ensure(ctx, progress)
	return err
}

// findPlugin looks in folders of Python modules for a plugin for this version of CUDA, or an older one.
func findPlugin(cuda int, dirs ...string) (string, bool) {
	for version := cuda; version >= 12; version-- {
		for _, dir := range dirs {
			plugin := filepath.Join(dir, "jax_plugins", fmt.Sprint("xla_cuda", version), "xla_cuda_plugin.so")
			// The plugin finds NVIDIA's libraries relative to its own real place.
			if real, err := filepath.EvalSymlinks(plugin); err == nil && filepath.IsAbs(real) {
				return real, true
			}
		}
	}
	return "", false
}

// locatePlugin takes JAX's plugin from the user's Python, or one that go-xla finds, or installs one.
func (c gpu) locatePlugin(ctx context.Context, progress io.Writer) (string, error) {
	modulePath, _ := exec.CommandContext(ctx, "python3", "-c", `import sys; print(*sys.path, sep="\n")`).Output() // there may be no Python
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if plugin, found := findPlugin(c.cuda(), strings.Split(string(modulePath), "\n")...); found {
		return plugin, nil
	}
	var own string
	_ = exceptions.TryCatch[error](func() { own = pjrt.AvailablePlugins()["cuda"] }) // a damaged one counts as none
	if own != "" {
		return own, nil
	}
	wanted := wholePlugin(c.cuda())
	if _, fetched := wholePlugin(anyGPU.cuda()).Find(); fetched {
		wanted = wholePlugin(anyGPU.cuda())
	}
	return ensurePlugin(ctx, wanted, c.cuda(), progress)
}

// ensurePlugin installs a package, and returns the plugin in it.
func ensurePlugin(ctx context.Context, p cache.Package, cuda int, progress io.Writer) (string, error) {
	dir, err := p.Ensure(ctx, progress)
	if err != nil {
		return "", err
	}
	plugin, found := findPlugin(cuda, dir)
	if !found {
		return "", fmt.Errorf("%s holds no plugin; delete it to install it again", dir)
	}
	return plugin, nil
}

// toolkit returns the folder of NVIDIA's compiler that was installed beside one of JAX's plugins.
func toolkit(plugin string) (dir string, found bool) {
	module := filepath.Dir(plugin) // such as jax_plugins/xla_cuda13
	folder := "cu" + strings.TrimPrefix(filepath.Base(module), "xla_cuda")
	if folder == "cu12" {
		folder = "cuda_nvcc"
	}
	dir = filepath.Join(module, "..", "..", "nvidia", folder)
	_, err := os.Stat(filepath.Join(dir, "bin", "ptxas"))
	return dir, err == nil
}
