package model

import (
	"strings"
	"testing"

	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestTheMemoryGuardNamesWhatIsTooSmall(t *testing.T) {
	const values = 1e9
	for room, want := range map[backend.Budget]string{{Bytes: 2e9}: "this machine has 2.0", {GPUs: 4, Bytes: 3e9}: "the card has 3.0"} {
		if err := fits(room, values, "a step", "use less"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v", room, err)
		}
	}
	for _, room := range []backend.Budget{{}, {GPUs: 1, Bytes: 4e9}} {
		if err := fits(room, values, "a step", "use less"); err != nil {
			t.Errorf("%+v: %v", room, err)
		}
	}
}
