package data

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"math"
)

// Dataset is a collection of graphs, usually each with a class.
type Dataset struct {
	Name   string
	Graphs []*Graph
	// Classes holds each graph's class as a position in ClassNames. Both are empty if there are none.
	Classes    []int
	ClassNames []string
	// Lambda is the decay λ that the paper uses for this dataset, or zero.
	Lambda float64
	// Notices say what was dropped or replaced on the way in.
	Notices []string
}

// Check returns an error if the parts of a dataset do not fit together.
func (d *Dataset) Check() error {
	if len(d.Graphs) == 0 {
		return errors.New("the dataset has no graphs")
	}
	if len(d.Classes) != 0 && len(d.Classes) != len(d.Graphs) {
		return fmt.Errorf("the dataset has %d graphs but %d classes", len(d.Graphs), len(d.Classes))
	}
	for i, class := range d.Classes {
		if class < 0 || class >= len(d.ClassNames) {
			return fmt.Errorf("graph %d has class %d, but there are %d class names", i, class, len(d.ClassNames))
		}
	}
	for i, g := range d.Graphs {
		if err := g.checkLike(d.Graphs[0]); err != nil {
			return fmt.Errorf("graph %d %w", i, err)
		}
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

// Digest identifies the graphs, their features and their classes. It does not depend on names, nor
// on how a file ordered or spelled the edges.
func (d *Dataset) Digest() string {
	return digest(func(put func(uint64)) {
		put(uint64(len(d.Graphs)))
		for _, g := range d.Graphs {
			for _, size := range []int{g.Order(), len(g.columns), len(g.weights), len(g.Labels), g.attributeCount()} {
				put(uint64(size))
			}
			putAll(put, g.first)
			putAll(put, g.columns)
			for _, weight := range g.weights {
				put(math.Float64bits(weight))
			}
			for _, column := range g.Labels {
				putAll(put, column)
			}
			for v := 0; g.Attributes != nil && v < g.Order(); v++ {
				for _, x := range g.Attributes.RawRowView(v) {
					put(math.Float64bits(x))
				}
			}
		}
		putAll(put, d.Classes)
	})
}

func putAll[T int | int32](put func(uint64), values []T) {
	for _, v := range values {
		put(uint64(v))
	}
}

// digest hashes the numbers that write puts.
func digest(write func(put func(uint64))) string {
	hash := sha256.New()
	buffer := bufio.NewWriter(hash)
	write(func(v uint64) { _, _ = buffer.Write(binary.AppendUvarint(buffer.AvailableBuffer(), v)) })
	_ = buffer.Flush() // a hash takes every write
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// Stats summarises a dataset.
type Stats struct {
	Graphs   int `json:"graphs"`
	Vertices int `json:"vertices"`
	// Edges counts distinct unordered pairs of different vertices.
	Edges   int `json:"edges"`
	Classes int `json:"classes"`
	// Features is the width of the dataset's Encoding.
	Features    int `json:"features"`
	MaxVertices int `json:"max_vertices"`
	MaxDegree   int `json:"max_degree"`
	// SpectralRadius is the largest of any graph.
	SpectralRadius float64 `json:"spectral_radius"`
}

// Stats measures the dataset.
func (d *Dataset) Stats() Stats {
	s := Stats{Graphs: len(d.Graphs), Classes: len(d.ClassNames), Features: NewEncoding(d.Graphs).Width()}
	for _, g := range d.Graphs {
		s.Vertices += g.Order()
		s.MaxVertices = max(s.MaxVertices, g.Order())
		s.SpectralRadius = max(s.SpectralRadius, g.SpectralRadius())
		for v := range g.Order() {
			s.MaxDegree = max(s.MaxDegree, g.Degree(v))
		}
		for e := range g.Edges() {
			if e.From < e.To || e.From > e.To && !g.hasEdge(e.To, e.From) {
				s.Edges++
			}
		}
	}
	return s
}

func (g *Graph) hasEdge(from, to int) bool {
	for v := range g.Neighbours(from) {
		if v == to {
			return true
		}
	}
	return false
}
