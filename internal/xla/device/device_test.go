package device

import (
	"errors"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"
	"github.com/gomlx/gomlx/support/exceptions"
)

func pureGo(t *testing.T) compute.Backend {
	b, err := gobackend.New("")
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func twoCores(t *testing.T) *Set { return OfClients([]compute.Backend{pureGo(t), pureGo(t)}) }

func TestACoreThatIsBusyInOneSetIsBusyInBoth(t *testing.T) {
	usual := twoCores(t)
	apart := usual.WithClients([]compute.Backend{pureGo(t), pureGo(t)})
	for range usual.Len() {
		usual.claim(false)
	}
	if d, claimed := apart.claim(true); claimed {
		t.Errorf("device %d counts as idle", d.Index)
	}
}

func TestAPoolThatPanicsLeavesNoAnswerForTheNext(t *testing.T) {
	r := &Runner{Devices: twoCores(t)}
	defer r.Occupy()()
	pool, err := r.Borrow(2, nil)
	if err != nil || len(pool.members) != 2 {
		t.Fatalf("got the pool %v and %v, want two members", pool, err)
	}
	defer pool.Release()
	panicked := exceptions.Try(func() {
		_ = pool.Each(func(m Member) error {
			if m.Index == r.Home.Index {
				panic("at home")
			}
			return errors.New("stale")
		})
	})
	if panicked == nil {
		t.Error("the panic was lost")
	}
	if err := pool.Each(func(Member) error { return nil }); err != nil {
		t.Errorf("the next work ends with %v, want no error", err)
	}
}
