//go:build slurm || install

package main

import (
	"os/exec"
	"strings"
	"testing"
	"time"
)

// call runs a program that must succeed, and returns its standard output.
func call(t *testing.T, program string, args ...string) string {
	t.Helper()
	var log strings.Builder
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = &log
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s %q: %v\n%s%s", program, args, err, output, &log)
	}
	return strings.TrimSpace(string(output))
}

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(100 * time.Millisecond) {
		if time.Since(start) > 10*time.Minute {
			t.Fatal("waited in vain until", what)
		}
	}
}
