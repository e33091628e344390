package cache

import (
	"bytes"
	"os"

	"github.com/natefinch/atomic"
)

// WriteFile replaces a file in one step, so that no reader and no crash sees a part of it.
// A new file is readable by all, and an old one keeps its permissions.
func WriteFile(name string, content []byte) error {
	_, missing := os.Stat(name)
	if err := atomic.WriteFile(name, bytes.NewReader(content)); err != nil || missing == nil {
		return err
	}
	return os.Chmod(name, 0o644)
}
