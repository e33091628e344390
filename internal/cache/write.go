package cache

import (
	"bufio"
	"cmp"
	"io"
	"os"

	"github.com/natefinch/atomic"
)

// WriteFile is Write for content that is in memory.
func WriteFile(name string, content []byte) error {
	return Write(name, func(w io.Writer) error {
		_, err := w.Write(content)
		return err
	})
}

// Write replaces a file in one step by what fill writes, so that no reader and no crash sees a part
// of it. A new file is readable by all, and an old one keeps its permissions.
func Write(name string, fill func(io.Writer) error) error {
	_, missing := os.Stat(name)
	if err := writePrivate(name, fill); err != nil || missing == nil {
		return err
	}
	return os.Chmod(name, 0o644)
}

// writePrivate is Write, but a new file is readable by its owner only.
func writePrivate(name string, fill func(io.Writer) error) error {
	r, w := io.Pipe()
	defer r.Close()
	go func() {
		buffer := bufio.NewWriterSize(w, 1<<16)
		w.CloseWithError(cmp.Or(fill(buffer), buffer.Flush()))
	}()
	return atomic.WriteFile(name, r)
}
