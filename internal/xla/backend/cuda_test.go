package backend

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gomlx/go-xla/compute/xla"
	"github.com/gomlx/go-xla/pjrt"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/xla/inside"
)

// Lines as nvidia-smi prints them.
const (
	h100 = "NVIDIA H100 80GB HBM3, 580.65.06, GPU-aa11, 81920, 9.0"
	v100 = "Tesla V100-SXM2-16GB, 580.65.06, GPU-bb22, 16384, 7.0"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// withGPUs mocks nvidia-smi and Python, and undoes afterwards what opening a backend sets.
func withGPUs(t *testing.T, lines, python string) {
	for _, name := range []string{"GOMLX_BACKEND", "XLA_FLAGS", "GOPJRT_CUDA_CHECKS", "NVIDIA_TF32_OVERRIDE", "CUDA_VISIBLE_DEVICES"} {
		t.Setenv(name, "")
		must(t, os.Unsetenv(name))
	}
	onPath(t, map[string]string{"nvidia-smi": "echo '" + lines + "'", "python3": python})
}

// standIn is a machine with an H100 and JAX's wheels, on which the CPU plugin plays CUDA's part.
// It is opened through a link, by whose name go-xla takes it for CUDA.
type standIn struct {
	site, plugin string
	// What the last client was opened with.
	config, flags string
	options       pjrt.NamedValuesMap
	// spoilt gives a client that opens, and cannot multiply.
	spoilt bool
}

func newStandIn(t *testing.T) *standIn {
	cpu, err := CPUPlugin.Ensure(t.Context(), os.Stderr)
	must(t, err)
	site, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	s := &standIn{site: filepath.Join(site, "my packages")}
	s.plugin = filepath.Join(s.site, "jax_plugins", "xla_cuda13", "xla_cuda_plugin.so")
	for _, name := range []string{s.plugin, filepath.Join(s.site, "nvidia", "cu13", "bin", "ptxas")} {
		must(t, errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, nil, 0o644)))
	}
	withGPUs(t, h100, "echo '"+s.site+"'")
	link := filepath.Join(site, "cuda.so")
	must(t, os.Symlink(filepath.Join(cpu, wheelPlugin), link))
	t.Setenv("GRWNN_PROGRAMS_MB", "0")
	t.Cleanup(func() { newClient = xla.NewWithOptions })
	newClient = func(config string, options pjrt.NamedValuesMap) (*xla.Backend, error) {
		s.config, s.options, s.flags = config, options, os.Getenv("XLA_FLAGS")
		if s.spoilt {
			return xla.NewWithOptions(filepath.Join(cpu, wheelPlugin)+",tf32", nil)
		}
		return xla.NewWithOptions(link+strings.TrimPrefix(config, s.plugin), nil)
	}
	return s
}

func TestEveryWayToCUDAGetsTheSameSettings(t *testing.T) {
	s := newStandIn(t)
	link := filepath.Join(t.TempDir(), "pjrt_c_api_cuda_plugin.so")
	must(t, os.Symlink(s.plugin, link))
	wantFlags := `--xla_gpu_cuda_data_dir="` + filepath.Join(s.site, "nvidia", "cu13") + `"`
	for _, config := range []string{"", "xla", "xla:", CUDA, CUDA + ",tf32", "xla:" + s.plugin, "xla:" + link} {
		t.Setenv("GOMLX_BACKEND", config)
		t.Setenv("XLA_FLAGS", "")
		s.config = ""
		chosen(t, CUDA)
		if s.config != s.plugin+","+cudaOptions || s.options["preallocate"] != false || s.flags != wantFlags {
			t.Errorf("%q opened %+v", config, s)
		}
	}
	t.Setenv("XLA_FLAGS", "--xla_gpu_cuda_data_dir=/mine")
	chosen(t, CUDA)
	if s.flags != "--xla_gpu_cuda_data_dir=/mine" {
		t.Errorf("the user's flag became %s", s.flags)
	}
}

func TestAGPUGetsItsOwnProgramsInWholeFloat32(t *testing.T) {
	newStandIn(t)
	t.Setenv("GOMLX_BACKEND", CUDA+",tf32")
	b, err := choose(t.Context(), io.Discard)
	must(t, err)
	if !b.Devices.AreGPUs() {
		t.Error("its devices do not count as GPUs")
	}
	square := graph.MustNewExec(b.Backend, func(x *graph.Node) *graph.Node { return graph.MatMul(x, x) })
	_, g, err := square.CallWithGraph([][]float32{{1, 2}, {3, 4}})
	must(t, err)
	program, _, err := inside.Inspect(g)
	must(t, err)
	if !strings.Contains(program, "precision HIGHEST") || strings.Contains(program, "precision DEFAULT") {
		t.Errorf("want a product of the highest precision, got\n%s", program)
	}
	if got := os.Getenv("NVIDIA_TF32_OVERRIDE"); got != "0" {
		t.Errorf("NVIDIA_TF32_OVERRIDE is %q, want 0", got)
	}
}

func TestAGPUThatOpensButCannotComputeLeavesTheCPU(t *testing.T) {
	s := newStandIn(t)
	s.spoilt = true
	b, err := choose(t.Context(), io.Discard)
	must(t, err)
	if b.Label != CPU || b.GPUFailure == nil || !strings.Contains(b.GPUFailure.Error(), "trial program") {
		t.Errorf("got %s, and the GPU's failure is %v", b.Label, b.GPUFailure)
	}
	if flags := os.Getenv("XLA_FLAGS"); strings.Contains(flags, "cuda") || b.gpu.budget().GPUs != 0 {
		t.Errorf("the CPU has the flags %q and the budget %+v", flags, b.gpu.budget())
	}
}

