package cache

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Run runs a step of an installation, with env added to the environment. Its output is shown only
// if it fails.
func Run(ctx context.Context, env []string, program string, args ...string) error {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil {
		lines := strings.Split(strings.TrimSpace(string(output)), "\n")
		return fmt.Errorf("%s: %w\n%s", filepath.Base(program), err, strings.Join(lines[max(0, len(lines)-12):], "\n"))
	}
	return nil
}

// Pip runs `pip install` with the user's index settings, and without pip's own cache.
func Pip(ctx context.Context, python string, args ...string) error {
	return Run(ctx, []string{"PIP_USER=0", "PIP_REQUIRE_VIRTUALENV=0"}, python, append([]string{"-m", "pip", "install",
		"--no-cache-dir", "--disable-pip-version-check", "--no-input", "--quiet", "--retries=2"}, args...)...)
}
