package data

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

const ogbMark = "raw/num-node-list.csv.gz"

// The columns of OGB's molecules and of its syntax trees.
var (
	atomColumns = &Columns{Labels: []string{"element", "chirality", "degree", "charge", "hydrogens", "radicals", "hybridisation", "aromatic", "in ring"}, Categories: [][]string{elements}}
	treeColumns = &Columns{Labels: []string{"type", "attribute", "depth"}}
)

var elements = strings.Fields(`H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
	Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg
	Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og other`)

// maxDepth caps the depth that is a feature of a syntax tree's vertex.
const maxDepth = 20

// ogbReader reads a graph dataset of Hu et al., "Open Graph Benchmark" (2020). Each table is read
// as a stream, and what it holds is allocated graph by graph.
type ogbReader struct {
	files   fs.FS
	root    string
	options ReadOptions
	dataset *Dataset

	orders, sizes []int
}

func readOGB(files fs.FS, root string, options ReadOptions) (*Dataset, error) {
	r := &ogbReader{files: files, root: root, options: options, dataset: &Dataset{}}
	trees := r.has("raw/node_depth")
	steps := []func() error{r.readCounts, func() error { return r.readEdges(trees || options.Directed) }, r.readFeatures, r.readTargets, r.readSplit}
	if trees {
		steps = append(steps[:3], r.readTrees, r.readWords, r.readSplit)
	}
	for _, step := range steps {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r.dataset, nil
}

func (r *ogbReader) name(table string) string { return path.Join(r.root, table+".csv.gz") }

func (r *ogbReader) has(table string) bool {
	_, err := fs.Stat(r.files, r.name(table))
	return err == nil
}

func (r *ogbReader) wholeNumbers(table string, least, most int) (values []int, err error) {
	return readColumn(r.files, r.name(table), least, most)
}

func (r *ogbReader) readCounts() (err error) {
	if r.orders, err = r.wholeNumbers("raw/num-node-list", 1, maxVertices); err != nil {
		return err
	}
	if total := sum(r.orders); total == 0 || total > maxVertices {
		return &ParseError{File: r.name("raw/num-node-list"), Err: fmt.Errorf("%d vertices in all, but there must be from 1 to %d", total, maxVertices)}
	}
	if r.sizes, err = r.wholeNumbers("raw/num-edge-list", 0, math.MaxInt32/2); err == nil && len(r.sizes) != len(r.orders) {
		return wrongLength(r.name("raw/num-edge-list"), len(r.sizes), len(r.orders), "there are %d graphs")
	}
	return err
}

func sum(values []int) (total int) {
	for _, v := range values {
		total += v
	}
	return total
}

// eachBlock reads a table that has so many rows for each graph, and calls visit with each graph's
// values, row after row. They are valid only during the call.
func eachBlock[T any](r *ogbReader, table string, counts []int, parse func(graph int, field []byte) (T, error), visit func(graph int, values []T)) error {
	var values []T
	graph, rows, all := 0, 0, 0
	flush := func() {
		for ; graph < len(counts) && rows == counts[graph]; graph, rows, values = graph+1, 0, values[:0] {
			visit(graph, values)
		}
	}
	flush()
	err := readTable(r.files, r.name(table), func(fields [][]byte) error {
		if all++; graph == len(counts) {
			return nil
		}
		for _, field := range fields {
			value, err := parse(graph, field)
			if err != nil {
				return err
			}
			values = append(values, value)
		}
		rows++
		flush()
		return nil
	})
	if err == nil && all != sum(counts) {
		return wrongLength(r.name(table), all, sum(counts), "the list of counts adds up to %d")
	}
	return err
}

func anyInt(_ int, field []byte) (int, error)       { return parseInt(field) }
func anyFloat(_ int, field []byte) (float64, error) { return parseFloat(field) }

// readEdges reads the edges, and their labels if they have any.
func (r *ogbReader) readEdges(directed bool) error {
	var arcs []arc
	var listed [][]arc // kept only for the labels
	labelled, loops, pairs := r.has("raw/edge-feat"), 0, true
	err := eachBlock(r, "raw/edge", r.sizes, func(graph int, field []byte) (int, error) {
		v, err := parseInt(field)
		if err == nil && (v < 0 || v >= r.orders[graph]) {
			return 0, fmt.Errorf("there is no vertex %d: graph %d has vertices 0 to %d", v, graph, r.orders[graph]-1)
		}
		return v, err
	}, func(graph int, ends []int) {
		pairs, arcs = pairs && len(ends) == 2*r.sizes[graph], arcs[:0]
		for at := 0; at+1 < len(ends); at += 2 {
			arcs = append(arcs, newArc(ends[at], ends[at+1]))
		}
		if labelled {
			listed = append(listed, slices.Clone(arcs))
		}
		kept := slices.DeleteFunc(arcs, func(a arc) bool { return a.from() == a.to() && !r.options.KeepSelfLoops })
		g := fromArcs(r.orders[graph], kept, directed)
		g.Name, loops, r.dataset.Graphs = strconv.Itoa(graph), loops+len(arcs)-len(kept), append(r.dataset.Graphs, g)
	})
	if err == nil && !pairs {
		err = &ParseError{r.name("raw/edge"), 1, errors.New("an edge is two vertex numbers")}
	}
	if loops > 0 {
		r.dataset.remark("dropped %d self-loops", loops)
	}
	if err != nil || !labelled {
		return err
	}
	width := 0
	err = eachBlock(r, "raw/edge-feat", r.sizes, anyInt, func(graph int, values []int) {
		if len(values) > 0 {
			width = len(values) / r.sizes[graph]
			r.dataset.Graphs[graph].labelEdges(listed[graph], values)
		}
	})
	if errors.Is(err, errNotWhole) {
		r.dataset.remark("%s holds real numbers, and is not read", r.name("raw/edge-feat"))
		width, err = 0, nil
	}
	for _, g := range r.dataset.Graphs {
		if len(g.EdgeLabels) != width {
			g.EdgeLabels = make([][]int, width)
		}
	}
	return err
}

// readFeatures takes whole numbers as labels, and real ones as attributes.
func (r *ogbReader) readFeatures() error {
	if !r.has("raw/node-feat") {
		return nil
	}
	graphs := r.dataset.Graphs
	err := eachBlock(r, "raw/node-feat", r.orders, anyInt, func(graph int, values []int) {
		g := graphs[graph]
		if g.addLabels(values); len(g.Labels) == len(atomColumns.Labels) && len(g.EdgeLabels) == bondColumns {
			g.Columns = atomColumns
		}
	})
	if !errors.Is(err, errNotWhole) {
		return err
	}
	return eachBlock(r, "raw/node-feat", r.orders, anyFloat, func(graph int, values []float64) {
		g := graphs[graph]
		g.Labels, g.Columns, g.Attributes = nil, nil, mat.NewDense(g.Order(), len(values)/g.Order(), slices.Clone(values))
	})
}

// readTrees adds each vertex's depth as a label, and finds the tokens.
func (r *ogbReader) readTrees() error {
	graphs := r.dataset.Graphs
	return cmp.Or(eachBlock(r, "raw/node_depth", r.orders, anyInt, func(graph int, depths []int) {
		for v := range depths {
			depths[v] = min(depths[v], maxDepth)
		}
		if graphs[graph].addLabels(depths); len(graphs[graph].Labels) == len(treeColumns.Labels) {
			graphs[graph].Columns = treeColumns
		}
	}), eachBlock(r, "raw/node_is_attributed", r.orders, anyInt, func(graph int, marks []int) {
		var buffer [256]int32
		tokens := buffer[:0]
		for v, mark := range marks[:r.orders[graph]] {
			if mark != 0 {
				tokens = append(tokens, int32(v))
			}
		}
		graphs[graph].Tokens = append([]int32(nil), tokens...)
	}))
}

// labelRows returns the fields of each graph's row of targets. A missing target is an empty field.
func (r *ogbReader) labelRows() (rows [][]string, err error) {
	name := r.name("raw/graph-label")
	file, err := openText(r.files, name, maxDocument)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	table := csv.NewReader(file)
	for err == nil {
		var row []string
		row, err = table.Read()
		rows = append(rows, row)
	}
	if rows = rows[:len(rows)-1]; !errors.Is(err, io.EOF) {
		return nil, csvError(name, 0, err)
	}
	if len(rows) != len(r.orders) {
		return nil, wrongLength(name, len(rows), len(r.orders), "there are %d graphs")
	}
	return rows, nil
}

func (r *ogbReader) readWords() error {
	rows, err := r.labelRows()
	for _, row := range rows {
		r.dataset.Words = append(r.dataset.Words, strings.Split(row[0], " "))
	}
	return err
}

func (r *ogbReader) readTargets() error {
	if r.options.NoTarget || !r.has("raw/graph-label") {
		return nil
	}
	rows, err := r.labelRows()
	if err != nil {
		return err
	}
	return r.dataset.setNumberedTarget(r.name("raw/graph-label"), rows, r.options)
}

// readSplit reads the official split, or the one of several that the options name.
func (r *ogbReader) readSplit() (err error) {
	var found []string
	if splits, err := fs.Sub(r.files, path.Join(r.root, "split")); err == nil {
		found, _ = fs.Glob(splits, "*/train.csv.gz") // the pattern is sound
	}
	kind := r.options.Split
	if kind == "" && len(found) > 0 {
		if kind = path.Dir(found[0]); len(found) > 1 {
			r.dataset.remark("of several splits, %s is used", kind)
		}
	}
	if kind == "" {
		return nil
	}
	var fold Fold
	for at, part := range []*[]int{&fold.Train, &fold.Validation, &fold.Test} {
		if *part, err = r.wholeNumbers(path.Join("split", kind, []string{"train", "valid", "test"}[at]), 0, len(r.orders)-1); err != nil {
			return err
		}
		*part = slices.DeleteFunc(*part, func(i int) bool { return r.dataset.Task() != "" && !r.dataset.HasTarget(i) })
	}
	if err := fold.Check(len(r.orders)); err != nil {
		return &ParseError{File: path.Join(r.root, "split", kind), Err: err}
	}
	r.dataset.Folds = &Folds{Origin: "the dataset's " + kind + " split", All: []Fold{fold}}
	return nil
}
