//go:build cudawheel

package selfcheck

import (
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

// It runs with the other slow checks of the GPU path, because a GPU's programs compile slowly for a CPU.
func TestVmappedRunsTrainAsAloneInEveryFamily(t *testing.T) {
	for _, f := range Must(Families())(t) {
		if !f.Vmappable() {
			continue
		}
		if distance := Must(f.TrainVmapped(t.Context(), ops.AsGPU{Backend: XLA(t)}))(t); !(distance <= 1e-4) {
			t.Errorf("%s differs by %g", f, distance)
		}
	}
}
