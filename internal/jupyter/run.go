package jupyter

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"time"
)

// StartNotebook is where JupyterLab opens.
const StartNotebook = "00-start.ipynb"

// command runs a Python module of the set-up. When ctx ends, it may first stop its kernels.
func (j *Jupyter) command(ctx context.Context, module string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, j.python, append([]string{"-m", module}, args...)...)
	cmd.Env, cmd.WaitDelay = j.env, 15*time.Second
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	return cmd
}

// Lab returns the command that serves the notebooks on loopback, with a token. An option of the
// form --name=value replaces the one of the same name.
func (j *Jupyter) Lab(ctx context.Context, options ...string) *exec.Cmd {
	for _, option := range []string{
		"--ServerApp.ip=127.0.0.1",
		"--ServerApp.root_dir=" + j.Notebooks,
		"--ServerApp.allow_root=True",
		"--ServerApp.answer_yes=True",
		"--LabApp.default_url=/lab/tree/" + StartNotebook,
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
// compile, panics or exits with a fault is an error.
func (j *Jupyter) Execute(ctx context.Context, notebook *Notebook) (*Notebook, error) {
	text, err := json.Marshal(notebook)
	if err != nil {
		return nil, err
	}
	cmd := j.command(ctx, "nbconvert", "--to=notebook", "--execute", "--stdin", "--stdout", "--log-level=ERROR",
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
		if stderr := cell.stderr(); failure.MatchString(stderr) {
			return nil, fmt.Errorf("cell %d failed:\n%s", i+1, stderr)
		}
	}
	return executed, nil
}

// failure is how GoNB reports a cell's end, in text alone: it tells Jupyter that all went well.
var failure = regexp.MustCompile(`(?m)(exit status \d+|signal: .+)$`)
