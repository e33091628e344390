package jupyter

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

// kernelName is the name under which notebooks ask for their kernel.
const kernelName = "gonb"

// relayedGoNB is the command that starts GoNB behind relay.py.
func relayedGoNB(source string) []string {
	relay := filepath.Join(source, "internal", "jupyter", "relay.py")
	installed, _ := kernel.Find()
	// Python is to heed neither the user's variables nor her packages, and to write nothing into the source.
	return []string{cache.Python(), "-EsB", relay, "{connection_file}", filepath.Join(installed, "bin", "gonb"), "--raw_error"}
}

// Register offers the kernel to the user's own Jupyter, JupyterHub or editor, and returns the file that describes it.
// It replaces only a description that it wrote itself.
func (j *Jupyter) Register(ctx context.Context) (string, error) {
	answer, err := exec.CommandContext(ctx, cache.Python(), "-m", "jupyter_core", "--data-dir").Output()
	if err != nil {
		return "", err
	}
	dir := strings.TrimSpace(string(answer))
	if earlier, err := os.ReadFile(kernelFile(dir)); err == nil && !bytes.Contains(earlier, []byte("relay.py")) {
		return "", fmt.Errorf("%s describes another kernel of the name %s: move its folder away first", kernelFile(dir), kernelName)
	}
	goCommand, err := exec.LookPath("go")
	if err != nil {
		return "", err
	}
	path := append(slices.Clone(j.path), filepath.Dir(goCommand), "${PATH}") // Jupyter fills in the last
	variables := maps.Clone(j.cellVariables)
	variables["PATH"] = strings.Join(path, string(os.PathListSeparator))
	return kernelFile(dir), describeKernel(dir, variables, relayedGoNB(j.source)...)
}

// folderFor returns a folder for files that name a path, since several clones and programs may share the cache.
func folderFor(path string) (string, error) {
	return cache.Path("jupyter", "paths", fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))))
}

func kernelFile(jupyterPath string) string {
	return filepath.Join(jupyterPath, "kernels", kernelName, "kernel.json")
}

func describeKernel(jupyterPath string, variables map[string]string, command ...string) error {
	spec, err := json.Marshal(map[string]any{
		"argv": command, "env": variables, "display_name": "Go (gonb)", "language": "go", "interrupt_mode": "message",
	})
	if err != nil {
		return err
	}
	file := kernelFile(jupyterPath)
	if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
		return err
	}
	return cache.WriteFile(file, spec)
}

// Offer makes a program the command grwnn of cells and of the lab's terminals. It may have any name
// and place, as under `go run`.
func (j *Jupyter) Offer(program string) error {
	dir, err := folderFor(program)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.Symlink(program, filepath.Join(dir, "grwnn")); err != nil && !os.IsExist(err) {
		return err
	}
	j.path = slices.Insert(j.path, 0, dir)
	return nil
}
