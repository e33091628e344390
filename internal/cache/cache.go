// Package cache is the one folder that the project writes to unasked: plugins, Jupyter, downloads
// and new records. Any number of processes may share it.
package cache

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// Path returns an absolute path inside the cache: $GRWNN_CACHE, or grwnn in the user's cache folder.
func Path(names ...string) (string, error) {
	root := os.Getenv("GRWNN_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("no cache folder (set GRWNN_CACHE): %w", err)
		}
		root = filepath.Join(user, "grwnn")
	}
	return filepath.Abs(filepath.Join(root, filepath.Join(names...)))
}

// marker is written last into an installed folder.
const marker = ".complete"

// Package is something that is installed once, into a folder of its own.
type Package struct {
	// Title names it to the user.
	Title string
	// Folder names it in the cache. It includes the version, so that versions live side by side.
	Folder string
	// Needs is installed first, if it is not nil.
	Needs *Package
	// Pause is how long a failed installation is not tried again, by any process. It is for packages
	// that are installed unasked.
	Pause time.Duration
	// Install fills the empty folder dir.
	Install func(ctx context.Context, dir string) error
}

// Find returns the package's folder, and whether it is installed whole.
func (p Package) Find() (dir string, installed bool) {
	dir, err := Path("tools", p.Folder)
	if err != nil {
		return "", false
	}
	_, err = os.Stat(filepath.Join(dir, marker))
	return dir, err == nil
}

// Ensure installs the package unless it is there, and returns its folder. It waits for another
// process that is installing the same, and discards what an interrupted one left.
func (p Package) Ensure(ctx context.Context, progress io.Writer) (string, error) {
	if dir, installed := p.Find(); installed {
		return dir, nil
	}
	if p.Needs != nil {
		if _, err := p.Needs.Ensure(ctx, progress); err != nil {
			return "", err
		}
	}
	dir, err := Path("tools", p.Folder)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock := flock.New(dir + ".lock")
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked {
		fmt.Fprintf(progress, "Waiting for another process that is setting up %s\n", p.Title)
		if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
			return "", fmt.Errorf("setting up %s: %w", p.Title, err)
		}
	}
	if _, installed := p.Find(); installed {
		return dir, nil
	}
	if err := p.recentFailure(dir); err != nil {
		return "", err
	}
	err = p.install(ctx, dir, progress)
	if err != nil && p.Pause > 0 && ctx.Err() == nil {
		err = errors.Join(err, noteFailure(dir, err))
	}
	if err != nil {
		return "", fmt.Errorf("setting up %s: %w", p.Title, err)
	}
	return dir, nil
}

// install works in the final place, because a Python environment cannot be moved.
func (p Package) install(ctx context.Context, dir string, progress io.Writer) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	fmt.Fprintf(progress, "Setting up %s\n", p.Title)
	start, done := time.Now(), make(chan error, 1)
	go func() { done <- p.Install(ctx, dir) }()
	for {
		select {
		case <-time.After(10 * time.Second):
			fmt.Fprintf(progress, "  %s: still working, %.0f s\n", p.Title, time.Since(start).Seconds())
		case err := <-done:
			if err != nil {
				return err
			}
			fmt.Fprintf(progress, "  %s: ready after %.0f s\n", p.Title, time.Since(start).Seconds())
			return os.WriteFile(filepath.Join(dir, marker), nil, 0o644)
		}
	}
}
