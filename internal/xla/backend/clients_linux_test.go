package backend

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/programs"
)

func someClients(t *testing.T, count int) []compute.Backend {
	t.Helper()
	dir, err := CPUPlugin.Ensure(t.Context(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	clients, err := openClients(filepath.Join(dir, wheelPlugin)+",shared_buffers", count)
	if err != nil {
		t.Fatal(err)
	}
	return clients
}

func TestEveryClientRunsAProgramThatIsCompiledOnce(t *testing.T) {
	clients := someClients(t, 3)
	runner := device.Runner{Devices: device.OfClients(clients)}
	twice := device.Program{Name: "twice", Build: func(in []*graph.Node) []*graph.Node { return []*graph.Node{graph.MulScalar(in[0], 2)} }}
	compiledBefore := programs.Compiled.Load()
	for i := range clients {
		out, err := runner.Run(runner.Devices.At(i), twice, tensors.FromValue([]float32{1, 3}))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := tensors.MustCopyFlatData[float32](out[0]), []float32{2, 6}; !slices.Equal(got, want) {
			t.Errorf("client %d gives %v, want %v", i, got, want)
		}
	}
	if compiled := programs.Compiled.Load() - compiledBefore; compiled > 1 {
		t.Errorf("the program was compiled %d times, want once at most", compiled)
	}
}

func TestClientsLeaveTheEnvironmentAsItWas(t *testing.T) {
	t.Setenv(poolSize, "5")
	someClients(t, 3)
	if got := os.Getenv(poolSize); got != "5" {
		t.Errorf("%s is %q, and was 5", poolSize, got)
	}
	if err := os.Unsetenv(poolSize); err != nil {
		t.Fatal(err)
	}
	someClients(t, 3)
	if got, isSet := os.LookupEnv(poolSize); isSet {
		t.Errorf("%s is %q, and was not set", poolSize, got)
	}
}
