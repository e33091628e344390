package molecule

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/grwnn/grwnn/internal/cache"
)

//go:embed molecule.py
var script string

// process is a Python that runs the script. The zero value has not started.
type process struct {
	cmd        *exec.Cmd
	requests   io.Writer
	answers    *bufio.Reader
	complaints bytes.Buffer
}

func (p *process) start(ctx context.Context, extra Extra) error {
	if _, err := RDKit.Ensure(ctx, os.Stderr); err != nil {
		return err
	}
	cmd := exec.Command(cache.Python(), "-I", "-c", script, string(extra))
	cmd.Env = append(os.Environ(), "OPENBLAS_NUM_THREADS=1") // or numpy starts a thread for each core in each process
	cmd.Stderr = &p.complaints
	requests, inErr := cmd.StdinPipe()
	answers, outErr := cmd.StdoutPipe()
	if err := cmp.Or(inErr, outErr, cmd.Start()); err != nil {
		return fmt.Errorf("starting RDKit: %w", err)
	}
	p.cmd, p.requests, p.answers = cmd, requests, bufio.NewReader(answers)
	return nil
}

// ask sends a line and returns the line that answers it. The place names the request in an error.
func (p *process) ask(ctx context.Context, extra Extra, request []byte, place string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if p.cmd == nil {
		if err := p.start(ctx, extra); err != nil {
			return nil, err
		}
	}
	running := p.cmd.Process
	defer context.AfterFunc(ctx, func() { _ = running.Kill() })()
	_, _ = p.requests.Write(append(request, '\n')) // if that fails, so does the reading
	answer, err := p.answers.ReadBytes('\n')
	if err != nil {
		ending := p.stop()
		return nil, cmp.Or(ctx.Err(), fmt.Errorf("RDKit stopped among the %s: %w\n%s", place, cmp.Or(ending, err), bytes.TrimSpace(p.complaints.Bytes())))
	}
	return answer, nil
}

// stop returns how the process has ended.
func (p *process) stop() error {
	if p.cmd == nil {
		return nil
	}
	cmd := p.cmd
	p.cmd = nil
	_ = cmd.Process.Kill() // it may have ended already
	return cmd.Wait()
}
