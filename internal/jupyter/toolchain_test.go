package jupyter

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestSelectGoFetchesOnlyWhereTheMachinesOwnIsTooOld(t *testing.T) {
	const ifLocal = `[ $GOTOOLCHAIN = local ] && echo go1.26.8 && exit; `
	for name, c := range map[string]struct {
		script    string // stands in for the go command
		want      string
		wantError string
	}{
		"new enough":             {script: "echo go1.27.0", want: "go1.27.0"},
		"newer, with a suffix":   {script: "echo go1.28.1 X:simd", want: "go1.28.1"},
		"older":                  {script: ifLocal + "echo $GOTOOLCHAIN", want: Toolchain},
		"older, with no network": {script: ifLocal + "echo no network >&2; exit 1", wantError: "no network"},
		"too old to fetch":       {script: "echo go1.19.8", wantError: "go1.19.8 cannot fetch"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			Must(0, os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\n"+c.script), 0o755))(t)
			t.Setenv("PATH", dir)
			t.Setenv("GOTOOLCHAIN", "local")
			got, err := SelectGo(t.Context())
			if got != c.want {
				t.Errorf("selected %q, want %q (error: %v)", got, c.want, err)
			}
			if err != nil && !strings.Contains(err.Error(), c.wantError) {
				t.Errorf("the error is %q, want %q in it", err, c.wantError)
			}
		})
	}
}

func TestScriptsAndDocsNameTheSameToolchain(t *testing.T) {
	for _, name := range []string{".ci/run", "release.sh", "docker/Dockerfile", "docker/check.sh", "docs/installing.md", "README.md"} {
		if text := Must(os.ReadFile(filepath.Join("../..", name)))(t); !strings.Contains(string(text), "GOTOOLCHAIN="+Toolchain) {
			t.Errorf("%s does not say GOTOOLCHAIN=%s", name, Toolchain)
		}
	}
}
