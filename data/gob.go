package data

import (
	"bytes"
	"encoding/gob"
	"io"

	"gonum.org/v1/gonum/mat"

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

type parsedGraph struct {
	Name               string
	Labels, EdgeLabels [][]int
	Attributes         *mat.Dense
	VertexNames        []string
	Tokens             []int32
	Matrix             sparse.Matrix
	Molecule           *moleculeSource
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
		g := d.Graphs[i]
		err = w.Encode(parsedGraph{g.Name, g.Labels, g.EdgeLabels, g.Attributes, g.VertexNames, g.Tokens, g.matrix, g.molecule})
	}
	return err
}

func (d *Dataset) decode(stream io.Reader) error {
	r, h := gob.NewDecoder(stream), parsedDataset{}
	err := r.Decode(&h)
	*d = Dataset(h.Rest)
	for err == nil && len(d.Graphs) < h.Graphs {
		var g parsedGraph
		err = r.Decode(&g)
		d.Graphs = append(d.Graphs, &Graph{
			Name: g.Name, Labels: g.Labels, Attributes: g.Attributes, EdgeLabels: g.EdgeLabels, Tokens: g.Tokens, VertexNames: g.VertexNames,
			Columns: h.Columns, matrix: g.Matrix, molecule: g.Molecule,
		})
	}
	return err
}
