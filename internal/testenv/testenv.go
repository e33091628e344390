// Package testenv holds what the tests of several packages share.
package testenv

import (
	"math"
	"testing"

	"github.com/gomlx/compute"
	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/internal/xla/backend"
	_ "github.com/grwnn/grwnn/internal/xla/backend/keepmemory" // benchmarks measure what the command does
	"github.com/grwnn/grwnn/internal/xla/programs"
)

// XLA opens the backend, and fails the test unless it is XLA's.
func XLA(t testing.TB) compute.Backend {
	t.Helper()
	b := Must(backend.Open(t.Context()))(t)
	if b.Label != backend.CPU && b.Label != backend.CUDA {
		t.Fatalf("the tests must run on XLA, but the backend is %q", b.Label)
	}
	return b.Backend
}

// OnBothBackends runs a test on XLA and on the pure-Go backend.
func OnBothBackends(t *testing.T, test func(t *testing.T, b compute.Backend)) {
	t.Run("xla", func(t *testing.T) { test(t, XLA(t)) })
	t.Run("go", func(t *testing.T) { test(t, Must(compute.NewWithConfig(backend.PureGoConfig))(t)) })
}

// EmptyCache gives the test a cache with the installed tools and the compiled programs, and no data or records.
func EmptyCache(t testing.TB) {
	XLA(t)
	dir := t.TempDir()
	Must(0, programs.Share(dir))(t)
	t.Setenv("GRWNN_CACHE", dir)
}

// Offline adds to EmptyCache that there is no data folder, and that every download goes to a proxy
// on loopback that refuses it. Go reads the proxy once in a process, so all of a package's tests
// that may download must call this.
func Offline(t *testing.T) {
	EmptyCache(t)
	for name, value := range map[string]string{"GRWNN_DATA": "", "HTTPS_PROXY": "http://127.0.0.1:1", "NO_PROXY": "", "no_proxy": ""} {
		t.Setenv(name, value)
	}
}

// Must unwraps a value and an error: Must(f())(t).
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// Near fails the test unless every entry of got is within tolerance of want's, relative to that
// entry. So a wanted zero must be met exactly.
func Near(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	within(t, what, got, want, func(wanted float64) float64 { return tolerance * math.Abs(wanted) })
}

// NearByLargest allows every entry an error of tolerance times want's largest magnitude. It is for
// tensors, such as gradients, in which terms cancel and leave some entries near zero.
func NearByLargest(t testing.TB, what string, got, want []float64, tolerance float64) {
	t.Helper()
	largest := floats.Norm(want, math.Inf(1))
	within(t, what, got, want, func(float64) float64 { return tolerance * largest })
}

// within reports the first entry that is further from the wanted one than is allowed, or is NaN.
func within(t testing.TB, what string, got, want []float64, allowed func(wanted float64) float64) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d values, want %d", what, len(got), len(want))
	}
	for i, wanted := range want {
		if !(math.Abs(got[i]-wanted) <= allowed(wanted)) {
			t.Errorf("%s[%d] = %v, want %v within %g", what, i, got[i], wanted, allowed(wanted))
			return
		}
	}
}
