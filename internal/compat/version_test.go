package compat

import (
	"os/exec"
	"runtime/debug"
	"strings"
	"testing"
)

func TestOnlyOneGoMLXIsAccepted(t *testing.T) {
	inUse, err := exec.Command("go", "list", "-m", "-f", "{{.Version}}", gomlxPath).Output()
	if err != nil {
		t.Fatal(err)
	}
	if err := checkModules([]*debug.Module{{Path: gomlxPath, Version: strings.TrimSpace(string(inUse))}}); err != nil {
		t.Error(err)
	}
	if err := checkModules([]*debug.Module{{Path: gomlxPath, Version: "v0.28.0"}}); err == nil || !strings.Contains(err.Error(), gomlxPath+"@"+gomlxVersion) {
		t.Error(err)
	}
}
