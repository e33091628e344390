// Package jupyter sets up JupyterLab with the GoNB kernel inside the cache, starts it, and executes
// notebooks.
package jupyter

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// The tools, in the order in which they are set up.
var (
	lab       = cache.PythonPackage("JupyterLab", "jupyterlab-4.6.4", "jupyterlab==4.6.4", "nbconvert==7.17.2", "latex2mathml==3.81.1", "psutil==7.2.2")
	kernel    = cache.Package{Title: "the GoNB kernel", Folder: "gonb-0.11.5-" + mendsDigest(), Install: installKernel}
	goimports = goTool("goimports", "golang.org/x/tools/cmd/goimports", "v0.54.0")
	gopls     = goTool("gopls", "golang.org/x/tools/gopls", "v0.25.0")
)

// Tools lists what Setup installs for JupyterLab.
func Tools() []cache.Package { return []cache.Package{lab, kernel, goimports, gopls} }

// goTool is a tool that reads only the Go that it was built with, so raise its version with [Toolchain].
func goTool(name, path, version string) cache.Package {
	return cache.Package{Title: name, Folder: name + "-" + version, Install: func(ctx context.Context, dir string) error {
		return cache.Run(ctx, []string{"GOBIN=" + filepath.Join(dir, "bin")}, "go", "install", path+"@"+version)
	}}
}

// Jupyter is a finished set-up.
type Jupyter struct {
	// Notebooks is the folder of the project's notebooks.
	Notebooks string

	source string
	static string   // the folder of the playground
	path   []string // the folders before the user's PATH

	cellVariables map[string]string // what cells need in their environment, under any Jupyter
	env           []string          // the whole environment of our own Jupyter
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
	if err := cache.ForgetFailures(); err != nil { // the user asks for the plugin now
		return nil, err
	}
	if _, err := backend.Open(ctx); err != nil {
		return nil, err
	}
	j := &Jupyter{Notebooks: filepath.Join(source, "notebooks"), source: source}
	for _, tool := range Tools() {
		if tool.Folder == gopls.Folder && !completion {
			continue
		}
		dir, err := tool.Ensure(ctx, progress)
		if err != nil {
			return nil, err
		}
		if tool.Folder != lab.Folder { // cells should find the user's Python, which may hold a CUDA plugin
			j.path = append(j.path, filepath.Join(dir, "bin"))
		}
	}
	fmt.Fprintln(progress, "Compiling the packages that cells import")
	if err := cache.Run(ctx, nil, "go", "-C", source, "build", "./notebooks/...", "./grwnn/..."); err != nil {
		return nil, err
	}
	j.static, err = buildPlayground(ctx, source)
	if err != nil {
		return nil, err
	}
	kernels, err := folderFor(source)
	if err != nil {
		return nil, err
	}
	if err := describeKernel(kernels, map[string]string{}, relayedGoNB(source)...); err != nil {
		return nil, err
	}
	j.cellVariables, err = cellVariables(source, state)
	if err != nil {
		return nil, err
	}

	j.env = append(os.Environ(), "JUPYTER_PATH="+kernels)
	// These settings hide test files from the file browser, and turn off the question about news.
	j.env = append(j.env, "JUPYTER_CONFIG_PATH="+filepath.Join(source, "internal", "jupyter", "config"))
	for _, name := range []string{"JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR", "NPM_CONFIG_CACHE"} {
		j.env = append(j.env, name+"="+filepath.Join(state, strings.ToLower(name)))
	}
	for name, value := range j.cellVariables {
		j.env = append(j.env, name+"="+value)
	}
	return j, nil
}

func cellVariables(source, state string) (variables map[string]string, err error) {
	variables = map[string]string{
		sourceVariable: source,
		"GRWNN_CACHE":  filepath.Dir(state),
		"GOPLSCACHE":   filepath.Join(state, "goplscache"),
	}
	if toolchain := os.Getenv("GOTOOLCHAIN"); toolchain != "" {
		variables["GOTOOLCHAIN"] = toolchain
	}
	if dir := os.Getenv("GRWNN_DATA"); dir != "" {
		variables["GRWNN_DATA"], err = filepath.Abs(dir) // cells run in another folder
	}
	return variables, err
}
