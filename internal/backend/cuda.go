package backend

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/xla"
)

type card struct {
	name   string
	driver int // major version
}

// nvidiaCard asks the driver for the first card.
func nvidiaCard(ctx context.Context) (c card, found bool) {
	output, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader").Output()
	name, version, found := strings.Cut(string(output), ",")
	if err != nil || !found {
		return card{}, false
	}
	c.name = name
	_, err = fmt.Sscanf(version, "%d", &c.driver)
	return c, err == nil
}

// cuda is the newest major version of CUDA that the driver runs.
func (c card) cuda() int {
	if c.driver >= 580 {
		return 13
	}
	return 12
}

// jaxPlugin looks for JAX's CUDA plugin on the module path of the user's Python.
func jaxPlugin(ctx context.Context, c card) (string, bool) {
	output, _ := exec.CommandContext(ctx, "python3", "-c", `import sys; print(*sys.path[1:], sep="\n")`).Output()
	for version := c.cuda(); version >= 12; version-- {
		for dir := range strings.Lines(string(output)) {
			plugin := filepath.Join(strings.TrimSpace(dir), "jax_plugins", fmt.Sprint("xla_cuda", version), "xla_cuda_plugin.so")
			// The plugin finds NVIDIA's libraries relative to its own real place.
			if real, err := filepath.EvalSymlinks(plugin); err == nil {
				return real, true
			}
		}
	}
	return "", false
}

func openCUDA(ctx context.Context) (*Backend, error) {
	c, found := nvidiaCard(ctx)
	if !found {
		return nil, errors.New("nvidia-smi shows no card")
	}
	plugin, fromJAX := jaxPlugin(ctx, c)
	if !fromJAX {
		plugin = "cuda" // go-xla searches its own folders and $PJRT_PLUGIN_LIBRARY_PATH
	} else if err := os.Setenv("GOPJRT_CUDA_CHECKS", "0"); err != nil { // they know only go-xla's layout
		return nil, err
	}
	// In this GoMLX the option tf32 turns TF32 off. Without preallocate, one process takes most of the card.
	b, err := guarded(func() (backends.Backend, error) {
		return xla.NewWithOptions(plugin+",tf32", pjrt.NamedValuesMap{"preallocate": false})
	})
	switch {
	case err == nil:
		return &Backend{b, CUDA, c.name}, nil
	case fromJAX:
		return nil, err
	default:
		return nil, fmt.Errorf("%w; `python3 -m pip install \"jax[cuda%d]\"` installs one", err, c.cuda())
	}
}
