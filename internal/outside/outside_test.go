//go:build install

package outside

import (
	"compress/gzip"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

const (
	module  = "github.com/grwnn/grwnn"
	apidiff = "golang.org/x/exp/cmd/apidiff@v0.0.0-20260218203240-3dfff04db8fa"
)

// call runs a command in a folder, and returns its standard output.
func call(t testing.TB, folder string, command ...string) string {
	t.Helper()
	var complaints strings.Builder
	c := exec.CommandContext(t.Context(), command[0], command[1:]...)
	c.Dir, c.Stderr = folder, &complaints
	out, err := c.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", command, err, out, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// userModule copies a folder of testdata into a new module, which takes this project from source.
func userModule(t testing.TB, name, source string) (folder string) {
	folder = t.TempDir()
	Must(0, os.CopyFS(folder, os.DirFS(filepath.Join("testdata", name))))(t)
	call(t, folder, "go", "mod", "init", "example.org/"+name)
	call(t, folder, "go", "work", "init", ".", Must(filepath.Abs(source))(t))
	return folder
}

func TestTheReleasedAPIStillHolds(t *testing.T) {
	packed := Must(os.Open("testdata/api.gz"))(t)
	defer packed.Close()
	released, present := filepath.Join(t.TempDir(), "released"), filepath.Join(t.TempDir(), "present")
	Must(0, os.WriteFile(released, Must(io.ReadAll(Must(gzip.NewReader(packed))(t)))(t), 0o644))(t)
	call(t, "../..", "go", "run", apidiff, "-m", "-w", present, module)

	// It lists the incompatible changes, and succeeds whether or not there are any.
	breaks := func(from, to string) string {
		return call(t, "../..", "go", "run", apidiff, "-m", "-incompatible", from, to)
	}
	if changes := breaks(released, present); changes != "" {
		t.Errorf("programs that were written for the release would break:\n%s", changes)
	}
	if changes := breaks(present, released); !strings.Contains(changes, "Register: removed") {
		t.Errorf("going back to the release should lose grwnn.Register, but apidiff says:\n%s", changes)
	}
}

func TestAnotherModuleHasAnArchitectureOfItsOwn(t *testing.T) {
	folder := userModule(t, "architecture", "../..")
	EmptyCache(t)
	call(t, folder, "go", "test", "-count=1", "-timeout=30m", ".")
}
