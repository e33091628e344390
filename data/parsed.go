package data

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/gob"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/internal/cache"
)

const (
	// worthCaching is the size of an archive that takes about half a second to parse.
	worthCaching = 2 << 20
	// parsedVersion rises whenever a reader or parsedGraph changes.
	parsedVersion = 1
)

type parsedGraph struct {
	Name           string
	Labels         [][]int
	Attributes     *mat.Dense
	Directed       bool
	First, Columns []int32
	Weights        []float64
}

// cached returns the dataset of an archive from the cache, by the archive's content, or parses it
// and puts it there. The cache only saves time, so any fault with it leads to parsing.
func cached(name string, options ReadOptions, parse func() (*Dataset, error)) (*Dataset, error) {
	path, err := parsedPath(name, options)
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

func parsedPath(name string, options ReadOptions) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	fmt.Fprintln(hash, parsedVersion, options)
	if _, err := io.Copy(hash, file); err != nil {
		return "", err
	}
	return cache.Path("parsed", fmt.Sprintf("%x.gob", hash.Sum(nil)[:16]))
}

// writeParsed writes the dataset without its graphs, then each of them, and a checksum.
func writeParsed(path string, d *Dataset) error {
	var text bytes.Buffer
	w := gob.NewEncoder(&text)
	values := []any{parsedDataset{d.Name, len(d.Graphs), d.Classes, d.ClassNames, d.Notices}}
	for _, g := range d.Graphs {
		values = append(values, parsedGraph{g.Name, g.Labels, g.Attributes, g.directed, g.first, g.columns, g.weights})
	}
	for _, value := range values {
		if err := w.Encode(value); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return cache.WriteFile(path, binary.BigEndian.AppendUint32(text.Bytes(), crc32.ChecksumIEEE(text.Bytes())))
}

type parsedDataset struct {
	Name                string
	Graphs              int
	Classes             []int
	ClassNames, Notices []string
}

func readParsed(path string) (*Dataset, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	end := len(text) - crc32.Size
	if end < 0 || binary.BigEndian.Uint32(text[end:]) != crc32.ChecksumIEEE(text[:end]) {
		return nil, errors.New("damaged")
	}
	r, head := gob.NewDecoder(bytes.NewReader(text[:end])), parsedDataset{}
	err = r.Decode(&head)
	d := &Dataset{Name: head.Name, Classes: head.Classes, ClassNames: head.ClassNames, Notices: head.Notices}
	for err == nil && len(d.Graphs) < head.Graphs {
		var g parsedGraph
		err = r.Decode(&g)
		d.Graphs = append(d.Graphs, &Graph{g.Name, g.Labels, g.Attributes, g.Directed, g.First, g.Columns, g.Weights})
	}
	return d, err
}
