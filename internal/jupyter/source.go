package jupyter

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

const (
	module = "github.com/grwnn/grwnn"
	// sourceVariable tells the kernel where the module's source is.
	sourceVariable = "GRWNN_SOURCE"
)

// Version returns the module's version as Go stamped it into this program.
func Version() string {
	if info, stamped := debug.ReadBuildInfo(); stamped && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}

// Source returns the folder of the module's source, which cells are compiled against. That is the first of:
// what $GRWNN_SOURCE names, the clone around the working folder, the release archive around this program,
// the folder that it was built from, and its version in Go's module cache.
//
// It calls [SelectGo] first, so that whoever has the source can also build it.
func Source(ctx context.Context) (string, error) {
	if _, err := SelectGo(ctx); err != nil {
		return "", err
	}
	program, _ := os.Executable() // where it is not known, the other places remain
	_, thisFile, _, _ := runtime.Caller(0)
	for _, near := range []string{os.Getenv(sourceVariable), ".", filepath.Dir(program), filepath.Dir(thisFile)} {
		if near == "" {
			continue
		}
		output, err := exec.CommandContext(ctx, "go", "-C", near, "list", "-m", "-f", "{{.Dir}}", module).Output()
		if dir := strings.TrimSpace(string(output)); err == nil && dir != "" {
			return dir, nil
		}
	}
	var fetched struct{ Dir string }
	output, _ := exec.CommandContext(ctx, "go", "-C", os.TempDir(), "mod", "download", "-json", module+"@"+Version()).Output()
	if json.Unmarshal(output, &fetched) != nil || fetched.Dir == "" {
		return "", errors.New("the project's source was not found: run this in a clone, or set " + sourceVariable + " to one")
	}
	return fetched.Dir, nil
}

// Place chooses the folder that Lab serves, and puts the project's notebooks into it.
//
// With no dir that is the clone's own if the working folder is in the clone, and otherwise "notebooks",
// which gets those that it lacks. A named folder gets them only if it has no notebook at all, since it may be a
// students' copy. No file is ever replaced: differing names those that are not the project's any more.
func (j *Jupyter) Place(dir string) (differing []string, err error) {
	own, named := j.Notebooks, dir != ""
	if !named {
		if dir = "notebooks"; within(filepath.Dir(own)) {
			return nil, nil
		}
	}
	if j.Notebooks, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	if named && len(notebooksIn(dir)) > 0 {
		return nil, nil
	}
	for _, name := range notebooksIn(own) {
		text, err := os.ReadFile(filepath.Join(own, name))
		if err != nil {
			return nil, err
		}
		old, err := os.ReadFile(filepath.Join(dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			err = cache.WriteFile(filepath.Join(dir, name), text)
		} else if !bytes.Equal(old, text) {
			differing = append(differing, name)
		}
		if err != nil {
			return nil, err
		}
	}
	return differing, nil
}

func notebooksIn(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), "*.ipynb") // only a bad pattern is an error
	return names
}

// within reports whether the working folder is root or lies below it.
func within(root string) bool {
	here, _ := os.Getwd() // a folder that is gone lies nowhere
	here, _ = filepath.EvalSymlinks(here)
	root, _ = filepath.EvalSymlinks(root)
	path, err := filepath.Rel(root, here)
	return err == nil && filepath.IsLocal(path)
}
