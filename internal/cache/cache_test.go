package cache

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestManyAtOnceInstallOnce(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	var installs atomic.Int32
	p := Package{Folder: "tool-1", Install: func(_ context.Context, dir string) error {
		installs.Add(1)
		time.Sleep(200 * time.Millisecond)
		return os.WriteFile(filepath.Join(dir, "tool"), nil, 0o644)
	}}
	var group sync.WaitGroup
	for range 5 {
		group.Go(func() {
			dir, err := p.Ensure(t.Context(), io.Discard)
			if _, missing := os.Stat(filepath.Join(dir, "tool")); err != nil || missing != nil {
				t.Error(err, missing)
			}
		})
	}
	if group.Wait(); installs.Load() != 1 {
		t.Errorf("%d installations", installs.Load())
	}
}

func TestAnInterruptedInstallationDoesNotCount(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	failure := context.Canceled
	p := Package{Folder: "tool-1", Install: func(_ context.Context, dir string) error {
		return errors.Join(os.Mkdir(filepath.Join(dir, "half"), 0o755), failure) // Mkdir fails on leftovers
	}}
	_, err := p.Ensure(t.Context(), io.Discard)
	if _, installed := p.Find(); installed || !errors.Is(err, context.Canceled) {
		t.Fatal(installed, err)
	}
	failure = nil
	_, err = p.Ensure(t.Context(), io.Discard)
	if _, installed := p.Find(); !installed || err != nil {
		t.Fatal(installed, err)
	}
}

func TestAFailedStepShowsItsOutput(t *testing.T) {
	if err := Run(t.Context(), nil, "go", "nonsense"); err == nil || !strings.Contains(err.Error(), "unknown command") {
		t.Error(err)
	}
}
