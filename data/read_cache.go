package data

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/cache"
)

const (
	// worthCaching is the size of an archive that takes about half a second to parse.
	worthCaching = 2 << 20
	// parsedVersion rises whenever a reader or parsedGraph changes.
	parsedVersion = 5
)

// cached returns a dataset from the cache, by the content of the files that it is read from, or parses
// it and puts it there. The cache only saves time, so any fault with it leads to parsing.
func cached(names []string, options ReadOptions, parse func() (*Dataset, error)) (*Dataset, error) {
	path, err := parsedPath(names, options)
	if err != nil {
		return parse()
	}
	if d, err := readParsed(path); err == nil {
		return d, nil
	}
	d, err := parse()
	if err == nil {
		_ = writeParsed(path, d)
	}
	return d, err
}

func parsedPath(names []string, options ReadOptions) (string, error) {
	hash := sha256.New()
	fmt.Fprintf(hash, "%d %#v", parsedVersion, options)
	for _, name := range names {
		file, err := os.Open(name)
		if err != nil {
			return "", err
		}
		size, err := io.Copy(hash, file)
		if err := errors.Join(err, file.Close()); err != nil {
			return "", err
		}
		fmt.Fprintln(hash, filepath.Base(name), size)
	}
	return cache.Path("parsed", fmt.Sprintf("%x.gob", hash.Sum(nil)[:16]))
}

func writeParsed(path string, d *Dataset) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return cache.Write(path, func(file io.Writer) error {
		checksum := crc32.NewIEEE()
		err := d.encode(io.MultiWriter(file, checksum))
		return errors.Join(err, binary.Write(file, binary.LittleEndian, checksum.Sum32()))
	})
}

func readParsed(path string) (*Dataset, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	const intact = 0x2144DF1C // the CRC-32 of any bytes that end in their own
	checksum := crc32.NewIEEE()
	size, err := io.Copy(checksum, file)
	if err != nil || checksum.Sum32() != intact {
		return nil, errors.New("damaged")
	}
	d := &Dataset{}
	return d, d.decode(bufio.NewReader(io.NewSectionReader(file, 0, size)))
}
