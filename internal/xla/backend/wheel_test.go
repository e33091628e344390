//go:build cudawheel

package backend

import (
	"os"
	"testing"

	"github.com/grwnn/grwnn/internal/cache"
)

// It downloads JAX's plugin, without NVIDIA's libraries, and needs a machine with no GPU.
func TestJAXsRealPluginIsFoundAndLoaded(t *testing.T) {
	if _, found := nvidiaGPU(t.Context()); found {
		t.Skip("this machine has a GPU: run `grwnn doctor --check`")
	}
	site := t.TempDir()
	if err := cache.Pip(t.Context(), "python3", "--no-deps", "--target", site, "jax-cuda13-pjrt=="+JAXRelease); err != nil {
		t.Fatal(err)
	}
	if _, err := CPUPlugin.Ensure(t.Context(), os.Stderr); err != nil {
		t.Fatal(err)
	}
	withGPUs(t, h100, "echo "+site)
	chosen(t, CPU, "CUDA did not start", "No visible GPU devices")
}
