package programs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/natefinch/atomic"

	"github.com/grwnn/grwnn/internal/cache"
)

// Folder is the programs' place in the cache. Each is one file, named by its key: a checksum of the
// key and the program, and then the program.
const Folder = "programs"

// Share gives another cache folder this cache's programs, and the tools that they were compiled by.
func Share(other string) error {
	for name, mode := range map[string]fs.FileMode{"tools": 0o755, Folder: 0o700} {
		shared, err := cache.Path(name)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(shared, mode); err != nil {
			return err
		}
		if err := os.Symlink(shared, filepath.Join(other, name)); err != nil {
			return err
		}
	}
	return nil
}

// sizeLimit returns the most bytes that the folder may hold.
func sizeLimit() (int64, error) {
	text := cmp.Or(os.Getenv("GRWNN_PROGRAMS_MB"), "1024")
	megabytes, err := strconv.ParseUint(text, 10, 32)
	if err != nil {
		return 0, fmt.Errorf("GRWNN_PROGRAMS_MB is %q, which is not a whole number of megabytes", text)
	}
	return int64(megabytes) << 20, nil
}

func checksum(key string, program []byte) string { return keyOf([]byte(key), program) }

const checksumLength = 2 * sha256.Size

// read returns nil if the entry is missing or damaged.
func read(key string) []byte {
	name, err := cache.Path(Folder, key)
	if err != nil {
		return nil
	}
	entry, err := os.ReadFile(name)
	if err != nil || len(entry) < checksumLength {
		return nil
	}
	program := entry[checksumLength:]
	if string(entry[:checksumLength]) != checksum(key, program) {
		return nil
	}
	_ = os.Chtimes(name, time.Time{}, time.Now()) // marks it as used; a read-only cache serves without
	return program
}

// write replaces an entry in one step. Only its owner can read it, since a program may hold the
// graphs that it was built for.
func write(key string, program []byte, limit int64) error {
	if int64(checksumLength+len(program)) > limit {
		return nil
	}
	dir, err := cache.Path(Folder)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	entry := io.MultiReader(strings.NewReader(checksum(key, program)), bytes.NewReader(program))
	if err := atomic.WriteFile(filepath.Join(dir, key), entry); err != nil {
		return err
	}
	return trim(dir, limit)
}

// trim keeps the most recently used files that fit the limit. Other processes may be doing the same.
func trim(dir string, limit int64) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	var files []fs.FileInfo
	for _, entry := range entries {
		if file, err := entry.Info(); err == nil {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, file := range files {
		total += file.Size()
		if total > limit {
			_ = os.Remove(filepath.Join(dir, file.Name())) // it may be gone already
		}
	}
	return nil
}
