package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/grwnn/grwnn/internal/cache"
)

// Merge copies the records of another store, or of another cache, that the local folder lacks or has
// damaged. It goes on past a record that it cannot read, and names each in its error.
func (s Store) Merge(dir string) (added, known int, err error) {
	if info, err := os.Stat(filepath.Join(dir, "records")); err == nil && info.IsDir() {
		dir = filepath.Join(dir, "records")
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return 0, 0, err
	}
	entries = slices.DeleteFunc(entries, func(e os.DirEntry) bool {
		return !strings.HasSuffix(e.Name(), suffix) || strings.HasPrefix(e.Name(), ".") // such as macOS adds to an archive
	})
	if len(entries) == 0 {
		return 0, 0, fmt.Errorf("%s holds no records", dir)
	}
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return 0, 0, err
	}
	for _, e := range entries {
		from, to := filepath.Join(dir, e.Name()), filepath.Join(s.Dir, e.Name())
		packed, failure := readWhole(from)
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("%s was left out: %w", from, failure))
		} else if _, own := readWhole(to); own == nil || errors.Is(own, errNewer) {
			known++
		} else if failure := cache.WriteFile(to, packed); failure != nil {
			return added, known, errors.Join(err, failure)
		} else {
			added++
		}
	}
	return added, known, err
}

// readWhole returns a file's bytes if they are a record.
func readWhole(name string) ([]byte, error) {
	packed, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return packed, decode(packed, &struct{}{})
}
