package data

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"
)

const tuMark = "_graph_indicator.txt"

// readTU reads a dataset in the format of Morris et al., "TUDataset" (2020), whose files' names start with prefix.
func readTU(files fs.FS, prefix string, options ReadOptions) (*Dataset, error) {
	r := &tuReader{files: files, prefix: prefix, dataset: &Dataset{Name: path.Base(prefix)}}
	if err := r.readIndicator(); err != nil {
		return nil, err
	}
	if err := r.readEdges(options); err != nil {
		return nil, err
	}
	for _, read := range []func() error{func() error { return r.readTargets(options) }, r.readLabels, r.readAttributes} {
		if err := read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	if r.has("edge_attributes") {
		r.dataset.remark("%s is not read", r.name("edge_attributes"))
	}
	if err := r.readEdgeLabels(options); err != nil {
		return nil, err
	}
	return r.dataset, nil
}

type tuReader struct {
	files   fs.FS
	prefix  string
	dataset *Dataset

	numbers []int   // the file's number for each graph, ascending
	orders  []int   // each graph's number of vertices
	owner   []int32 // each vertex's graph
	local   []int32 // each vertex's position in its graph

	listed []tuEdge // kept only for their labels
}

func (r *tuReader) has(table string) bool {
	_, err := fs.Stat(r.files, r.name(table))
	return err == nil
}

func (r *tuReader) name(table string) string { return r.prefix + "_" + table + ".txt" }

func (r *tuReader) readIndicator() error {
	numbers, err := readColumn(r.files, r.name("graph_indicator"), 1, math.MaxInt)
	if err != nil {
		return err
	}
	if len(numbers) == 0 {
		return &ParseError{File: r.name("graph_indicator"), Err: errors.New("there are no vertices")}
	}
	r.numbers = slices.Clone(slices.Compact(slices.Sorted(slices.Values(numbers))))
	r.orders = make([]int, len(r.numbers))
	for _, number := range numbers {
		graph, _ := slices.BinarySearch(r.numbers, number)
		r.owner, r.local = append(r.owner, int32(graph)), append(r.local, int32(r.orders[graph]))
		r.orders[graph]++
	}
	return nil
}

func (r *tuReader) readEdges(options ReadOptions) error {
	arcs, loops := make([][]arc, len(r.orders)), map[int]bool{}
	restart := restartWatch{largest: slices.Max(r.orders), seen: map[arc]int{}}
	err := readNumberedTable(r.files, r.name("A"), func(line int, fields [][]byte) error {
		if len(fields) != 2 {
			return fmt.Errorf("an edge is two vertex numbers, not %d values", len(fields))
		}
		var ends [2]int
		for i, field := range fields {
			v, err := parseInt(field)
			if err != nil {
				return err
			}
			if v < 1 || v > len(r.owner) {
				return fmt.Errorf("there is no vertex %d: the graph indicator lists vertices 1 to %d", v, len(r.owner))
			}
			ends[i] = v - 1
		}
		graph, other := r.owner[ends[0]], r.owner[ends[1]]
		a := newArc(int(r.local[ends[0]]), int(r.local[ends[1]]))
		if len(options.EdgeLabel) > 0 {
			r.listed = append(r.listed, tuEdge{graph, a})
		}
		restart.see(line, ends)
		switch {
		case graph != other:
			return fmt.Errorf("the edge joins graph %d to graph %d; %s", r.numbers[graph], r.numbers[other], noRestart)
		case ends[0] == ends[1] && !options.KeepSelfLoops:
			loops[ends[0]] = true
		default:
			arcs[graph] = append(arcs[graph], a)
		}
		return nil
	})
	if err != nil {
		return err
	}
	if last := len(arcs) - 1; restart.seen != nil && restart.line > 0 && len(arcs[last]) == 0 && r.orders[last] > 1 {
		return &ParseError{r.name("A"), restart.line, errors.New("the edge is listed again, and later graphs have none; " + noRestart)}
	}
	if !slices.ContainsFunc(arcs, func(a []arc) bool { return len(a) > 0 }) {
		r.dataset.notice("%s holds no edges", r.name("A"))
	} else if restart.seen != nil && len(arcs[len(arcs)-1]) == 0 && r.orders[len(arcs)-1] > 1 {
		r.dataset.notice("%s has no edge beyond vertex %d; %s", r.name("A"), restart.largest, noRestart)
	}
	if len(loops) > 0 {
		r.dataset.remark("%s: dropped %d self-loops", r.dataset.Name, len(loops))
	}
	for i, order := range r.orders {
		g := fromArcs(order, arcs[i], options.Directed)
		g.Name, arcs[i] = strconv.Itoa(r.numbers[i]), nil
		r.dataset.Graphs = append(r.dataset.Graphs, g)
	}
	return nil
}

const noRestart = "vertex numbers must run on through the dataset, and not restart in each graph"

// restartWatch looks for the sign of vertex numbers that restart in each graph: none is above the
// largest graph's size, and an edge comes again some lines later.
type restartWatch struct {
	largest, line int
	seen          map[arc]int // each edge's last line; nil once a number is too large for a restart
}

func (w *restartWatch) see(line int, ends [2]int) {
	if max(ends[0], ends[1]) >= w.largest {
		w.seen = nil
	}
	if a := newArc(ends[0], ends[1]); w.seen != nil && w.line == 0 {
		if earlier := w.seen[a]; earlier > 0 && line > earlier+2 {
			w.line = line
		}
		w.seen[a] = line
	}
}

// readTargets reads the classes, or else the values for regression. The table has one line for
// each graph, or, where graph numbers are skipped, one for each number.
func (r *tuReader) readTargets(options ReadOptions) error {
	if options.NoTarget {
		return nil
	}
	name, task := r.name("graph_labels"), Classification
	if r.has("graph_attributes") && (!r.has("graph_labels") || options.Task == Regression) {
		name, task = r.name("graph_attributes"), Regression
	} else if r.has("graph_attributes") {
		r.dataset.remark("%s is not read; ReadOptions.Task = \"regression\" reads it in place of the classes", r.name("graph_attributes"))
	}
	options.Task = cmp.Or(options.Task, task)
	var rows [][]string
	if err := readTable(r.files, name, func(fields [][]byte) (err error) {
		row := make([]string, len(fields))
		for i := 0; i < len(row) && err == nil; i++ {
			if row[i] = string(fields[i]); options.Task == Classification {
				_, err = parseInt(fields[i])
			} else {
				_, err = parseFloat(fields[i])
			}
		}
		rows = append(rows, row)
		return err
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
		return r.wrongLength(name, len(rows), len(r.numbers), "graphs")
	}
	return r.dataset.setNumberedTarget(name, rows, options)
}

func (r *tuReader) wrongLength(name string, got, want int, what string) error {
	return wrongLength(name, got, want, "the graph indicator has %d "+what)
}

// readVertexTable reads one row for each vertex, and returns each graph's rows one after another.
func readVertexTable[T any](r *tuReader, table string, parse func([]byte) (T, error)) ([][]T, error) {
	values, rows := make([][]T, len(r.orders)), 0
	err := readTable(r.files, r.name(table), func(fields [][]byte) error {
		graph := r.owner[min(rows, len(r.owner)-1)]
		rows++
		for _, field := range fields {
			value, err := parse(field)
			if err != nil {
				return err
			}
			values[graph] = append(values[graph], value)
		}
		return nil
	})
	if rows != len(r.owner) {
		return nil, cmp.Or(err, r.wrongLength(r.name(table), rows, len(r.owner), "vertices"))
	}
	return values, err
}

func (r *tuReader) readLabels() error {
	values, err := readVertexTable(r, "node_labels", parseInt)
	if err != nil {
		return err
	}
	for i, g := range r.dataset.Graphs {
		g.addLabels(values[i])
	}
	return nil
}

func (r *tuReader) readAttributes() error {
	values, err := readVertexTable(r, "node_attributes", parseFloat)
	if err != nil {
		return err
	}
	for i, g := range r.dataset.Graphs {
		g.Attributes = mat.NewDense(g.Order(), len(values[i])/g.Order(), values[i])
	}
	return nil
}
