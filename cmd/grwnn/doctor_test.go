package main

import (
	"strings"
	"testing"
)

func TestDoctorRefusesAWrongTargetBeforeItInstalls(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	for flags, want := range map[string]string{
		"--target abacus":            "h100, rtx5090, t4, v100",
		"--target V100 --cuda 13":    "CUDA 13 does not support the v100",
		"--target t4 --cuda 11":      "must be 12 or 13",
		"--target t4 --jax ../1":     "must be numbers",
		"--target t4 --models gin,x": `the model is "x"`,
		"--target t4 --check":        "check",
		"--cuda 12":                  "need --target",
	} {
		if _, stderr, status := invoke(t.Context(), "doctor "+flags); status == 0 || !strings.Contains(stderr, want) || strings.Contains(stderr, "Setting up") {
			t.Errorf("%s: status %d, %s", flags, status, stderr)
		}
	}
}
