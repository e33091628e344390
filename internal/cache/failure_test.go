package cache

import (
	"context"
	"errors"
	"io"
	"os"
	"testing"
	"time"
)

func TestOnlyARecentFailureStopsAnInstallation(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	attempts := 0
	ctx, interrupt := context.WithCancel(t.Context())
	p := Package{Folder: "tool-1", Pause: time.Hour, Install: func(context.Context, string) error {
		attempts++
		interrupt()
		return errors.New("no network")
	}}
	ensure := func(ctx context.Context, when string, want int) {
		if _, err := p.Ensure(ctx, io.Discard); err == nil || attempts != want {
			t.Errorf("%s: %d attempts, want %d: %v", when, attempts, want, err)
		}
	}
	ensure(ctx, "at first", 1)
	ensure(t.Context(), "after an interruption", 2)
	ensure(t.Context(), "after a failure", 2)
	dir, _ := p.Find()
	if err := os.Chtimes(dir+failureSuffix, time.Time{}, time.Now().Add(-p.Pause)); err != nil {
		t.Fatal(err)
	}
	ensure(t.Context(), "after the pause", 3)
}
