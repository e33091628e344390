package data

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// Conform returns the graphs with the encoding's columns, in its order and with its numbers for the
// labels. Columns are matched by name where both sides have names, and else by position. A label
// that the encoding cannot spell gets a new number. It is an error if a column is missing.
func (e Encoding) Conform(graphs []*Graph) ([]*Graph, error) {
	c := conformer{Encoding: e, matches: map[layout]match{}}
	for column := range e.Labels {
		c.labels = append(c.labels, newRenumbering(e.Columns.categories(column)))
	}
	for column := range e.EdgeLabels {
		c.edgeLabels = append(c.edgeLabels, newRenumbering(e.Columns.edgeCategories(column)))
	}
	conformed := make([]*Graph, len(graphs))
	for i, g := range graphs {
		if g == nil {
			return nil, fmt.Errorf("graph %d is nil", i)
		}
		err := g.checkLike(g)
		if err == nil {
			conformed[i], err = c.conform(e.suitStereo(g))
		}
		if err != nil {
			return nil, fmt.Errorf("graph %q %w", g.Name, err)
		}
	}
	return conformed, nil
}

type conformer struct {
	Encoding
	labels, edgeLabels []*text.Numbering
	matches            map[layout]match
}

// layout is what decides a graph's match.
type layout struct {
	names                          *Columns
	attributes, labels, edgeLabels int
}

// match has the graph's column for each of the encoding's.
type match struct{ attributes, labels, edgeLabels []int }

// newRenumbering gives the labels of one column the encoding's numbers. It is nil if those stand for themselves.
func newRenumbering(categories []string) *text.Numbering {
	if categories == nil {
		return nil
	}
	r := &text.Numbering{Texts: slices.Clone(categories), Numbers: map[string]int{}}
	for number, text := range slices.Backward(categories) {
		r.Numbers[text] = number
	}
	return r
}

// renumber returns the picked columns of a graph's labels, and their spellings so far.
func renumber(by []*text.Numbering, picked []int, labels [][]int, categories func(column int) []string) (columns [][]int, spellings [][]string, err error) {
	for i, from := range picked {
		column, spelt := slices.Clone(labels[from]), categories(from)
		columns, spellings = append(columns, column), append(spellings, nil)
		switch {
		case by[i] != nil:
			for at, label := range column {
				column[at] = by[i].OfAnySpelling(spell(spelt, label))
			}
			spellings[i] = by[i].Texts
		case spelt != nil:
			for at, label := range column {
				if column[at], err = strconv.Atoi(spell(spelt, label)); err != nil {
					return nil, nil, fmt.Errorf("has the label %q, where whole numbers are expected", spell(spelt, label))
				}
			}
		}
	}
	return columns, spellings, nil
}

func (c conformer) conform(g *Graph) (*Graph, error) {
	m, err := c.match(g)
	if err != nil {
		return nil, err
	}
	usesAll := len(g.Labels)+g.attributeCount() == len(m.labels)+len(m.attributes)
	if g.Columns == c.Columns && (c.Columns != nil || usesAll) {
		return g, nil
	}
	own, names := *g, c.Columns.orNone()
	own.Attributes = nil
	if len(m.attributes) > 0 {
		own.Attributes = mat.NewDense(g.Order(), len(m.attributes), nil)
		own.Attributes.Apply(func(v, column int, _ float64) float64 { return g.Attributes.At(v, m.attributes[column]) }, own.Attributes)
	}
	if own.Labels, names.Categories, err = renumber(c.labels, m.labels, g.Labels, g.Columns.categories); err != nil {
		return nil, err
	}
	if len(m.edgeLabels) > 0 {
		if own.EdgeLabels, names.EdgeCategories, err = renumber(c.edgeLabels, m.edgeLabels, g.EdgeLabels, g.Columns.edgeCategories); err != nil {
			return nil, err
		}
	}
	own.Columns = nil
	if c.Columns != nil {
		own.Columns = &names
	}
	return &own, nil
}

func (c conformer) match(g *Graph) (m match, err error) {
	key := layout{g.Columns, g.attributeCount(), len(g.Labels), len(g.EdgeLabels)}
	if known, met := c.matches[key]; met {
		return known, nil
	}
	var edgeErr error
	m.edgeLabels, edgeErr = c.matchEdgeLabels(g)
	m.attributes, m.labels, err = c.matchFeatures(g)
	c.matches[key] = m // an error ends Conform
	return m, cmp.Or(edgeErr, err)
}

// matchEdgeLabels goes by position where the names differ, since the reader was told which columns to take.
func (e Encoding) matchEdgeLabels(g *Graph) ([]int, error) {
	wanted, have := e.Columns.orNone().EdgeLabels, g.Columns.orNone().EdgeLabels
	if positions, absent := findAll(wanted, have); len(wanted) > 0 && absent == "" && len(have) == len(g.EdgeLabels) && len(wanted) == len(e.EdgeLabels) {
		return positions, nil
	}
	if len(g.EdgeLabels) < len(e.EdgeLabels) || len(wanted) > 0 && len(g.EdgeLabels) != len(wanted) {
		return nil, fmt.Errorf("has %d columns of edge labels, but %d are expected: name them with ReadOptions.EdgeLabel", len(g.EdgeLabels), len(e.EdgeLabels))
	}
	return draft.UpTo(len(e.EdgeLabels)), nil
}

func (e Encoding) matchFeatures(g *Graph) (attributes, labels []int, err error) {
	if e.Attributes+len(e.Labels) == 0 {
		return nil, nil, nil
	}
	if e.Columns == nil || g.Columns == nil {
		if g.attributeCount() == e.Attributes && len(g.Labels) == len(e.Labels) {
			return draft.UpTo(e.Attributes), draft.UpTo(len(e.Labels)), nil
		}
		names := ""
		if e.Columns != nil {
			names = fmt.Sprintf(": %.200q", slices.Concat(e.Columns.Attributes, e.Columns.Labels))
		}
		return nil, nil, fmt.Errorf("has %d attributes and %d label columns, but %d and %d are expected%s", g.attributeCount(), len(g.Labels), e.Attributes, len(e.Labels), names)
	}
	attributes, absent := findAll(e.Columns.Attributes, g.Columns.Attributes)
	if absent != "" {
		return nil, nil, fmt.Errorf("lacks the vertex feature %s, as numbers", absent)
	}
	labels, absent = findAll(e.Columns.Labels, g.Columns.Labels)
	if absent != "" {
		return nil, nil, fmt.Errorf("lacks the vertex feature %s, as categories", absent)
	}
	return attributes, labels, nil
}

// findAll returns the position of each wanted name, or else the first that is absent, in quotes.
func findAll(wanted, have []string) (positions []int, absent string) {
	index := text.IndexNames(have...)
	for _, name := range wanted {
		at := index.Find(name)
		if at < 0 {
			return nil, strconv.Quote(name)
		}
		positions = append(positions, at)
	}
	return positions, ""
}
