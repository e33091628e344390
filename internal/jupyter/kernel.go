package jupyter

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/grwnn/grwnn/internal/cache"
)

// relayedKernel describes GoNB behind relay.py, and returns the folder for JUPYTER_PATH.
func relayedKernel(source string) (string, error) {
	dir, err := folderFor(source)
	if err != nil {
		return "", err
	}
	relay := filepath.Join(source, "internal", "jupyter", "relay.py")
	installed, _ := kernel.Find()
	// Python is to heed neither the user's variables nor her packages, and to write nothing into the source.
	return dir, describeKernel(dir, cache.Python(), "-EsB", relay, "{connection_file}", filepath.Join(installed, "bin", "gonb"), "--raw_error")
}

// folderFor returns a folder for files that name a path, since several clones and programs may share the cache.
func folderFor(path string) (string, error) {
	return cache.Path("jupyter", "paths", fmt.Sprintf("%.8x", sha256.Sum256([]byte(path))))
}

func describeKernel(dir string, command ...string) error {
	spec, err := json.Marshal(map[string]any{"argv": command, "display_name": "Go (gonb)", "language": "go", "interrupt_mode": "message"})
	if err != nil {
		return err
	}
	dir = filepath.Join(dir, "kernels", "gonb")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return cache.WriteFile(filepath.Join(dir, "kernel.json"), spec)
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
