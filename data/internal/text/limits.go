package text

import (
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
)

// Past these limits a reader refuses, before it allocates.
const (
	maxLineBytes = 16 << 20
	// maxStreamBytes bounds a TU or OGB table, which is read as a stream.
	maxStreamBytes = 4 << 30
	// MaxFileBytes bounds a file that is not read as a stream, whose text takes several times its size in memory.
	MaxFileBytes = 1 << 30
)

// longestLine lets all of a .json file be one line.
func longestLine(name string) int {
	if Extension(name) == ".json" {
		return MaxFileBytes + 1
	}
	return maxLineBytes
}

// limited fails where io.LimitReader would end in silence.
type limited struct {
	r           io.Reader
	read, limit int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.r.Read(p)
	if l.read += int64(n); l.read > l.limit {
		return 0, tooLarge(l.limit)
	}
	return n, err
}

func tooLarge(limit int64) error {
	return fmt.Errorf("unpacked, it is larger than the limit of %d MiB", limit>>20)
}

// mostInflation is the most times that gzip's data can grow when it is unpacked.
const mostInflation = 1032

// checkUnpackedSize runs through a gzip file that could be above the limit, and keeps none of it.
// It leaves any other fault to the reader, which knows the line.
func checkUnpackedSize(files fs.FS, name string, packed, limit int64) error {
	if packed*mostInflation <= limit {
		return nil
	}
	file, err := files.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return err
	}
	if size, _ := io.Copy(io.Discard, io.LimitReader(unpacked, limit+1)); size > limit {
		return tooLarge(limit)
	}
	return nil
}
