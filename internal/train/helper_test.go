package train

import (
	"errors"
	"testing"
	"time"

	"github.com/gomlx/gomlx/support/exceptions"

	. "github.com/grwnn/grwnn/internal/testenv"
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

func TestACrewThatPanicsLeavesNoAnswerForTheNext(t *testing.T) {
	s := &Scorer{Backend: XLA(t)}
	defer s.occupy()()
	c := Must(s.borrow(2, nil))(t)
	defer c.dismiss()
	if len(c.members) < 2 {
		t.Skip("there is no second device")
	}
	panicked := exceptions.Try(func() {
		_ = c.each(func(m member) error {
			if m.device == c.home {
				panic("at home")
			}
			return errors.New("stale")
		})
	})
	if err := c.each(func(member) error { return nil }); panicked == nil || err != nil {
		t.Errorf("after the panic %v, the next work ends with %v", panicked, err)
	}
}
