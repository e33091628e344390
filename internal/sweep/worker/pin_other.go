//go:build !linux

package worker

import "os/exec"

func startOn(child *exec.Cmd, _, _ int) error { return child.Start() }
