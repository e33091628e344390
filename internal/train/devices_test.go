package train

import (
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestPartsBorrowNoCoreThatAWholeBatchUses(t *testing.T) {
	b := Must(backend.Open(t.Context()))(t)
	for range b.NumDevices() {
		device, _ := claim(b.Backend, false)
		t.Cleanup(func() { release(b.Backend, device) })
	}
	if device, claimed := claim(b.ForParts(), true); claimed {
		release(b.ForParts(), device)
		t.Errorf("device %d counts as idle", device)
	}
}
