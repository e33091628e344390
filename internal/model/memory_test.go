package model

import (
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestTheMemoryGuardNamesWhatIsTooSmall(t *testing.T) {
	const values = 1e9
	for budget, want := range map[backend.Budget]string{{Bytes: 2e9}: "this machine has 2.0", {GPUs: 4, Bytes: 3e9}: "the GPU has 3.0"} {
		if err := fits(budget, values, "a step", "use less"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", budget, err)
		}
	}
	for _, budget := range []backend.Budget{{}, {GPUs: 1, Bytes: 4e9}} {
		if err := fits(budget, values, "a step", "use less"); err != nil {
			t.Errorf("%+v: %v", budget, err)
		}
	}
}
