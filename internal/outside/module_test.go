//go:build install

package outside

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

const goXLA = "github.com/gomlx/go-xla"

// userModule makes testdata/architecture into a module that requires this project's working tree.
func userModule(t *testing.T) (folder string) {
	folder = t.TempDir()
	Must(0, os.CopyFS(folder, os.DirFS("testdata/architecture")))(t)
	call(t, folder, "go", "mod", "init", "example.org/mine")
	call(t, folder, "go", "mod", "edit", "-require="+module+"@v0.0.0", "-replace="+module+"="+Must(filepath.Abs(root))(t))
	return folder
}

// trainSaveAndPredict runs the user's tests, and returns their log.
func trainSaveAndPredict(t *testing.T, folder string) string {
	EmptyCache(t)
	return call(t, folder, "go", "test", "-mod=mod", "-v", "-count=1", "-timeout=30m", ".")
}

func TestAnArchitectureInAModuleWithTheNewestGoMLX(t *testing.T) {
	folder := userModule(t)
	for _, path := range []string{"github.com/gomlx/gomlx", "github.com/gomlx/compute", goXLA} {
		newest := call(t, os.TempDir(), "go", "list", "-m", "-f", "{{.Path}}@{{.Version}}", path+"@latest")
		t.Log(newest)
		call(t, folder, "go", "mod", "edit", "-require="+newest)
	}
	if log := trainSaveAndPredict(t, folder); !strings.Contains(log, "on xla") {
		t.Errorf("want it to run on XLA, got:\n%s", log)
	}
}

func TestTheChangelogsCommandMovesAUsersImports(t *testing.T) {
	const before = `package mine

import (
	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"
	"github.com/gomlx/gomlx/pkg/core/tensors"
)

var _ = []any{dtypes.Float32, graph.Gradient, shapes.Make, tensors.FromShape}
`
	folder := userModule(t)
	for _, name := range []string{"old.go", "old.ipynb"} {
		Must(0, os.WriteFile(filepath.Join(folder, name), []byte(before), 0o644))(t)
	}
	command := regexp.MustCompile(`(?m)^find .*`).Find(Must(os.ReadFile(filepath.Join(root, "CHANGELOG.md")))(t))
	call(t, folder, "sh", "-c", string(command))
	call(t, folder, "go", "vet", "-mod=mod", ".")
	if notebook := Must(os.ReadFile(filepath.Join(folder, "old.ipynb")))(t); strings.Contains(string(notebook), "/pkg/") {
		t.Errorf("the notebook keeps an old import:\n%s", notebook)
	}
}

// A patch release is free to rename the private fields that internal/xla/inside reads.
func TestAnArchitectureOnAGoXLAWithOtherPrivateFields(t *testing.T) {
	changed := t.TempDir()
	Must(0, os.CopyFS(changed, os.DirFS(call(t, root, "go", "list", "-m", "-f", "{{.Dir}}", goXLA))))(t)
	rename(t, filepath.Join(changed, "compute", "xla"), "client|builder|exec")
	rename(t, filepath.Join(changed, "pjrt"), "api")

	folder := userModule(t)
	call(t, folder, "go", "mod", "edit", "-replace="+goXLA+"="+changed)
	if log := trainSaveAndPredict(t, folder); !strings.Contains(log, "on xla, inspecting works: false") {
		t.Errorf("want it to run on XLA with the private fields out of reach, got:\n%s", log)
	}
}

// rename adds an ending to these words, throughout the Go files of a package.
func rename(t *testing.T, dir, words string) {
	word := regexp.MustCompile(`\b(` + words + `)\b`)
	for _, name := range Must(filepath.Glob(filepath.Join(dir, "*.go")))(t) {
		text := Must(os.ReadFile(name))(t)
		Must(0, os.WriteFile(name, word.ReplaceAll(text, []byte("${1}Renamed")), 0o644))(t)
	}
}
