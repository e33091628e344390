package data

import (
	"fmt"
	"io"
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
	maxWeight   = 1e12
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
