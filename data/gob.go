package data

import (
	"bytes"
	"encoding/gob"
	"io"

	"github.com/grwnn/grwnn/data/internal/sparse"
)

// parsedDataset comes first in a stream. Its graphs follow one by one.
type parsedDataset struct {
	Rest    plainDataset // without the graphs
	Graphs  int
	Columns *Columns
}

// plainDataset has none of Dataset's methods, so package gob sends its fields.
type plainDataset Dataset

// parsedGraph adds the fields that package gob does not see in a Graph.
type parsedGraph struct {
	Rest     Graph // without the Columns
	Matrix   sparse.Matrix
	Molecule *moleculeSource
}

// GobEncode lets package gob send a valid dataset to another process of the same release. It is no
// format to store one in. All graphs arrive with the Columns of the first.
func (d *Dataset) GobEncode() ([]byte, error) {
	if err := d.Check(); err != nil {
		return nil, err
	}
	var stream bytes.Buffer
	err := d.encode(&stream)
	return stream.Bytes(), err
}

// GobDecode reads what GobEncode wrote.
func (d *Dataset) GobDecode(stream []byte) error { return d.decode(bytes.NewReader(stream)) }

func (d *Dataset) encode(stream io.Writer) error {
	w := gob.NewEncoder(stream)
	rest := plainDataset(*d)
	rest.Graphs = nil
	err := w.Encode(parsedDataset{rest, len(d.Graphs), d.Graphs[0].Columns})
	for i := 0; i < len(d.Graphs) && err == nil; i++ {
		g := *d.Graphs[i]
		g.Columns = nil
		err = w.Encode(parsedGraph{g, g.matrix, g.molecule})
	}
	return err
}

func (d *Dataset) decode(stream io.Reader) error {
	r, h := gob.NewDecoder(stream), parsedDataset{}
	err := r.Decode(&h)
	*d = Dataset(h.Rest)
	for err == nil && len(d.Graphs) < h.Graphs {
		var parsed parsedGraph
		err = r.Decode(&parsed)
		g := parsed.Rest
		g.Columns, g.matrix, g.molecule = h.Columns, parsed.Matrix, parsed.Molecule
		d.Graphs = append(d.Graphs, &g)
	}
	return err
}
