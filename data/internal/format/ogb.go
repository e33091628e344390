package format

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

const ogbMark = "raw/num-node-list.csv.gz"

// maxDepth caps the depth that is a feature of a syntax tree's vertex.
const maxDepth = 20

// ogbReader reads a graph dataset of Hu et al., "Open Graph Benchmark" (2020). Each table is read
// as a stream, and what it holds is allocated graph by graph.
type ogbReader struct {
	numberedFolder
	sizes  []int          // each graph's number of edges
	listed [][]sparse.Arc // each graph's edges, kept only for their labels
}

func (r *Reader) readOGB(mark string) error {
	ogb := &ogbReader{Reader: r, prefix: strings.TrimSuffix(mark, ogbMark), suffix: ".csv.gz"}
	if ogb.prefix != "" {
		r.Name = path.Base(ogb.prefix)
	}
	r.Numbered.SyntaxTrees = ogb.has("raw/node_depth")
	return draft.InTurn(ogb.readCounts, ogb.readEdges, ogb.readEdgeLabels, ogb.readFeatures, ogb.readTrees, ogb.readTargets, ogb.readSplit)
}

// OGBFiles lists the tables of a folder that holds an OGB dataset, and nothing for any other.
func OGBFiles(folder string) []string {
	tables, _ := filepath.Glob(filepath.Join(folder, filepath.Dir(ogbMark), "*.gz"))
	if len(tables) == 0 {
		return nil
	}
	splits, _ := filepath.Glob(filepath.Join(folder, "split", "*", "*.gz"))
	return append(tables, splits...)
}

