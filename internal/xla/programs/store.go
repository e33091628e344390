package programs

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/grwnn/grwnn/internal/cache"
)

// Folder is the programs' place in the cache. Each is one entry, named by its key.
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

// entryOf is private, since a program may hold the graphs that it was built for.
func entryOf(key string) cache.Entry { return cache.Entry{Folder: Folder, Name: key, Private: true} }

// read returns nil if the entry is missing or damaged.
func read(key string) (program []byte) {
	found := entryOf(key).Read(func(content *io.SectionReader) error {
		program = make([]byte, content.Size())
		_, err := io.ReadFull(content, program)
		return err
	})
	path, err := entryOf(key).Path()
	if !found || err != nil {
		return nil
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // marks it as used; a read-only cache serves without
	return program
}

// write replaces an entry, and keeps the folder within the limit.
func write(key string, program []byte, limit int64) error {
	if int64(len(program)+cache.ChecksumSize) > limit {
		return nil
	}
	dir, err := cache.Path(Folder)
	if err != nil {
		return err
	}
	err = entryOf(key).Write(func(file io.Writer) error {
		_, err := file.Write(program)
		return err
	})
	if err != nil {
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
