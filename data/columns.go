package data

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/mat"
)

// Columns names the vertex features of graphs that were read together.
type Columns struct {
	// Attributes and Labels have a name for each column of a Graph's field of that name.
	Attributes []string `json:"attributes"`
	Labels     []string `json:"labels"`
	// Categories spells the labels: Categories[column][label]. Where it or one of its columns is nil,
	// the labels stand for themselves.
	Categories [][]string `json:"categories,omitzero"`
	// Weight names the edges' column of weights, if ReadOptions did.
	Weight string `json:"weight,omitzero"`
}

func (c *Columns) categories(column int) []string {
	if c == nil || column >= len(c.Categories) {
		return nil
	}
	return c.Categories[column]
}

func (c *Columns) spell(column, label int) string {
	if texts := c.categories(column); label >= 0 && label < len(texts) {
		return texts[label]
	}
	return strconv.Itoa(label)
}

// Label returns a vertex's label in a column, as its file spells it.
func (g *Graph) Label(column, v int) string { return g.Columns.spell(column, g.Labels[column][v]) }

func (g *Graph) checkColumns() error {
	if c := g.Columns; c != nil && (len(c.Labels) != len(g.Labels) || len(c.Attributes) != g.attributeCount()) {
		return errors.New("has other features than its Columns name")
	}
	return nil
}

// Conform returns the graphs with the encoding's columns, in its order and with its numbers for the
// labels. Columns are matched by name where both sides have names, and else by position. A label
// that the encoding cannot spell gets a new number. It is an error if a column is missing.
func (e Encoding) Conform(graphs []*Graph) ([]*Graph, error) {
	conformed := slices.Clone(graphs)
	numbers := make([]numbering, len(e.Labels))
	for i, g := range graphs {
		if g == nil {
			return nil, fmt.Errorf("graph %d is nil", i)
		}
		err := g.checkLike(g)
		if err == nil {
			conformed[i], err = e.conform(e.suitStereo(g), numbers)
		}
		if err != nil {
			return nil, fmt.Errorf("graph %q %w", g.Name, err)
		}
	}
	return conformed, nil
}

// numbering gives each text a number.
type numbering struct {
	texts   []string
	numbers map[string]int
}

func (n *numbering) of(text string) int {
	number, known := n.numbers[text]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number, n.numbers[text], n.texts = len(n.texts), len(n.texts), append(n.texts, text)
	}
	return number
}

func (e Encoding) conform(g *Graph, numbers []numbering) (*Graph, error) {
	attributes, labels, err := e.match(g)
	if err != nil || g.Columns == e.Columns && (e.Columns != nil || len(g.Labels)+g.attributeCount() == len(labels)+len(attributes)) {
		return g, err
	}
	own := *g
	own.Labels, own.Attributes, own.Columns = nil, nil, nil
	if len(attributes) > 0 {
		own.Attributes = mat.NewDense(g.Order(), len(attributes), nil)
		own.Attributes.Apply(func(v, column int, _ float64) float64 { return g.Attributes.At(v, attributes[column]) }, own.Attributes)
	}
	if e.Columns != nil {
		own.Columns = &Columns{e.Columns.Attributes, e.Columns.Labels, make([][]string, len(labels)), e.Columns.Weight}
	}
	for column, from := range labels {
		own.Labels = append(own.Labels, slices.Clone(g.Labels[from]))
		n, texts := &numbers[column], e.Columns.categories(column)
		for _, text := range texts[min(len(n.texts), len(texts)):] {
			n.of(text)
		}
		for v := 0; v < g.Order() && (texts != nil || g.Columns.categories(from) != nil); v++ {
			if text := g.Label(from, v); texts != nil {
				own.Labels[column][v] = n.of(text)
			} else if own.Labels[column][v], err = strconv.Atoi(text); err != nil {
				return nil, fmt.Errorf("has the label %q, where whole numbers are expected", text)
			}
		}
		if texts != nil {
			own.Columns.Categories[column] = n.texts
		}
	}
	return &own, nil
}

// match returns the graph's column for each of the encoding's.
func (e Encoding) match(g *Graph) (attributes, labels []int, err error) {
	if len(g.EdgeLabels) < len(e.EdgeLabels) {
		return nil, nil, fmt.Errorf("has %d columns of edge labels, but %d are expected", len(g.EdgeLabels), len(e.EdgeLabels))
	}
	if e.Attributes+len(e.Labels) == 0 {
		return nil, nil, nil
	}
	if e.Columns == nil || g.Columns == nil {
		if g.attributeCount() == e.Attributes && len(g.Labels) == len(e.Labels) {
			return upTo(e.Attributes), upTo(len(e.Labels)), nil
		}
		names := ""
		if e.Columns != nil {
			names = fmt.Sprintf(": %.200q", slices.Concat(e.Columns.Attributes, e.Columns.Labels))
		}
		return nil, nil, fmt.Errorf("has %d attributes and %d label columns, but %d and %d are expected%s", g.attributeCount(), len(g.Labels), e.Attributes, len(e.Labels), names)
	}
	find := func(kind string, wanted, have []string) (positions []int) {
		for _, name := range wanted {
			at := indexOfName(have, name)
			if positions = append(positions, at); at < 0 && err == nil {
				err = fmt.Errorf("lacks the vertex feature %q, as %s", name, kind)
			}
		}
		return positions
	}
	attributes, labels = find("numbers", e.Columns.Attributes, g.Columns.Attributes), find("categories", e.Columns.Labels, g.Columns.Labels)
	return attributes, labels, err
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
