package backend

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// onPath leaves only the given shell scripts on the PATH.
func onPath(t *testing.T, scripts map[string]string) {
	dir := t.TempDir()
	for name, script := range scripts {
		if err := os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("PATH", dir)
}

func chosen(t *testing.T, wantLabel string, wantNotices ...string) {
	t.Helper()
	var notices strings.Builder
	b, err := choose(t.Context(), &notices)
	if err != nil || b.Label != wantLabel {
		t.Fatalf("got %+v and %v, want %s", b, err, wantLabel)
	}
	for _, want := range wantNotices {
		if !strings.Contains(notices.String(), want) {
			t.Errorf("no %q in %q", want, &notices)
		}
	}
}

func TestTheEnvironmentComesFirst(t *testing.T) {
	for _, label := range []string{PureGo, CPU} {
		t.Setenv("GOMLX_BACKEND", label)
		chosen(t, label)
	}
	for _, config := range []string{"abacus", "xla:/no/such/plugin.so"} {
		t.Setenv("GOMLX_BACKEND", config)
		if _, err := choose(t.Context(), os.Stderr); err == nil || !strings.Contains(err.Error(), "GOMLX_BACKEND="+config) {
			t.Errorf("%s: %v", config, err)
		}
	}
}

func TestABrokenCUDAPluginLeavesTheCPU(t *testing.T) {
	t.Setenv("GOMLX_BACKEND", "")
	if _, err := CPUPlugin.Ensure(t.Context(), os.Stderr); err != nil {
		t.Fatal(err)
	}
	site := t.TempDir()
	plugin := filepath.Join(site, "jax_plugins", "xla_cuda12", "xla_cuda_plugin.so")
	if err := errors.Join(os.MkdirAll(filepath.Dir(plugin), 0o755), os.WriteFile(plugin, []byte("damaged"), 0o644)); err != nil {
		t.Fatal(err)
	}
	onPath(t, map[string]string{"nvidia-smi": "echo 'Some GPU, 580.65.06'", "python3": "echo " + site})
	chosen(t, CPU, "CUDA did not start", "xla_cuda12")
}

func TestWithNoPluginPureGoIsUsedWithANotice(t *testing.T) {
	t.Setenv("GOMLX_BACKEND", "")
	t.Setenv("GRWNN_CACHE", t.TempDir())
	onPath(t, nil)
	original := installRelease
	t.Cleanup(func() { installRelease = original })
	installRelease = func(context.Context, string) error { return errors.New("no network") }
	chosen(t, PureGo, "no network", "times as slowly")
	if b, err := OpenReference(t.Context(), t.Output()); err != nil || b.Label != PureGo {
		t.Errorf("a GPU would be checked against %v, with the error %v", b, err)
	}
}
