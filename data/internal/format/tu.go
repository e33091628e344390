package format

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

const tuMark = "_graph_indicator.txt"

// readTU reads a dataset in the format of Morris et al., "TUDataset" (2020).
func (r *Reader) readTU(mark string) error {
	name := strings.TrimSuffix(mark, tuMark)
	r.Name = path.Base(name)
	tu := &tuReader{Reader: r, prefix: name + "_", suffix: ".txt"}
	readLabels := func() error {
		return readVertexTable(tu, "node_labels", text.ParseInt, (*draft.NumberedGraph).AddLabels)
	}
	readAttributes := func() error {
		return readVertexTable(tu, "node_attributes", text.ParseFloat, (*draft.NumberedGraph).SetAttributes)
	}
	return draft.InTurn(tu.readIndicator, tu.readEdges, tu.readTargets, readLabels, readAttributes, tu.readEdgeLabels)
}

type tuReader struct {
	numberedFolder
	numbers []int    // the file's number for each graph, ascending
	owner   []int32  // each vertex's graph
	local   []int32  // each vertex's position in its graph
	listed  []tuEdge // kept only for their labels
}

func (r *tuReader) readIndicator() error {
	numbers, err := text.ReadWholeNumbers(r.files, r.file("graph_indicator"), 1, math.MaxInt)
	if err != nil {
		return err
	}
	if len(numbers) == 0 {
		return text.Place{File: r.file("graph_indicator")}.Fault("there are no vertices")
	}
	r.numbers = slices.Clone(slices.Compact(slices.Sorted(slices.Values(numbers))))
	r.orders = make([]int, len(r.numbers))
	for _, number := range numbers {
		graph, _ := slices.BinarySearch(r.numbers, number)
		r.owner = append(r.owner, int32(graph))
		r.local = append(r.local, int32(r.orders[graph]))
		r.orders[graph]++
	}
	return nil
}

