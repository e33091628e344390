package data

import (
	"errors"
	"fmt"
	"io/fs"
	"strconv"
)

// tuEdge is a line of NAME_A.txt.
type tuEdge struct {
	graph int32
	arc
}

// readEdgeLabels reads the columns of NAME_edge_labels.txt that the options name by their numbers.
// The table has a row for each line of NAME_A.txt.
func (r *tuReader) readEdgeLabels(options ReadOptions) error {
	name := r.name("edge_labels")
	if len(options.EdgeLabel) == 0 {
		if r.has("edge_labels") {
			r.dataset.remark("%s is not read; ReadOptions.EdgeLabel = \"1\" reads its first column", name)
		}
		return nil
	}
	arcs, values := make([][]arc, len(r.orders)), make([][]int, len(r.orders))
	var columns []int
	rows := 0
	err := readTable(r.files, name, func(fields [][]byte) (err error) {
		if columns == nil {
			if columns, err = numberedColumns(options, len(fields)); err != nil {
				return err
			}
		}
		if rows++; rows > len(r.listed) {
			return nil
		}
		e := r.listed[rows-1]
		arcs[e.graph] = append(arcs[e.graph], e.arc)
		for _, column := range columns {
			label, err := parseInt(fields[column])
			if err != nil {
				return err
			}
			values[e.graph] = append(values[e.graph], label)
		}
		return nil
	})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("there is no %s to take the labels of edges from", name)
	case err != nil:
		return err
	case rows != len(r.listed):
		return wrongLength(name, rows, len(r.listed), "there are %d lines of edges")
	}
	conflicts, names := 0, r.columnNames(options.EdgeLabel)
	for i, g := range r.dataset.Graphs {
		g.Columns, g.EdgeLabels = names, make([][]int, len(options.EdgeLabel))
		if len(arcs[i]) > 0 {
			conflicts += g.labelEdges(arcs[i], values[i])
		}
	}
	if conflicts > 0 {
		r.dataset.notice("%d edges are listed again with another label, and the last is kept", conflicts)
	}
	return nil
}

// numberedColumns returns the positions of the edges' labels, in a table of so many columns. A model
// that learnt from as many named columns takes them in order.
func numberedColumns(options ReadOptions, width int) (columns []int, err error) {
	for _, name := range options.EdgeLabel {
		number, err := strconv.Atoi(name)
		if err != nil && len(options.EdgeLabel) == width && (options.fromModel || lists([]string{"label", "labels", "edge_label", "edge_labels"}, name)) {
			return upTo(width), nil
		}
		if err != nil || number < 1 || number > width {
			return nil, fmt.Errorf("the edges' label is %q, but must be a column's number, from 1 to %d", name, width)
		}
		columns = append(columns, number-1)
	}
	return columns, nil
}

// columnNames lets a saved model know which columns it learnt from. The vertices' columns then need names too.
func (r *tuReader) columnNames(edgeLabels []string) *Columns {
	numbered := func(name string, count int) (names []string) {
		if count == 1 {
			return []string{name}
		}
		for i := range count {
			names = append(names, fmt.Sprint(name, " ", i+1))
		}
		return names
	}
	first := r.dataset.Graphs[0]
	return &Columns{Attributes: numbered("attribute", first.attributeCount()), Labels: numbered("label", len(first.Labels)), EdgeLabels: edgeLabels}
}
