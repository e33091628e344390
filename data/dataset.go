package data

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// Dataset is a collection of graphs, usually each with a target: a class, a value or a list of words.
type Dataset struct {
	Name   string
	Graphs []*Graph
	// Classes holds each graph's class as a position in ClassNames, or −1 if it is not known. Both are
	// empty if there are no classes. Of two classes, the second is the positive one.
	Classes    []int
	ClassNames []string
	// Values holds each graph's target for regression, or NaN if it is not known.
	Values []float64
	// Words holds the words of each graph's name, as in ogbg-code2.
	Words [][]string
	// Targets holds several targets of one Task, in place of Classes or Values.
	Targets []Target
	// TargetName is the name of the one target's column, if it came from one.
	TargetName string
	// Groups, if set, names each graph's patient, scaffold or the like. No fold divides a group.
	// GroupedBy says in words what they are.
	Groups, GroupedBy []string
	// SplitTwins lets folds divide identical graphs, which they otherwise keep together.
	SplitTwins bool
	// Folds is the dataset's own split, or nil.
	Folds *Folds
	// Lambda is the decay λ for one of the paper's datasets, or zero.
	Lambda float64
	// Skipped lists the entries of the file that gave no graph.
	Skipped []Skipped
	// Notices say what the user must check or mend, such as a molecule that was left out. Remarks say how
	// the files were read where that needs no action, and are part of [Dataset.Describe].
	Notices, Remarks []string
}

// Skipped is an entry of a file that could not be made a graph, such as a molecule that does not parse.
type Skipped struct {
	// Before is the position in Graphs that it would have had.
	Before      int
	Name, Cause string
	// SMILES is its text, if it is one.
	SMILES string
}

// Task is a kind of target.
type Task string

// The tasks, for a dataset with Classes, with Values and with Words.
const (
	Classification Task = "classification"
	Regression     Task = "regression"
	Naming         Task = "naming"
)

// Task returns the kind of the dataset's targets. It is empty if there are none.
func (d *Dataset) Task() Task {
	switch {
	case len(d.Targets) > 0:
		return d.Only(0).Task()
	case len(d.Classes) > 0:
		return Classification
	case len(d.Values) > 0:
		return Regression
	case len(d.Words) > 0:
		return Naming
	}
	return ""
}

// HasTarget reports whether the target of graph i is known, or any of several.
func (d *Dataset) HasTarget(i int) bool {
	for target := range d.Targets {
		if d.Only(target).HasTarget(i) {
			return true
		}
	}
	return len(d.Classes) > 0 && d.Classes[i] >= 0 || len(d.Values) > 0 && !math.IsNaN(d.Values[i]) || len(d.Words) > 0
}

func (d *Dataset) notice(format string, values ...any) {
	d.Notices = append(d.Notices, fmt.Sprintf(format, values...))
}

func (d *Dataset) remark(format string, values ...any) {
	d.Remarks = append(d.Remarks, fmt.Sprintf(format, values...))
}

// Check returns an error if the fields of a dataset do not fit together.
func (d *Dataset) Check() error {
	if len(d.Graphs) == 0 {
		return errors.New("the dataset has no graphs")
	}
	if err := cmp.Or(d.checkTarget(), d.checkSeveral()); err != nil {
		return err
	}
	for i, g := range d.Graphs {
		if err := g.checkLike(d.Graphs[0]); err != nil {
			return fmt.Errorf("graph %d %w", i, err)
		}
	}
	return nil
}

func (d *Dataset) checkTarget() error {
	for name, n := range map[string]int{"classes": len(d.Classes), "values": len(d.Values), "lists of words": len(d.Words), "groups": len(d.Groups)} {
		if n != 0 && n != len(d.Graphs) {
			return fmt.Errorf("the dataset has %d graphs but %d %s", len(d.Graphs), n, name)
		}
	}
	if len(d.Classes)+len(d.Values)+len(d.Words) > len(d.Graphs) {
		return errors.New("the dataset has more than one of classes, values and words")
	}
	for i, class := range d.Classes {
		if class < -1 || class >= len(d.ClassNames) {
			return fmt.Errorf("graph %d has class %d, but there are %d class names", i, class, len(d.ClassNames))
		}
	}
	if i := slices.IndexFunc(d.Values, func(x float64) bool { return math.IsInf(x, 0) }); i >= 0 {
		return fmt.Errorf("graph %d has the value %v", i, d.Values[i])
	}
	return nil
}

