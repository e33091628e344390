package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// Each NAME.json in testdata/formatN is a model of format N, and NAME.txt is what it predicted for
// the edges.csv beside it when it was saved. They must never be made anew.
func TestStoredModelsPredictAsTheyDid(t *testing.T) {
	files := Must(filepath.Glob("testdata/format*/*.json"))(t)
	if len(files) == 0 {
		t.Fatal("there are no models")
	}
	for _, file := range files {
		stdout, stderr := succeed(t, "predict", file, filepath.Join(filepath.Dir(file), "edges.csv"))
		got, _ := rows(t, stdout)
		want, _ := rows(t, string(Must(os.ReadFile(strings.TrimSuffix(file, "json")+"txt"))(t)))
		for key, text := range want {
			if number, err := strconv.ParseFloat(text, 64); err == nil {
				Near(t, file+" "+key, []float64{Must(strconv.ParseFloat(got[key], 64))(t), 1}, []float64{number, 1}, 1e-4)
			} else if got[key] != text {
				t.Errorf("%s: %s is %q, want %q", file, key, got[key], text)
			}
		}
		if os.Getenv("GOMLX_BACKEND") == "go" && !strings.Contains(stderr, "on go") && !strings.Contains(stderr, "on host") {
			t.Errorf("%s: got %q, want the backend go or host", file, stderr)
		}
	}
	if os.Getenv("GOMLX_BACKEND") == "" {
		again := exec.CommandContext(t.Context(), os.Args[0], "-test.run", t.Name())
		again.Env = append(os.Environ(), "GOMLX_BACKEND=go")
		if output, err := again.CombinedOutput(); err != nil {
			t.Errorf("on the pure-Go backend: %s", output)
		}
	}
}
