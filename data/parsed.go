package data

import (
	"bufio"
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
	parsedVersion = 2
)

// parsedDataset comes first in a cached file. Its graphs follow one by one, and then a checksum.
type parsedDataset struct {
	Name               string
	Graphs             int
	Columns            *Columns
	Classes            []int
	ClassNames, Groups []string
	Values             []float64
	Words              [][]string
	Folds              *Folds
	Skipped            []Skipped
	Notices            []string
}

type parsedGraph struct {
	Name                   string
	Labels, EdgeLabels     [][]int
	Attributes             *mat.Dense
	VertexNames            []string
	Directed               bool
	Tokens, First, Columns []int32
	Weights                []float64
}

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
		w := gob.NewEncoder(io.MultiWriter(file, checksum))
		err := w.Encode(parsedDataset{d.Name, len(d.Graphs), d.Graphs[0].Columns, d.Classes, d.ClassNames, d.Groups, d.Values, d.Words, d.Folds, d.Skipped, d.Notices})
		for i := 0; i < len(d.Graphs) && err == nil; i++ {
			g := d.Graphs[i]
			err = w.Encode(parsedGraph{g.Name, g.Labels, g.EdgeLabels, g.Attributes, g.VertexNames, g.directed, g.Tokens, g.first, g.columns, g.weights})
		}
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
	r, h := gob.NewDecoder(bufio.NewReader(io.NewSectionReader(file, 0, size))), parsedDataset{}
	err = r.Decode(&h)
	d := &Dataset{Name: h.Name, Classes: h.Classes, ClassNames: h.ClassNames, Groups: h.Groups, Values: h.Values, Words: h.Words, Folds: h.Folds, Skipped: h.Skipped, Notices: h.Notices}
	for err == nil && len(d.Graphs) < h.Graphs {
		var g parsedGraph
		err = r.Decode(&g)
		d.Graphs = append(d.Graphs, &Graph{g.Name, g.Labels, g.Attributes, g.EdgeLabels, g.Tokens, g.VertexNames, h.Columns, g.Directed, g.First, g.Columns, g.Weights})
	}
	return d, err
}
