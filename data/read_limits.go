package data

import (
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
)

// Past these limits a reader refuses, before it allocates.
const (
	maxLineBytes = 16 << 20
	// maxUnpacked bounds a TU or OGB table, which is read as a stream.
	maxUnpacked = 4 << 30
	// maxDocument bounds a file of any other format, whose text takes several times its size in memory.
	maxDocument = 1 << 30
	// maxVertices bounds a graph, and a dataset that only states its number of vertices.
	maxVertices = 1 << 27
	// maxUnlisted bounds the vertices that other files only count, and that no edge or feature mentions.
	maxUnlisted = 1 << 20
	// maxCells bounds the rows times the columns of all vertices, edges or graphs.
	maxCells      = 1 << 28
	maxMatrixRows = 1 << 13
	maxWeight     = 1e12
)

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

func checkMatrixRows(n int) error {
	if n > maxMatrixRows {
		return fmt.Errorf("a matrix of %d rows is above the limit of %d: write its edges as a list", n, maxMatrixRows)
	}
	return nil
}
