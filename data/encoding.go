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
	// Labels and EdgeLabels list the values of each label column, in ascending order.
	Labels     [][]int `json:"labels"`
	EdgeLabels [][]int `json:"edge_labels,omitzero"`
	// Columns holds the names, if the graphs had any.
	Columns *Columns `json:"columns,omitzero"`
	// Directed, SelfLoops, Weighted and Tokens say whether any graph had those.
	Directed  bool `json:"directed,omitzero"`
	SelfLoops bool `json:"self_loops,omitzero"`
	Weighted  bool `json:"weighted,omitzero"`
	Tokens    bool `json:"tokens,omitzero"`
}

// NewEncoding returns the encoding that covers the graphs, which must have the same columns.
func NewEncoding(graphs []*Graph) Encoding {
	if len(graphs) == 0 {
		return Encoding{}
	}
	e := Encoding{
		Attributes: graphs[0].attributeCount(), Columns: graphs[0].Columns,
		Labels:     distinctLabels(graphs, func(g *Graph) [][]int { return g.Labels }),
		EdgeLabels: distinctLabels(graphs, func(g *Graph) [][]int { return g.EdgeLabels }),
	}
	for _, g := range graphs {
		e.Directed, e.Weighted, e.Tokens = e.Directed || g.Directed(), e.Weighted || g.Weighted(), e.Tokens || len(g.Tokens) > 0
		for v := 0; v < g.Order() && !e.SelfLoops; v++ {
			e.SelfLoops = g.hasEdge(v, v)
		}
	}
	return e
}

func distinctLabels(graphs []*Graph, of func(*Graph) [][]int) (values [][]int) {
	for column := range of(graphs[0]) {
		seen := map[int]bool{}
		for _, g := range graphs {
			var small uint64 // a bit for each label below 64 that the graph has shown, which spares most visits to the map
			for _, label := range of(g)[column] {
				if bit := uint64(1) << uint(label); small&bit == 0 {
					seen[label], small = true, small|bit
				}
			}
		}
		values = append(values, slices.Sorted(maps.Keys(seen)))
	}
	return values
}

// ReadOptions returns the options under which a file gives graphs like those that the encoding was made of.
func (e Encoding) ReadOptions() ReadOptions {
	o := ReadOptions{Directed: e.Directed, Undirected: !e.Directed, KeepSelfLoops: e.SelfLoops, NoTarget: true}
	o.fromModel, o.learntWeights = true, e.Weighted
	if e.Columns != nil {
		o.Weight, o.Negative, o.EdgeLabel = e.Columns.Weight, e.Columns.Negative, e.Columns.EdgeLabels
	}
	if e.Attributes+len(e.Labels) == 0 {
		o.Features = []string{}
	} else if e.Columns != nil {
		o.Features, o.Categorical, o.Numeric = slices.Concat(e.Columns.Attributes, e.Columns.Labels), e.Columns.Labels, e.Columns.Attributes
	}
	return o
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
// other columns than the encoding. A label that it does not list has no 1.
func (e Encoding) Encode(g *Graph) ([]float32, error) {
	return e.encode(g, e.Width(), func(row []float32, _, position int) {
		if position < len(row) {
			row[position] = 1
		}
	})
}

// Indices is Encode for many categories. After the attributes it has one number for each label
// column: the position of its 1, or Width if it has none.
func (e Encoding) Indices(g *Graph) ([]float32, error) {
	return e.encode(g, max(1, e.Attributes+len(e.Labels)), func(row []float32, column, position int) { row[e.Attributes+column] = float32(position) })
}

func (e Encoding) encode(g *Graph, width int, mark func(row []float32, column, position int)) ([]float32, error) {
	if g.attributeCount() != e.Attributes || len(g.Labels) != len(e.Labels) {
		return nil, fmt.Errorf("it has %d attributes and %d label columns, but %d and %d are expected",
			g.attributeCount(), len(g.Labels), e.Attributes, len(e.Labels))
	}
	features, none := make([]float32, g.Order()*width), e.Width()
	for v := range g.Order() {
		row, offset := features[v*width:][:width], e.Attributes
		if e.Attributes == 0 && len(e.Labels) == 0 {
			row[0] = float32(g.Degree(v))
		}
		for i := range e.Attributes {
			row[i] = float32(g.Attributes.At(v, i))
		}
		for column, values := range e.Labels {
			at, known := slices.BinarySearch(values, g.Labels[column][v])
			if !known {
				at = none - offset
			}
			mark(row, column, offset+at)
			offset += len(values)
		}
	}
	return features, nil
}

// Unknown names the labels of a conforming graph that the encoding does not list.
func (e Encoding) Unknown(g *Graph) (names []string) {
	if e.isOfMolecules() {
		return e.unknownChemistry(g)
	}
	unknown := func(labels, values []int) []int {
		distinct := slices.Compact(slices.Sorted(slices.Values(labels)))
		return slices.DeleteFunc(distinct, func(label int) bool {
			_, known := slices.BinarySearch(values, label)
			return known
		})
	}
	for column, values := range e.Labels {
		for _, label := range unknown(g.Labels[column], values) {
			if e.Columns == nil {
				names = append(names, fmt.Sprintf("label %d in column %d", label, column+1))
			} else {
				names = append(names, e.Columns.Labels[column]+" "+spell(g.Columns.categories(column), label))
			}
		}
	}
	for column, values := range e.EdgeLabels {
		for _, label := range unknown(g.EdgeLabels[column], values) {
			if categories := g.Columns.edgeCategories(column); categories == nil {
				names = append(names, fmt.Sprintf("edge label %d in column %d", label, column+1))
			} else {
				names = append(names, e.Columns.EdgeLabels[column]+" "+spell(categories, label))
			}
		}
	}
	return names
}