func (g *Graph) checkLike(first *Graph) error {
	if g == nil || g.Order() == 0 {
		return errors.New("has no vertices")
	}
	if len(g.Labels) != len(first.Labels) || g.attributeCount() != first.attributeCount() {
		return fmt.Errorf("has %d label columns and %d attributes, but graph 0 has %d and %d",
			len(g.Labels), g.attributeCount(), len(first.Labels), first.attributeCount())
	}
	for _, column := range g.Labels {
		if len(column) != g.Order() {
			return fmt.Errorf("has %d vertices but %d labels", g.Order(), len(column))
		}
	}
	if len(g.EdgeLabels) != len(first.EdgeLabels) || slices.ContainsFunc(g.EdgeLabels, func(column []int) bool { return len(column) != g.Size() }) {
		return fmt.Errorf("does not have %d columns with a label for each of its %d edges", len(first.EdgeLabels), g.Size())
	}
	if slices.ContainsFunc(g.Tokens, func(v int32) bool { return v < 0 || int(v) >= g.Order() }) {
		return errors.New("has a token that is not one of its vertices")
	}
	if c := g.Columns; c != nil && (len(c.Labels) != len(g.Labels) || len(c.Attributes) != g.attributeCount()) {
		return errors.New("has other features than its Columns name")
	}
	if g.Attributes == nil {
		return nil
	}
	if rows, _ := g.Attributes.Dims(); rows != g.Order() {
		return fmt.Errorf("has %d vertices but %d rows of attributes", g.Order(), rows)
	}
	for v := range g.Order() {
		for _, x := range g.Attributes.RawRowView(v) {
			if !(math.Abs(x) <= math.MaxFloat32) {
				return fmt.Errorf("has the attribute %v at vertex %d", x, v)
			}
		}
	}
	return nil
}

func (g *Graph) attributeCount() int {
	if g.Attributes == nil {
		return 0
	}
	_, columns := g.Attributes.Dims()
	return columns
}

// Digest identifies the graphs, their features and their targets. It does not depend on names, nor
// on how a file ordered or spelled the edges.
func (d *Dataset) Digest() string {
	return digest(func(h *bufio.Writer) {
		putWhole(h, len(d.Graphs))
		for _, g := range d.Graphs {
			putWhole(h, g.Order(), len(g.matrix.Columns), len(g.matrix.Weights), len(g.Labels), g.attributeCount())
			putWhole(h, g.matrix.First...)
			putWhole(h, g.matrix.Columns...)
			putReal(h, g.matrix.Weights)
			for _, column := range slices.Concat(g.Labels, g.EdgeLabels) {
				putWhole(h, column...)
			}
			putWhole(h, g.Tokens...)
			for v := 0; g.Attributes != nil && v < g.Order(); v++ {
				putReal(h, g.Attributes.RawRowView(v))
			}
		}
		putWhole(h, d.Classes...)
		putReal(h, d.Values)
		for _, target := range d.Targets {
			putWhole(h, len(target.ClassNames))
			putWhole(h, target.Classes...)
			putReal(h, target.Values)
		}
		for _, words := range d.Words {
			putWhole(h, []rune(strings.Join(words, " ")+"\n")...)
		}
	})
}

func putWhole[T int | int32 | uint64](h *bufio.Writer, values ...T) {
	for _, v := range values {
		_, _ = h.Write(binary.AppendUvarint(h.AvailableBuffer(), uint64(v)))
	}
}

func putReal(h *bufio.Writer, values []float64) {
	for _, x := range values {
		putWhole(h, math.Float64bits(x))
	}
}

// digest hashes the numbers that write puts.
func digest(write func(h *bufio.Writer)) string {
	hash := sha256.New()
	buffer := bufio.NewWriter(hash)
	write(buffer)
	_ = buffer.Flush() // a hash takes every write
	return hex.EncodeToString(hash.Sum(nil)[:16])
}
