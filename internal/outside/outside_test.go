package outside

import (
	"os/exec"
	"strings"
	"testing"
)

const (
	module = "github.com/grwnn/grwnn"
	root   = "../.."
)

// call runs a command in a folder, and returns its standard output.
func call(t *testing.T, folder string, command ...string) string {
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
