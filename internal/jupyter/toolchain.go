package jupyter

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"strings"
)

// Toolchain is the Go that is fetched where the machine's own is older than go.mod allows.
const Toolchain = "go1.27.3"

// SelectGo sees to it that every go command which this process starts from now on, or a cell does,
// can build the project. It returns the version of that Go.
//
// go.mod alone cannot do this: GOTOOLCHAIN=local overrules it, and GoNB and `go install` work outside the module.
func SelectGo(ctx context.Context) (string, error) {
	oldest := version.Lang(Toolchain)
	found, err := goVersion(ctx)
	if err == nil && version.Compare(found, oldest) < 0 {
		if err := os.Setenv("GOTOOLCHAIN", Toolchain); err != nil {
			return "", err
		}
		found, err = goVersion(ctx) // Go fetches it into the module cache, once
	}
	if err == nil && version.Compare(found, oldest) < 0 {
		err = fmt.Errorf("%s cannot fetch it", found)
	}
	if err != nil {
		return "", fmt.Errorf("notebook cells need %s or later, from https://go.dev/dl: %w", oldest, err)
	}
	return found, nil
}

// goVersion asks outside any module, whose go.mod could select another version.
func goVersion(ctx context.Context) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, "go", "env", "GOVERSION")
	cmd.Dir, cmd.Stderr = os.TempDir(), &complaint
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%w %s", err, strings.TrimSpace(complaint.String()))
	}
	// A version may be followed by its experiments, as in "go1.27.3 X:simd".
	found, _, _ := strings.Cut(strings.TrimSpace(string(output)), " ")
	return found, nil
}
