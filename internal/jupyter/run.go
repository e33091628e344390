package jupyter

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/grwnn/grwnn/internal/cache"
)

// StartNotebook is where JupyterLab opens.
const StartNotebook = "00-start.ipynb"

// command runs a Python module of the set-up. When ctx ends, it may first stop its kernels.
func (j *Jupyter) command(ctx context.Context, module string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, cache.Python(), append([]string{"-m", module}, args...)...)
	path := strings.Join(append(slices.Clone(j.path), os.Getenv("PATH")), string(os.PathListSeparator))
	cmd.Env = append(slices.Clone(j.env), "PATH="+path)
	cmd.WaitDelay = 15 * time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// Lab returns the command that serves the notebooks on loopback, with a token. An option of the
// form --name=value replaces the one of the same name.
func (j *Jupyter) Lab(ctx context.Context, options ...string) *exec.Cmd {
	for _, option := range []string{
		"--ServerApp.ip=127.0.0.1",
		"--ServerApp.root_dir=" + j.Notebooks,
		"--ServerApp.extra_static_paths=" + j.static,
		"--ServerApp.allow_root=True",
		"--ServerApp.answer_yes=True",
		"--LabApp.default_url=/lab/tree/" + StartNotebook,
		// A login shell, which is the default, would set the PATH anew and lose grwnn.
		fmt.Sprintf(`--ServerApp.terminado_settings={"shell_command": [%q]}`, cmp.Or(os.Getenv("SHELL"), "sh")),
		// Nothing is asked of any other host.
		"--LabApp.news_url=None", "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate", "--LabApp.extension_manager=readonly",
	} {
		name, _, _ := strings.Cut(option, "=")
		if !strings.Contains(strings.Join(options, " "), name+"=") {
			options = append(options, option)
		}
	}
	return j.command(ctx, "jupyterlab", options...)
}

// Execute runs all cells of a notebook, and returns it with their outputs. A cell that does not
// compile, panics or exits with a fault is an error, unless it is tagged raises-exception.
func (j *Jupyter) Execute(ctx context.Context, notebook *Notebook) (*Notebook, error) {
	text, err := json.Marshal(notebook)
	if err != nil {
		return nil, err
	}
	cmd := j.command(ctx, "nbconvert", "--to=notebook", "--execute", "--stdin", "--stdout", "--log-level=ERROR", "--allow-errors",
		"--ExecutePreprocessor.timeout=540", "--ExecutePreprocessor.record_timing=False")
	var log bytes.Buffer
	cmd.Dir, cmd.Stdin, cmd.Stderr = j.Notebooks, bytes.NewReader(text), &log
	if text, err = cmd.Output(); err != nil {
		return nil, fmt.Errorf("%w\n%s", err, log.Bytes()[max(0, log.Len()-3000):])
	}
	executed := &Notebook{}
	if err := json.Unmarshal(text, executed); err != nil {
		return nil, err
	}
	for i, cell := range executed.Cells {
		if complaint, failed := cell.failure(); failed && !cell.Tagged("raises-exception") {
			return nil, fmt.Errorf("cell %d failed:\n%s", i+1, complaint)
		}
	}
	return executed, nil
}
