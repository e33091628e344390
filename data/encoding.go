package data

import (
	"fmt"
	"maps"
	"slices"
)

// Encoding turns vertices into feature vectors as the paper does: the raw attributes, then each
// label column one-hot. Where a dataset has neither, the one feature is the degree.
type Encoding struct {
	// Attributes is the number of attribute columns.
	Attributes int `json:"attributes"`
	// Labels lists the values of each label column, in ascending order.
	Labels [][]int `json:"labels"`
}

// NewEncoding returns the encoding that covers the graphs, which must have the same columns.
func NewEncoding(graphs []*Graph) Encoding {
	if len(graphs) == 0 {
		return Encoding{}
	}
	e := Encoding{Attributes: graphs[0].attributeCount()}
	for column := range graphs[0].Labels {
		seen := map[int]bool{}
		for _, g := range graphs {
			for _, label := range g.Labels[column] {
				seen[label] = true
			}
		}
		e.Labels = append(e.Labels, slices.Sorted(maps.Keys(seen)))
	}
	return e
}

// Width returns the length of a feature vector.
func (e Encoding) Width() int {
	width := e.Attributes
	for _, values := range e.Labels {
		width += len(values)
	}
	return max(width, 1)
}

// Encode returns the feature vectors of g's vertices, one after another. It is an error if g has
// other columns than the encoding, or a label that it does not list.
func (e Encoding) Encode(g *Graph) ([]float32, error) {
	if g.attributeCount() != e.Attributes || len(g.Labels) != len(e.Labels) {
		return nil, fmt.Errorf("it has %d attributes and %d label columns, but %d and %d are expected",
			g.attributeCount(), len(g.Labels), e.Attributes, len(e.Labels))
	}
	width := e.Width()
	features := make([]float32, g.Order()*width)
	for v := range g.Order() {
		row := features[v*width:]
		if e.Attributes == 0 && len(e.Labels) == 0 {
			row[0] = float32(g.Degree(v))
		}
		for i := range e.Attributes {
			row[i] = float32(g.Attributes.At(v, i))
		}
		row = row[e.Attributes:]
		for column, values := range e.Labels {
			at, known := slices.BinarySearch(values, g.Labels[column][v])
			if !known {
				return nil, fmt.Errorf("vertex %d has the label %d, which is not among the known ones, %v", v, g.Labels[column][v], values)
			}
			row[at], row = 1, row[len(values):]
		}
	}
	return features, nil
}