func (r *tuReader) readEdges() error {
	arcs, loops := make([][]sparse.Arc, len(r.orders)), map[int]bool{}
	restart := restartWatch{largest: slices.Max(r.orders), seen: map[sparse.Arc]int{}}
	err := text.ReadNumbers(r.files, r.file("A"), text.ParseInt, func(line int, row []int) error {
		if len(row) != 2 {
			return fmt.Errorf("an edge is two vertex numbers, not %d values", len(row))
		}
		for _, v := range row {
			if v < 1 || v > len(r.owner) {
				return fmt.Errorf("there is no vertex %d: the graph indicator lists vertices 1 to %d", v, len(r.owner))
			}
		}
		ends := [2]int{row[0] - 1, row[1] - 1}
		graph, other := r.owner[ends[0]], r.owner[ends[1]]
		a := sparse.NewArc(int(r.local[ends[0]]), int(r.local[ends[1]]))
		if len(r.Options.EdgeLabel) > 0 {
			r.listed = append(r.listed, tuEdge{graph, a})
		}
		restart.see(line, ends)
		switch {
		case graph != other:
			return fmt.Errorf("the edge joins graph %d to graph %d; %s", r.numbers[graph], r.numbers[other], noRestart)
		case ends[0] == ends[1] && !r.Options.KeepSelfLoops:
			loops[ends[0]] = true
		default:
			arcs[graph] = append(arcs[graph], a)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := r.checkNoRestart(restart, arcs); err != nil {
		return err
	}
	if len(loops) > 0 {
		r.Remark("%s: dropped %d self-loops", r.Name, len(loops))
	}
	for i, order := range r.orders {
		g := &draft.NumberedGraph{Name: strconv.Itoa(r.numbers[i]), Matrix: sparse.FromArcs(order, arcs[i], r.Options.Directed)}
		arcs[i] = nil
		r.Numbered.Graphs = append(r.Numbered.Graphs, g)
	}
	return nil
}

const noRestart = "vertex numbers must run on through the dataset, and not restart in each graph"

// restartWatch looks for the sign of vertex numbers that restart in each graph: none is above the
// largest graph's size, and an edge comes again some lines later.
type restartWatch struct {
	largest, line int
	seen          map[sparse.Arc]int // each edge's last line; nil once a number is too large for a restart
}

func (w *restartWatch) see(line int, ends [2]int) {
	if max(ends[0], ends[1]) >= w.largest {
		w.seen = nil
	}
	if a := sparse.NewArc(ends[0], ends[1]); w.seen != nil && w.line == 0 {
		if earlier := w.seen[a]; earlier > 0 && line > earlier+2 {
			w.line = line
		}
		w.seen[a] = line
	}
}

// checkNoRestart takes each graph's edges.
func (r *tuReader) checkNoRestart(watch restartWatch, arcs [][]sparse.Arc) error {
	last := len(arcs) - 1
	lastGraphHasNoEdges := len(arcs[last]) == 0 && r.orders[last] > 1
	mayRestart := watch.seen != nil && lastGraphHasNoEdges
	switch {
	case mayRestart && watch.line > 0:
		return text.Place{File: r.file("A"), Line: watch.line}.Fault("the edge is listed again, and later graphs have none; %s", noRestart)
	case !slices.ContainsFunc(arcs, func(own []sparse.Arc) bool { return len(own) > 0 }):
		r.Notice("%s holds no edges", r.file("A"))
	case mayRestart:
		r.Notice("%s has no edge beyond vertex %d; %s", r.file("A"), watch.largest, noRestart)
	}
	return nil
}

// readTargets reads the classes, or else the values for regression. The table has one line for
// each graph, or, where graph numbers are skipped, one for each number.
func (r *tuReader) readTargets() error {
	if r.Options.NoTarget || !r.has("graph_labels") && !r.has("graph_attributes") {
		return nil
	}
	name, task := r.file("graph_labels"), draft.Classification
	if r.has("graph_attributes") && (!r.has("graph_labels") || r.Options.Task == draft.Regression) {
		name, task = r.file("graph_attributes"), draft.Regression
	} else if r.has("graph_attributes") {
		r.Remark("%s is not read; ReadOptions.Task = \"regression\" reads it in place of the classes", r.file("graph_attributes"))
	}
	r.Numbered.Task = cmp.Or(r.Options.Task, task)
	asWritten := func(field []byte) (_ string, err error) {
		if r.Numbered.Task == draft.Classification {
			_, err = text.ParseInt(field)
		} else {
			_, err = text.ParseFloat(field)
		}
		return string(field), err
	}
	var rows [][]string
	if err := text.ReadNumbers(r.files, name, asWritten, func(_ int, row []string) error {
		rows = append(rows, slices.Clone(row))
		return nil
	}); err != nil {
		return err
	}
	if len(rows) == r.numbers[len(r.numbers)-1] {
		for i, number := range r.numbers {
			rows[i] = rows[number-1]
		}
		rows = rows[:len(r.numbers)]
	}
	if len(rows) != len(r.numbers) {
		return text.WrongLength(name, len(rows), len(r.numbers), "the graph indicator has %d graphs")
	}
	return r.setNumberedTargets(name, rows)
}

// readVertexTable reads one row for each vertex, and gives each graph its rows, one after another. The table may be absent.
func readVertexTable[T any](r *tuReader, table string, parse func([]byte) (T, error), give func(g *draft.NumberedGraph, values []T)) error {
	if !r.has(table) {
		return nil
	}
	values, rows := make([][]T, len(r.orders)), 0
	err := text.ReadNumbers(r.files, r.file(table), parse, func(_ int, row []T) error {
		graph := r.owner[min(rows, len(r.owner)-1)]
		rows++
		values[graph] = append(values[graph], row...)
		return nil
	})
	if err != nil {
		return err
	}
	if rows != len(r.owner) {
		return text.WrongLength(r.file(table), rows, len(r.owner), "the graph indicator has %d vertices")
	}
	for i, g := range r.Numbered.Graphs {
		give(g, values[i])
	}
	return nil
}

// tuEdge is a line of NAME_A.txt.
type tuEdge struct {
	graph int32
	sparse.Arc
}

// readEdgeLabels reads the columns of NAME_edge_labels.txt that the options name by their numbers.
// The table has a row for each line of NAME_A.txt.
func (r *tuReader) readEdgeLabels() error {
	if r.has("edge_attributes") {
		r.Remark("%s is not read", r.file("edge_attributes"))
	}
	name := r.file("edge_labels")
	if len(r.Options.EdgeLabel) == 0 {
		if r.has("edge_labels") {
			r.Remark("%s is not read; ReadOptions.EdgeLabel = \"1\" reads its first column", name)
		}
		return nil
	}
	arcs, values := make([][]sparse.Arc, len(r.orders)), make([][]int, len(r.orders))
	var columns []int
	rows := 0
	unparsed := func(field []byte) ([]byte, error) { return field, nil } // a column that is not named may hold anything
	err := text.ReadNumbers(r.files, name, unparsed, func(_ int, fields [][]byte) (err error) {
		if columns == nil {
			if columns, err = numberedColumns(r.Options, len(fields)); err != nil {
				return err
			}
		}
		if rows++; rows > len(r.listed) {
			return nil
		}
		e := r.listed[rows-1]
		arcs[e.graph] = append(arcs[e.graph], e.Arc)
		for _, column := range columns {
			label, err := text.ParseInt(fields[column])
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
		return text.WrongLength(name, rows, len(r.listed), "there are %d lines of edges")
	}
	r.Numbered.EdgeLabelNames = r.Options.EdgeLabel
	conflicts := 0
	for i, g := range r.Numbered.Graphs {
		conflicts += g.LabelEdges(arcs[i], values[i], len(r.Options.EdgeLabel))
	}
	if conflicts > 0 {
		r.Notice("%d edges are listed again with another label, and the last is kept", conflicts)
	}
	return nil
}

// numberedColumns returns the positions of the edges' labels, in a table of so many columns. A model
// that learnt from as many named columns takes them in order.
func numberedColumns(options draft.Options, width int) (columns []int, err error) {
	for _, name := range options.EdgeLabel {
		number, err := strconv.Atoi(name)
		if err != nil && len(options.EdgeLabel) == width && (options.FromModel || text.Lists([]string{"label", "labels", "edge_label", "edge_labels"}, name)) {
			return draft.UpTo(width), nil
		}
		if err != nil || number < 1 || number > width {
			return nil, fmt.Errorf("the edges' label is %q, but must be a column's number, from 1 to %d", name, width)
		}
		columns = append(columns, number-1)
	}
	return columns, nil
}
