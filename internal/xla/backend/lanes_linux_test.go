package backend

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/xla/programs"
)

type threeDevices struct{ compute.Backend }

func (threeDevices) NumDevices() int { return 3 }

func threeLanes(t *testing.T) compute.Backend {
	t.Helper()
	dir, err := CPUPlugin.Ensure(t.Context(), os.Stderr)
	if err != nil {
		t.Fatal(err)
	}
	b, err := openLanes(filepath.Join(dir, wheelPlugin)+",shared_buffers", threeDevices{})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEveryLaneRunsAProgramThatIsCompiledOnce(t *testing.T) {
	b := threeLanes(t)
	g := graph.NewGraph(b, "twice")
	g.Compile(graph.MulScalar(graph.Parameter(g, "x", shapes.Make(dtypes.Float32, 2)), 2))
	compiled := programs.Compiled.Load()

	x := tensors.FromValue([]float32{1, 3})
	for device := range compute.DeviceNum(b.NumDevices()) {
		buffer, err := x.Buffer(b, device) // moves it from the lane before
		if err != nil {
			t.Fatal(err)
		}
		x = g.RunWithBuffers([]compute.Buffer{buffer}, []bool{false}, device)[0]
		if on, err := x.Device(); err != nil || on != device {
			t.Errorf("the result of device %d is on %d (%v)", device, on, err)
		}
	}
	if got := tensors.MustCopyFlatData[float32](x); !slices.Equal(got, []float32{8, 24}) {
		t.Errorf("doubled on each of three lanes: %v", got)
	}
	if again := programs.Compiled.Load() - compiled; again > 0 {
		t.Errorf("the other lanes compiled %d times", again)
	}
}

func TestLanesLeaveTheEnvironmentAsItWas(t *testing.T) {
	t.Setenv(poolSize, "5")
	threeLanes(t)
	if got := os.Getenv(poolSize); got != "5" {
		t.Errorf("%s is %q, and was 5", poolSize, got)
	}
	if err := os.Unsetenv(poolSize); err != nil {
		t.Fatal(err)
	}
	threeLanes(t)
	if got, isSet := os.LookupEnv(poolSize); isSet {
		t.Errorf("%s is %q, and was not set", poolSize, got)
	}
}