func TestACancelledCallChoosesNothing(t *testing.T) {
	newStandIn(t)
	t.Cleanup(func() { shared.backend = nil })
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if b, err := Open(cancelled); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %+v and %v", b, err)
	}
	if b, err := Open(t.Context()); err != nil || b.Label != CUDA || StepBudget().GPUs != 1 {
		t.Errorf("the next call got %+v and %v", b, err)
	}
}

func TestThePluginThatFitsTheDriverAndTheGPUsIsInstalled(t *testing.T) {
	for lines, want := range map[string]string{
		h100:                                    "jax-cuda13-pjrt==",
		v100:                                    "jax-cuda12-pjrt==",
		h100 + "\n" + v100:                      "jax-cuda13-pjrt==", // the V100 is not used
		h100 + strings.Repeat("\n"+v100, 6):     "jax-cuda12-pjrt==", // and here the H100
		"Tesla T4, 580.1, GPU-c, 15360, 7.5":    "jax-cuda13-pjrt==",
		"Tesla T4, 535.1, GPU-c, 15360, 7.5":    "jax-cuda12-pjrt==",
		"Tesla T4, 470.2, GPU-c, 15360":         "CUDA 12 needs 525",
		"GeForce 940M, 535.1, GPU-d, 2048, 5.0": "XLA needs 5.2",
	} {
		t.Setenv("GRWNN_CACHE", t.TempDir())
		withGPUs(t, lines, `echo "$@"; exit 1`)
		_, err := openCUDA(t.Context(), ownCUDA, nil, io.Discard)
		// JAX's wheels whose names end in -plugin need Python 3.11.
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "-plugin") {
			t.Errorf("%s: %v", lines, err)
		}
	}
}

func TestAFailedInstallationIsNotRepeatedUntilAskedFor(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	log := filepath.Join(t.TempDir(), "attempts")
	withGPUs(t, h100, `[ "$2" = pip ] && echo attempt >> '`+log+`'; echo no network; exit 1`)
	for call, want := range []int{1, 1, 2, 2} {
		if call == 2 {
			must(t, cache.ForgetFailures())
		}
		_, err := openCUDA(t.Context(), ownCUDA, nil, io.Discard)
		attempts, _ := os.ReadFile(log)
		if got := strings.Count(string(attempts), "attempt"); got != want || err == nil || !strings.Contains(err.Error(), "no network") {
			t.Errorf("after call %d there were %d attempts, want %d: %v", call, got, want, err)
		}
	}
}

func TestOnlyVisibleGPUsCount(t *testing.T) {
	const gibibyte = 1 << 30
	withGPUs(t, h100+"\n"+v100, "")
	host := Budget{Bytes: HostMemory()}
	for list, want := range map[string]Budget{
		"": host, "-1": host, "NoDevFiles": host, "2": host,
		"0": {1, 60 * gibibyte}, "GPU-bb": {1, 12 * gibibyte}, "1,0": {1, 60 * gibibyte}, "0,-1,1": {1, 60 * gibibyte},
	} {
		t.Setenv("CUDA_VISIBLE_DEVICES", list)
		_, found := nvidiaGPU(t.Context())
		if got := StepBudget(); got != want || found != (want.GPUs > 0) {
			t.Errorf("%q: found is %v, and the budget is %+v, want %+v", list, found, got, want)
		}
	}
}

func TestOfSeveralModelsOfGPUOnlyOneIsUsed(t *testing.T) {
	withGPUs(t, v100+"\nNVIDIA T4, 580.1, GPU-c, 15360, 7.5\nNVIDIA T4, 580.1, GPU-d, 15360, 7.5", "")
	c, _ := nvidiaGPU(t.Context())
	var notices strings.Builder
	must(t, c.hideOthers(&notices))
	if shown := os.Getenv("CUDA_VISIBLE_DEVICES"); shown != "GPU-c,GPU-d" || c.count != 2 || !strings.Contains(notices.String(), "only the NVIDIA T4") {
		t.Errorf("CUDA is shown %q of %d GPUs, with the notice %q, want both T4s", shown, c.count, &notices)
	}
	if again, _ := nvidiaGPU(t.Context()); again.only != "" || again.count != 2 {
		t.Errorf("a worker would find %+v, want both T4s and nothing to hide", again)
	}
}

func TestStepsOnTheHostHaveTheCgroupsMemory(t *testing.T) {
	original := cgroupLimit
	t.Cleanup(func() { cgroupLimit = original })
	cgroupLimit = func() (uint64, error) { return 1e8, nil }
	for lines, config := range map[string]string{"": "", h100: CPU, "NVIDIA GB10, 580.1, GPU-e, [N/A], 12.1": ""} {
		withGPUs(t, lines, "")
		t.Setenv("GOMLX_BACKEND", config)
		if got := StepBudget(); got != (Budget{Bytes: 1e8}) {
			t.Errorf("%q: %+v", lines, got)
		}
	}
}

func TestAnInstallationWithNoPluginIsNotKept(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	withGPUs(t, h100, "exit 0")
	_, err := openCUDA(t.Context(), ownCUDA, nil, io.Discard)
	if _, installed := wholePlugin(13).Find(); err == nil || installed {
		t.Errorf("installed is %v, and the error is %v", installed, err)
	}
}
