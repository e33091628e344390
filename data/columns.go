package data

import "strconv"

// Columns names the features of graphs that were read together.
type Columns struct {
	// Attributes and Labels have a name for each column of a Graph's field of that name.
	Attributes []string `json:"attributes"`
	Labels     []string `json:"labels"`
	// Categories spells the labels: Categories[column][label]. Where it or one of its columns is nil,
	// the labels stand for themselves.
	Categories [][]string `json:"categories,omitzero"`
	// Weight names the edges' column of weights, if ReadOptions did.
	Weight string `json:"weight,omitzero"`
	// Negative is that of the ReadOptions.
	Negative string `json:"negative,omitzero"`
	// EdgeLabels names the edges' columns of labels, if ReadOptions did, and EdgeCategories spells them as Categories does.
	EdgeLabels     []string   `json:"edge_labels,omitzero"`
	EdgeCategories [][]string `json:"edge_categories,omitzero"`
}

// orNone returns a copy, which has no names if c is nil.
func (c *Columns) orNone() Columns {
	if c == nil {
		return Columns{}
	}
	return *c
}

func (c *Columns) categories(column int) []string { return spellingsOf(c.orNone().Categories, column) }

func (c *Columns) edgeCategories(column int) []string {
	return spellingsOf(c.orNone().EdgeCategories, column)
}

func spellingsOf(all [][]string, column int) []string {
	if column >= len(all) {
		return nil
	}
	return all[column]
}

func spell(categories []string, label int) string {
	if label >= 0 && label < len(categories) {
		return categories[label]
	}
	return strconv.Itoa(label)
}

// Label returns a vertex's label in a column, as its file spells it.
func (g *Graph) Label(column, v int) string {
	return spell(g.Columns.categories(column), g.Labels[column][v])
}
