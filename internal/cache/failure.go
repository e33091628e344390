package cache

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// failureSuffix ends the name of the file, beside a package's folder, that says why it was not installed.
const failureSuffix = ".failed"

// recentFailure returns the error of the last attempt to install into dir, if its Pause is not over.
func (p Package) recentFailure(dir string) error {
	file, err := os.Stat(dir + failureSuffix)
	if err != nil || time.Since(file.ModTime()) >= p.Pause {
		return nil
	}
	reason, err := os.ReadFile(dir + failureSuffix)
	if err != nil {
		return nil // another process has just forgotten it
	}
	return fmt.Errorf("setting up %s failed at %s, and `grwnn doctor` tries again: %s", p.Title, file.ModTime().Format(time.DateTime), reason)
}

// noteFailure first removes what the attempt left, which may have filled the disk.
func noteFailure(dir string, failure error) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return WriteFile(dir+failureSuffix, []byte(failure.Error()))
}

// ForgetFailures ends the Pause of every package.
func ForgetFailures() error {
	tools, err := Path("tools")
	if err != nil {
		return err
	}
	names, _ := fs.Glob(os.DirFS(tools), "*"+failureSuffix) // the pattern is sound
	for _, name := range names {
		err := os.Remove(filepath.Join(tools, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
