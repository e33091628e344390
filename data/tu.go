package data

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// ReadOptions say how to take the edges of a file.
type ReadOptions struct {
	// Directed keeps each edge's direction. Otherwise an edge listed one way counts both ways.
	Directed bool
	// KeepSelfLoops keeps self-loops as diagonal entries. Otherwise they are dropped with a notice.
	KeepSelfLoops bool
}

// Open reads a dataset in the TU format from a folder or a zip archive.
//
// A large archive is kept in the cache as it was parsed, and loads from there the next time.
func Open(name string, options ReadOptions) (*Dataset, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() && info.Size() >= worthCaching {
		return cached(name, options, func() (*Dataset, error) { return parse(name, info, options) })
	}
	return parse(name, info, options)
}

func parse(name string, info fs.FileInfo, options ReadOptions) (*Dataset, error) {
	files := os.DirFS(name)
	if !info.IsDir() {
		archive, err := zip.OpenReader(name)
		if err != nil {
			return nil, fmt.Errorf("%s is neither a folder nor a whole zip archive of TU files: %w", name, err)
		}
		defer archive.Close()
		files = archive
	}
	d, err := ReadTU(files, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return d, nil
}

// ReadTU reads the one dataset in files, in the format of Morris et al., "TUDataset" (2020).
// It reads edges, classes, vertex labels and vertex attributes. A fault in a file is a *ParseError.
func ReadTU(files fs.FS, options ReadOptions) (*Dataset, error) {
	prefix, err := findTU(files)
	if err != nil {
		return nil, err
	}
	r := &tuReader{files: files, prefix: prefix, dataset: &Dataset{Name: path.Base(prefix)}}
	if err := r.readIndicator(); err != nil {
		return nil, err
	}
	if err := r.readEdges(options); err != nil {
		return nil, err
	}
	for _, read := range []func() error{r.readClasses, r.readLabels, r.readAttributes} {
		if err := read(); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return r.dataset, nil
}

// findTU returns what the names of the dataset's files start with.
func findTU(files fs.FS) (string, error) {
	const suffix = "_graph_indicator.txt"
	var found []string
	for _, folder := range []string{"", "*/", "*/*/"} {
		names, err := fs.Glob(files, folder+"[^.]*"+suffix) // a Mac adds a file "._NAME" for each NAME
		if err != nil {
			return "", err
		}
		if found = names; len(found) > 0 {
			break
		}
	}
	switch len(found) {
	case 0:
		return "", errors.New("no file NAME" + suffix + ", so this is not a TU dataset")
	case 1:
		return strings.TrimSuffix(found[0], suffix), nil
	default:
		return "", fmt.Errorf("several TU datasets, name the folder of one: %s", strings.Join(found, ", "))
	}
}

type tuReader struct {
	files   fs.FS
	prefix  string
	dataset *Dataset

	numbers []int   // the file's number for each graph, ascending
	orders  []int   // each graph's number of vertices
	owner   []int32 // each vertex's graph
	local   []int32 // each vertex's position in its graph
}

func (r *tuReader) name(table string) string { return r.prefix + "_" + table + ".txt" }

func (r *tuReader) read(table string, row func(fields [][]byte) error) error {
	f, err := r.files.Open(r.name(table))
	if err != nil {
		return err
	}
	defer f.Close()
	return readTable(f, r.name(table), row)
}

// readColumn reads a table of one whole number a line, none below least.
func (r *tuReader) readColumn(table string, least int) (values []int, err error) {
	err = r.read(table, func(fields [][]byte) error {
		if len(fields) != 1 {
			return fmt.Errorf("%d values, but one is expected", len(fields))
		}
		value, err := parseInt(fields[0])
		if err == nil && value < least {
			return fmt.Errorf("%d is too small: numbers start at %d", value, least)
		}
		values = append(values, value)
		return err
	})
	return values, err
}

func (r *tuReader) readIndicator() error {
	numbers, err := r.readColumn("graph_indicator", 1)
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
	err := r.read("A", func(fields [][]byte) error {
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
		switch {
		case graph != other:
			return fmt.Errorf("the edge joins graph %d to graph %d", r.numbers[graph], r.numbers[other])
		case ends[0] == ends[1] && !options.KeepSelfLoops:
			loops[ends[0]] = true
		default:
			arcs[graph] = append(arcs[graph], newArc(int(r.local[ends[0]]), int(r.local[ends[1]])))
		}
		return nil
	})
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(arcs, func(a []arc) bool { return len(a) > 0 }) {
		r.dataset.Notices = append(r.dataset.Notices, r.name("A")+" holds no edges")
	}
	if len(loops) > 0 {
		r.dataset.Notices = append(r.dataset.Notices, fmt.Sprintf("%s: dropped %d self-loops", r.dataset.Name, len(loops)))
	}
	for i, order := range r.orders {
		g := fromArcs(order, arcs[i], options.Directed)
		g.Name, arcs[i] = strconv.Itoa(r.numbers[i]), nil
		r.dataset.Graphs = append(r.dataset.Graphs, g)
	}
	return nil
}

// readClasses takes one line for each graph, or, where graph numbers are skipped, one for each number.
func (r *tuReader) readClasses() error {
	labels, err := r.readColumn("graph_labels", -1<<53)
	if err != nil {
		return err
	}
	if len(labels) == r.numbers[len(r.numbers)-1] {
		for i, number := range r.numbers {
			labels[i] = labels[number-1]
		}
		labels = labels[:len(r.numbers)]
	}
	if len(labels) != len(r.numbers) {
		return r.wrongLength("graph_labels", len(labels), len(r.numbers), "graphs")
	}
	values := slices.Compact(slices.Sorted(slices.Values(labels)))
	for _, value := range values {
		r.dataset.ClassNames = append(r.dataset.ClassNames, strconv.Itoa(value))
	}
	for _, label := range labels {
		class, _ := slices.BinarySearch(values, label)
		r.dataset.Classes = append(r.dataset.Classes, class)
	}
	return nil
}

func (r *tuReader) wrongLength(table string, got, want int, what string) error {
	return &ParseError{r.name(table), min(got, want) + 1, fmt.Errorf("%d rows, but the graph indicator has %d %s", got, want, what)}
}

// readVertexTable reads one row for each vertex, and returns each graph's rows one after another.
func readVertexTable[T any](r *tuReader, table string, parse func([]byte) (T, error)) ([][]T, error) {
	values, rows := make([][]T, len(r.orders)), 0
	err := r.read(table, func(fields [][]byte) error {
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
		return nil, cmp.Or(err, r.wrongLength(table, rows, len(r.owner), "vertices"))
	}
	return values, err
}

func (r *tuReader) readLabels() error {
	values, err := readVertexTable(r, "node_labels", parseInt)
	if err != nil {
		return err
	}
	for i, g := range r.dataset.Graphs {
		g.Labels = make([][]int, len(values[i])/g.Order())
		for at, label := range values[i] {
			column := at % len(g.Labels)
			g.Labels[column] = append(g.Labels[column], label)
		}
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
