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

	"github.com/grwnn/grwnn/internal/xla/programs"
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
	// Where go-xla does not recognise CUDA, as on arm64, tf32 asks for an algorithm that does not exist.
	return parts[0], slices.DeleteFunc(parts[1:], func(option string) bool { return option == "tf32" })
}

// newClient is a variable so that tests can stand in for a card.
var newClient = xla.NewWithOptions

// openCUDA opens a CUDA plugin, by its name or its path, and proves that it works.
func openCUDA(ctx context.Context, plugin string, options []string, progress io.Writer) (*Backend, error) {
	c, found := nvidiaCard(ctx)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if plugin == ownCUDA {
		if !found {
			return nil, errors.New("nvidia-smi shows no card, or CUDA_VISIBLE_DEVICES hides them all")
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
	b, err := c.start(plugin, options)
	if err != nil { // the CPU's programs are kept under its own flags
		return nil, errors.Join(err, os.Setenv("XLA_FLAGS", flags))
	}
	opened := New(b, CUDA, cmp.Or(c.name, "an NVIDIA card"))
	opened.card = c
	return opened, nil
}

func (c card) start(plugin string, options []string) (compute.Backend, error) {
	plugin, err := prepare(plugin)
	if err != nil {
		return nil, err
	}
	config := strings.Join(append([]string{plugin}, options...), ",")
	b, err := guarded(func() (compute.Backend, error) {
		return newClient(config, pjrt.NamedValuesMap{"preallocate": false}) // or one process takes most of the card
	})
	if err != nil {
		return nil, err
	}
	err = programs.KeepInFullPrecision(b, "driver "+c.version)
	if err == nil {
		err = trial(b)
	}
	if err != nil {
		b.Finalize()
		return nil, err
	}
	return b, nil
}

// prepare sets what a CUDA plugin reads from the environment, and returns the name to load it by.
func prepare(plugin string) (string, error) {
	// The plugin finds NVIDIA's libraries relative to the path that it was loaded from.
	real, err := filepath.EvalSymlinks(plugin)
	if err != nil || !filepath.IsAbs(real) || !strings.Contains(real, "jax_plugins") {
		return plugin, nil // go-xla prepares a plugin in its own layout, and reports a missing one
	}
	if err := os.Setenv("GOPJRT_CUDA_CHECKS", "0"); err != nil { // they know only that layout
		return "", err
	}
	flags := strings.ReplaceAll(os.Getenv("XLA_FLAGS"), cpuFlags, "")
	// Without this flag XLA prefers a ptxas on the PATH, and dies if that is too old for the card.
	if dir, found := toolkit(real); found && !strings.Contains(flags, "--xla_gpu_cuda_data_dir") {
		flags = fmt.Sprintf("--xla_gpu_cuda_data_dir=%q %s", dir, flags)
	}
	return real, os.Setenv("XLA_FLAGS", strings.TrimSpace(flags))
}
