package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/gomlx/go-xla/pkg/pjrt"
	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/backends/xla"
	"github.com/gomlx/gomlx/pkg/support/exceptions"

	"github.com/grwnn/grwnn/internal/cache"
)

type card struct {
	name    string
	version string // the driver's
	driver  int    // its major version
}

// nvidiaCard asks the driver for the first card.
func nvidiaCard(ctx context.Context) (c card, found bool) {
	output, err := exec.CommandContext(ctx, "nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader").Output()
	name, version, found := strings.Cut(string(output), ",")
	if err != nil || !found {
		return card{}, false
	}
	c.name = name
	c.version, _, _ = strings.Cut(strings.TrimSpace(version), "\n")
	_, err = fmt.Sscanf(version, "%d", &c.driver)
	return c, err == nil
}

const oldestDriver = 525

// anyCard has the plugin that every driver runs.
var anyCard = card{driver: oldestDriver}

// Fetch installs what Open would need on a machine that shares the cache and has no network.
func Fetch(ctx context.Context, gpu bool, progress io.Writer) error {
	if config := os.Getenv(backends.ConfigEnvVar); gpu || config == CUDA {
		if _, err := anyCard.locatePlugin(ctx, progress); err != nil {
			return err
		}
	} else if config != "" && config != CPU && config != "xla" {
		return nil
	}
	_, err := CPUPlugin.Ensure(ctx, progress)
	return err
}

// cuda is the newest major version of CUDA that the driver runs.
func (c card) cuda() int {
	if c.driver >= 580 {
		return 13
	}
	return 12
}

// jaxRelease is the version of JAX's plugin that is installed where the user has none.
const jaxRelease = "0.10.2"

// plugin is JAX's PJRT plugin for the card's driver, with NVIDIA's libraries. No Python runs it.
func (c card) plugin() cache.Package {
	return cache.Package{
		Title:  fmt.Sprintf("XLA's plugin for CUDA %d (about 4 GB)", c.cuda()),
		Folder: fmt.Sprintf("pjrt-cuda%d-%s-%s", c.cuda(), jaxRelease, runtime.GOARCH),
		Install: func(ctx context.Context, dir string) error {
			return cache.Pip(ctx, "python3", "--only-binary=:all:", "--target", dir, fmt.Sprintf("jax-cuda%d-plugin[with-cuda]==%s", c.cuda(), jaxRelease))
		},
	}
}

// findPlugin looks in folders of Python modules for a plugin that the driver can run.
func (c card) findPlugin(dirs ...string) (string, bool) {
	for version := c.cuda(); version >= 12; version-- {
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
func (c card) locatePlugin(ctx context.Context, progress io.Writer) (string, error) {
	modulePath, _ := exec.CommandContext(ctx, "python3", "-c", `import sys; print(*sys.path, sep="\n")`).Output() // there may be no Python
	if plugin, found := c.findPlugin(strings.Split(string(modulePath), "\n")...); found {
		return plugin, nil
	}
	var own string
	_ = exceptions.TryCatch[error](func() { own = pjrt.AvailablePlugins()["cuda"] }) // a damaged one counts as none
	if own != "" {
		return own, nil
	}
	wanted := c.plugin()
	if _, fetched := anyCard.plugin().Find(); fetched {
		wanted = anyCard.plugin()
	}
	dir, err := wanted.Ensure(ctx, progress)
	if err != nil {
		return "", err
	}
	plugin, found := c.findPlugin(dir)
	if !found {
		return "", fmt.Errorf("%s holds no plugin; delete it to install it again", dir)
	}
	return plugin, nil
}

func openCUDA(ctx context.Context, progress io.Writer) (*Backend, error) {
	c, found := nvidiaCard(ctx)
	if !found {
		return nil, errors.New("nvidia-smi shows no card")
	}
	if c.driver < oldestDriver {
		return nil, fmt.Errorf("the driver has version %d, and CUDA 12 needs %d", c.driver, oldestDriver)
	}
	plugin, err := c.locatePlugin(ctx, progress)
	if err != nil {
		return nil, err
	}
	if strings.Contains(plugin, "jax_plugins") {
		if err := os.Setenv("GOPJRT_CUDA_CHECKS", "0"); err != nil { // they know only go-xla's layout
			return nil, err
		}
	}
	// In this GoMLX the option tf32 turns TF32 off. Without preallocate, one process takes most of the card.
	b, err := guarded(func() (backends.Backend, error) {
		return xla.NewWithOptions(plugin+",tf32", pjrt.NamedValuesMap{"preallocate": false})
	})
	if err != nil {
		return nil, err
	}
	keepPrograms(b, "driver "+c.version, progress)
	return &Backend{b, CUDA, c.name}, nil
}
