// Package jupyter sets up JupyterLab with the GoNB kernel inside the cache, starts it, and executes
// notebooks.
package jupyter

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/cache"
)

// The tools, in the order in which they are set up.
var (
	lab       = cache.PythonPackage("JupyterLab", "jupyterlab-4.6.4", "jupyterlab==4.6.4", "nbconvert==7.17.2", "latex2mathml==3.81.1")
	kernel    = cache.Package{Title: "the GoNB kernel", Folder: "gonb-0.11.3", Install: installKernel}
	goimports = goTool("goimports", "golang.org/x/tools/cmd/goimports", "v0.53.0")
	gopls     = goTool("gopls", "golang.org/x/tools/gopls", "v0.23.0")
)

// Tools lists what Setup installs for JupyterLab.
func Tools() []cache.Package { return []cache.Package{lab, kernel, goimports, gopls} }

func goTool(name, path, version string) cache.Package {
	return cache.Package{Title: name, Folder: name + "-" + version, Install: func(ctx context.Context, dir string) error {
		return cache.Run(ctx, []string{"GOBIN=" + filepath.Join(dir, "bin")}, "go", "install", path+"@"+version)
	}}
}

// installKernel builds the GoNB that go.mod names, and describes it to Jupyter.
func installKernel(ctx context.Context, dir string) error {
	source, err := Source(ctx)
	if err != nil {
		return err
	}
	// A cell's workspace needs more of the modules than a build does, and must find them offline.
	if err := cache.Run(ctx, nil, "go", "-C", source, "mod", "download"); err != nil {
		return err
	}
	if err := cache.Run(ctx, nil, "go", "-C", source, "build", "-o", filepath.Join(dir, "bin", "gonb"), "github.com/janpfeifer/gonb"); err != nil {
		return err
	}
	spec, err := json.Marshal(map[string]any{
		"argv":         []string{"gonb", "--kernel", "{connection_file}", "--raw_error"},
		"display_name": "Go (gonb)", "language": "go", "interrupt_mode": "message",
	})
	if err != nil {
		return err
	}
	specDir := filepath.Join(dir, "kernels", "gonb")
	return errors.Join(os.MkdirAll(specDir, 0o755), os.WriteFile(filepath.Join(specDir, "kernel.json"), spec, 0o644))
}

// Jupyter is a finished set-up.
type Jupyter struct {
	// Notebooks is the folder of the project's notebooks.
	Notebooks string

	python string
	env    []string
}

// Setup installs whatever is missing, and compiles the packages that cells import. Without
// completion it leaves out gopls, which only a person at the keyboard needs.
func Setup(ctx context.Context, completion bool, progress io.Writer) (*Jupyter, error) {
	source, err := Source(ctx)
	if err != nil {
		return nil, err
	}
	state, err := cache.Path("jupyter")
	if err != nil {
		return nil, err
	}
	if _, err := backend.Open(ctx); err != nil {
		return nil, err
	}
	dirs, path := map[string]string{}, ""
	for _, tool := range Tools() {
		if tool.Folder == gopls.Folder && !completion {
			continue
		}
		if dirs[tool.Folder], err = tool.Ensure(ctx, progress); err != nil {
			return nil, err
		}
		if tool.Folder != lab.Folder { // cells should find the user's Python, which may hold a CUDA plugin
			path += filepath.Join(dirs[tool.Folder], "bin") + string(filepath.ListSeparator)
		}
	}
	fmt.Fprintln(progress, "Compiling the packages that cells import")
	if err := cache.Run(ctx, nil, "go", "-C", source, "build", "./notebooks/...", "./grwnn/..."); err != nil {
		return nil, err
	}

	j := &Jupyter{Notebooks: filepath.Join(source, "notebooks"), python: cache.Python()}
	j.env = append(os.Environ(), sourceVariable+"="+source, "PATH="+path+os.Getenv("PATH"), "JUPYTER_PATH="+dirs[kernel.Folder],
		"GRWNN_CACHE="+filepath.Dir(state))
	for _, name := range []string{"JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "GOPLSCACHE", "NPM_CONFIG_CACHE"} {
		j.env = append(j.env, name+"="+filepath.Join(state, strings.ToLower(name)))
	}
	if dir := os.Getenv("GRWNN_DATA"); dir != "" { // cells run in another folder
		if dir, err = filepath.Abs(dir); err != nil {
			return nil, err
		}
		j.env = append(j.env, "GRWNN_DATA="+dir)
	}
	return j, nil
}
