//go:build cudawheel

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/cmd/grwnn/internal/selfcheck"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// newestJAX asks pip for the last release of the plugin.
func newestJAX(t *testing.T) string {
	listing := Must(exec.Command("python3", "-m", "pip", "index", "versions", "--ignore-requires-python", "jax-cuda13-pjrt").Output())(t)
	found := regexp.MustCompile(`\(([\d.]+)\)`).FindSubmatch(listing)
	if found == nil {
		t.Fatalf("pip printed %s", listing)
	}
	return string(found[1])
}

// It downloads three of JAX's plugins, with NVIDIA's compiler. Each gets a process of its own, as it would from a user.
func TestJAXsPluginsCompileForRealGPUs(t *testing.T) {
	dir := t.TempDir()
	command := filepath.Join(dir, "grwnn")
	if output, err := exec.Command("go", "build", "-o", command, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	// A ptxas on the PATH, which claims to be new and compiles nothing, must not beat the wheel's.
	decoy := "#!/bin/sh\n[ \"$1\" = --version ] && echo 'Cuda compilation tools, release 13.0, V13.0.88'\n"
	Must(0, os.WriteFile(filepath.Join(dir, "ptxas"), []byte(decoy), 0o755))(t)
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))

	for _, c := range []struct {
		name, flags string
		models      []string
	}{
		{"H100", "--target h100 --cuda 13", nil},
		{"T4", "--target t4 --cuda 12", nil},
		{"RTX5090", "--target rtx5090", []string{"grwnn"}},
		{"V100", "--target v100", []string{"grwnn"}},
		{"newest", "--target h100 --jax " + newestJAX(t), []string{"grwnn"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			doctor := exec.CommandContext(t.Context(), command, strings.Fields("doctor --json "+c.flags+" --models="+strings.Join(c.models, ","))...)
			doctor.Stderr = t.Output()
			var report struct{ Compiled []compilation }
			Must(0, json.Unmarshal(Must(doctor.Output())(t), &report))(t)
			want := 0
			for _, family := range Must(selfcheck.Families(c.models...))(t) {
				want += 3
				if family.Vmappable() {
					want++
				}
			}
			if len(report.Compiled) != want {
				t.Errorf("%d programs were compiled, want %d", len(report.Compiled), want)
			}
			for _, program := range report.Compiled {
				if !program.OK {
					t.Errorf("%+v", program)
				}
			}
			t.Log("CPU time:", doctor.ProcessState.UserTime()+doctor.ProcessState.SystemTime())
		})
	}
	t.Run("launches", func(t *testing.T) {
		dumps := t.TempDir()
		t.Setenv("XLA_FLAGS", "--xla_dump_to="+dumps)
		Must(exec.CommandContext(t.Context(), command, "doctor", "--target=h100", "--models=grwnn").Output())(t)
		checkLaunches(t, dumps)
	})
}
