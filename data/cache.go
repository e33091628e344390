package data

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/cache"
)

const (
	// worthCaching is the size of an archive that takes about half a second to parse.
	worthCaching = 2 << 20
	// parsedVersion rises whenever a reader or parsedGraph changes.
	parsedVersion = 7
)

// cached returns a dataset from the cache, by the content of the files that it is read from, or parses
// it and puts it there. The cache only saves time, so any fault with it leads to parsing.
func cached(names []string, options ReadOptions, parse func() (*Dataset, error)) (*Dataset, error) {
	entry, err := parsedEntry(names, options)
	if err != nil {
		return parse()
	}
	d := &Dataset{}
	if entry.Read(func(content *io.SectionReader) error { return d.decode(content) }) {
		return d, nil
	}
	d, err = parse()
	if err == nil {
		_ = entry.Write(d.encode)
	}
	return d, err
}

func parsedEntry(names []string, options ReadOptions) (cache.Entry, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %#v", parsedVersion, options)
	for _, name := range names {
		file, err := os.Open(name)
		if err != nil {
			return cache.Entry{}, err
		}
		size, err := io.Copy(hash, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return cache.Entry{}, err
		}
		fmt.Fprintln(hash, filepath.Base(name), size)
	}
	return cache.Entry{Folder: "parsed", Name: fmt.Sprintf("%x.gob", hash.Sum(nil)[:16])}, nil
}
