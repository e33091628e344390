package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gomlx/compute"
	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"
)

// ownCUDA is the name of the plugin that this package finds or installs.
const ownCUDA = "cuda"

// cudaConfig returns the name or path of the CUDA plugin in a GoMLX configuration, and its options.
// The name is empty if the configuration is for something else.
func cudaConfig(config string) (name string, options []string) {
	rest, isXLA := strings.CutPrefix(config, "xla:")
	parts := strings.Split(rest, ",")
	file := strings.ToLower(filepath.Base(parts[0]))
	if !isXLA || !strings.Contains(file, "cuda") && !strings.Contains(file, "nvidia") {
		return "", nil
	}
	isOurs := func(option string) bool {
		return strings.Contains(option, "tf32") || strings.Contains(option, "shared_buffers")
	}
	return parts[0], slices.DeleteFunc(parts[1:], isOurs)
}

// cudaOptions keep products from rounding float32 to TF32's ten bits, and go-xla from taking a plugin
// whose path has "cpu" in it for a CPU's.
const cudaOptions = "notf32,noshared_buffers"

// newClient is a variable so that tests can stand in for a GPU.
var newClient = xla.NewWithOptions

// openCUDA opens a CUDA plugin, by its name or its path, and proves that it works.
func openCUDA(ctx context.Context, plugin string, options []string, progress io.Writer) (*Backend, error) {
	c, found := nvidiaGPU(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if plugin == ownCUDA {
		if !found {
			return nil, errors.New("nvidia-smi shows no GPU, or CUDA_VISIBLE_DEVICES hides them all")
		}
		err := c.check()
		if err != nil {
			return nil, err
		}
		plugin, err = c.locatePlugin(ctx, progress)
		if err != nil {
			return nil, err
		}
	}
	flags := os.Getenv("XLA_FLAGS")
	b, err := c.start(plugin, options, progress)
	if err != nil { // the CPU's programs are kept under its own flags
		return nil, errors.Join(err, os.Setenv("XLA_FLAGS", flags))
	}
	opened := New(b, CUDA, cmp.Or(c.name, "an NVIDIA GPU"))
	opened.gpu = c
	return opened, nil
}

func (c gpu) start(plugin string, options []string, notices io.Writer) (compute.Backend, error) {
	plugin, err := prepare(plugin)
	if err := cmp.Or(err, c.hideOthers(notices)); err != nil {
		return nil, err
	}
	config := strings.Join(append([]string{plugin, cudaOptions}, options...), ",")
	b, err := guarded(func() (compute.Backend, error) {
		return newClient(config, pjrt.NamedValuesMap{"preallocate": false}) // or one process takes most of the GPU
	})
	if err != nil {
		return nil, err
	}
	keepPrograms(b, "driver "+c.version, notices)
	if err := trial(b); err != nil {
		b.Finalize()
		return nil, err
	}
	return b, nil
}

// prepare sets what a CUDA plugin reads from the environment, and returns the name to load it by.
func prepare(plugin string) (string, error) {
	// cudaOptions do not reach a user's convolutions, but NVIDIA's libraries read this.
	if err := os.Setenv("NVIDIA_TF32_OVERRIDE", cmp.Or(os.Getenv("NVIDIA_TF32_OVERRIDE"), "0")); err != nil {
		return "", err
	}
	// The plugin finds NVIDIA's libraries relative to the path that it was loaded from.
	real, err := filepath.EvalSymlinks(plugin)
	if err != nil || !filepath.IsAbs(real) || !strings.Contains(real, "jax_plugins") {
		return plugin, nil // go-xla prepares a plugin in its own layout, and reports a missing one
	}
	if err := os.Setenv("GOPJRT_CUDA_CHECKS", "0"); err != nil { // they know only that layout
		return "", err
	}
	flags := strings.ReplaceAll(os.Getenv("XLA_FLAGS"), cpuFlags, "")
	// Without this flag XLA prefers a ptxas on the PATH, and dies if that is too old for the GPU.
	if dir, found := toolkit(real); found && !strings.Contains(flags, "--xla_gpu_cuda_data_dir") {
		flags = fmt.Sprintf("--xla_gpu_cuda_data_dir=%q %s", dir, flags)
	}
	return real, os.Setenv("XLA_FLAGS", strings.TrimSpace(flags))
}