func (r *ogbReader) readCounts() (err error) {
	if r.orders, err = text.ReadWholeNumbers(r.files, r.file("raw/num-node-list"), 1, sparse.MaxVertices); err != nil {
		return err
	}
	if total := sum(r.orders); total == 0 || total > sparse.MaxVertices {
		return text.Place{File: r.file("raw/num-node-list")}.Fault("%d vertices in all, but there must be from 1 to %d", total, sparse.MaxVertices)
	}
	r.sizes, err = text.ReadWholeNumbers(r.files, r.file("raw/num-edge-list"), 0, math.MaxInt32/2)
	if err == nil && len(r.sizes) != len(r.orders) {
		return text.WrongLength(r.file("raw/num-edge-list"), len(r.sizes), len(r.orders), "there are %d graphs")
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
func eachBlock[T any](r *ogbReader, table string, counts []int, parse func(field []byte) (T, error), visit func(graph int, values []T)) error {
	var values []T
	graph, rows, all := 0, 0, 0
	flush := func() {
		for graph < len(counts) && rows == counts[graph] {
			visit(graph, values)
			graph++
			rows, values = 0, values[:0]
		}
	}
	flush()
	err := text.ReadNumbers(r.files, r.file(table), parse, func(_ int, row []T) error {
		all++
		if graph == len(counts) {
			return nil
		}
		values = append(values, row...)
		rows++
		flush()
		return nil
	})
	if err == nil && all != sum(counts) {
		return text.WrongLength(r.file(table), all, sum(counts), "the list of counts adds up to %d")
	}
	return err
}

func (r *ogbReader) readEdges() error {
	directed, labelled := r.Numbered.SyntaxTrees || r.Options.Directed, r.has("raw/edge-feat")
	parseEnd := func(field []byte) (int, error) {
		graph := len(r.Numbered.Graphs) // those before it are made
		v, err := text.ParseInt(field)
		if err == nil && graph < len(r.orders) && (v < 0 || v >= r.orders[graph]) {
			return 0, fmt.Errorf("there is no vertex %d: graph %d has vertices 0 to %d", v, graph, r.orders[graph]-1)
		}
		return v, err
	}
	var arcs []sparse.Arc
	loops, allArePairs := 0, true
	err := eachBlock(r, "raw/edge", r.sizes, parseEnd, func(graph int, ends []int) {
		allArePairs = allArePairs && len(ends) == 2*r.sizes[graph]
		arcs = arcs[:0]
		for at := 0; at+1 < len(ends); at += 2 {
			arcs = append(arcs, sparse.NewArc(ends[at], ends[at+1]))
		}
		if labelled {
			r.listed = append(r.listed, slices.Clone(arcs))
		}
		kept := slices.DeleteFunc(arcs, func(a sparse.Arc) bool { return a.From() == a.To() && !r.Options.KeepSelfLoops })
		loops += len(arcs) - len(kept)
		g := &draft.NumberedGraph{Name: strconv.Itoa(graph), Matrix: sparse.FromArcs(r.orders[graph], kept, directed)}
		r.Numbered.Graphs = append(r.Numbered.Graphs, g)
	})
	if err == nil && !allArePairs {
		return text.Place{File: r.file("raw/edge"), Line: 1}.Fault("an edge is two vertex numbers")
	}
	if loops > 0 {
		r.Remark("dropped %d self-loops", loops)
	}
	return err
}

func (r *ogbReader) readEdgeLabels() error {
	if r.listed == nil {
		return nil
	}
	width := 0
	err := eachBlock(r, "raw/edge-feat", r.sizes, text.ParseInt, func(graph int, values []int) {
		if len(values) > 0 {
			width = len(values) / r.sizes[graph]
			r.Numbered.Graphs[graph].LabelEdges(r.listed[graph], values, width)
		}
	})
	if errors.Is(err, text.ErrNotWhole) {
		r.Remark("%s holds real numbers, and is not read", r.file("raw/edge-feat"))
		width, err = 0, nil
	}
	for _, g := range r.Numbered.Graphs {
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
	graphs := r.Numbered.Graphs
	err := eachBlock(r, "raw/node-feat", r.orders, text.ParseInt, func(graph int, values []int) {
		graphs[graph].AddLabels(values)
	})
	if !errors.Is(err, text.ErrNotWhole) {
		return err
	}
	return eachBlock(r, "raw/node-feat", r.orders, text.ParseFloat, func(graph int, values []float64) {
		graphs[graph].Labels = nil
		graphs[graph].SetAttributes(slices.Clone(values))
	})
}

// readTrees adds each vertex's depth as a label, and finds the tokens.
func (r *ogbReader) readTrees() error {
	if !r.Numbered.SyntaxTrees {
		return nil
	}
	graphs := r.Numbered.Graphs
	var tokens []int32 // is used again, so that each graph's copy takes no more memory than it needs
	return cmp.Or(eachBlock(r, "raw/node_depth", r.orders, text.ParseInt, func(graph int, depths []int) {
		for v := range depths {
			depths[v] = min(depths[v], maxDepth)
		}
		graphs[graph].AddLabels(depths)
	}), eachBlock(r, "raw/node_is_attributed", r.orders, text.ParseInt, func(graph int, marks []int) {
		tokens = tokens[:0]
		for v, mark := range marks[:r.orders[graph]] {
			if mark != 0 {
				tokens = append(tokens, int32(v))
			}
		}
		graphs[graph].Tokens = append([]int32(nil), tokens...)
	}))
}

// readTargets reads a row for each graph: its targets, of which a missing one is an empty field, or a syntax tree's words.
func (r *ogbReader) readTargets() error {
	if !r.Numbered.SyntaxTrees && (r.Options.NoTarget || !r.has("raw/graph-label")) {
		return nil
	}
	name := r.file("raw/graph-label")
	file, err := text.Open(r.files, name, text.MaxFileBytes)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := csv.NewReader(text.Decode(file)).ReadAll()
	switch {
	case err != nil:
		return text.CSVError(name, 0, err)
	case len(rows) != len(r.orders):
		return text.WrongLength(name, len(rows), len(r.orders), "there are %d graphs")
	case !r.Numbered.SyntaxTrees:
		return r.setNumberedTargets(name, rows)
	}
	r.Numbered.Words = xslices.Map(rows, func(row []string) []string { return strings.Split(row[0], " ") })
	return nil
}

// readSplit reads the official split, or the one of several that the options name.
func (r *ogbReader) readSplit() (err error) {
	var found []string
	if splits, err := fs.Sub(r.files, path.Join(r.prefix, "split")); err == nil {
		found, _ = fs.Glob(splits, "*/train.csv.gz") // the pattern is sound
	}
	kind := r.Options.Split
	if kind == "" && len(found) > 0 {
		if kind = path.Dir(found[0]); len(found) > 1 {
			r.Remark("of several splits, %s is used", kind)
		}
	}
	if kind == "" {
		return nil
	}
	var lists [3][]int
	for i, table := range []string{"train", "valid", "test"} {
		if lists[i], err = text.ReadWholeNumbers(r.files, r.file(path.Join("split", kind, table)), 0, len(r.orders)-1); err != nil {
			return err
		}
	}
	folder := text.Place{File: path.Join(r.prefix, "split", kind)}
	r.Numbered.Split = &draft.Split{Name: kind, Folder: folder, Train: lists[0], Validation: lists[1], Test: lists[2]}
	return nil
}
