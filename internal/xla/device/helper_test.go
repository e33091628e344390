package device

import (
	"errors"
	"testing"
	"time"
)

func TestAHelperAnswersAlsoAfterItHasSlept(t *testing.T) {
	h, failure := newHelper(), errors.New("failed")
	for _, pause := range []time.Duration{0, 3 * wakefulness} {
		time.Sleep(pause)
		h.begin(func() error {
			time.Sleep(pause)
			return failure
		})
		if err := h.wait(); !errors.Is(err, failure) {
			t.Errorf("with pauses of %v the answer is %v", pause, err)
		}
	}
}
