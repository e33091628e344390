package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// layoutColumns are what Gephi adds to every vertex that it exports.
var layoutColumns = strings.Fields("x y z size r g b color")

// fewestForNames is the number of vertices from which a column of mostly distinct texts is taken for their names.
const fewestForNames = 50

// lists reports whether a column is one of the names, or an entry of one, as x[2] is of x.
func lists(names []string, column string) bool {
	whole, _, _ := strings.Cut(column, "[")
	return indexOfName(names, column, whole) >= 0
}

// setFeatures makes each of the vertices' columns a label or an attribute. Rows lists the vertices of all graphs.
func (d *draft) setFeatures(rows []int) error {
	o, names := d.options, d.vertices.names
	if len(rows) == 0 { // molecules bring their own
		return nil
	}
	for _, name := range slices.Concat(o.Features, o.Categorical, o.Numeric) {
		if !slices.ContainsFunc(names, func(column string) bool { return lists([]string{name}, column) }) {
			return place{file: d.vertices.places[0].file}.fault("the vertices have no feature %q; they have %.200q", name, names)
		}
	}
	columns, unused := &Columns{Weight: o.Weight}, []string{}
	var labels [][]int
	var attributes [][]float64
	for at, name := range names {
		s := d.vertices.series(at, rows)
		if o.Features != nil && !lists(o.Features, name) || o.Features == nil && !lists(o.Categorical, name) && !lists(o.Numeric, name) && d.isNoFeature(s) {
			if unused = append(unused, name); lists([]string{"name"}, name) {
				d.nameVertices(s.texts)
			}
		} else if _, fractions, _ := s.looks(); lists(o.Numeric, name) || !lists(o.Categorical, name) && s.isNumeric() && (fractions > 0 || !lists(categoryKey, name)) {
			values, err := s.numbers(false)
			if err != nil {
				return err
			}
			attributes, columns.Attributes = append(attributes, values), append(columns.Attributes, name)
		} else {
			texts, positions := s.categories()
			d.dataset.tellLookalikes(name, texts)
			labels, columns.Labels, columns.Categories = append(labels, positions), append(columns.Labels, name), append(columns.Categories, texts)
		}
	}
	for _, g := range d.dataset.Graphs {
		g.takeFeatures(columns, labels, attributes)
	}
	if o.Features == nil && len(labels)+len(attributes) > 0 {
		d.dataset.notice("vertex features: %s as categories, %s as numbers", listed(columns.Labels), listed(columns.Attributes))
	}
	if o.Features == nil && len(unused) > 0 {
		d.dataset.notice("taken for names or layout, and not for vertex features: %s", listed(unused))
	}
	return nil
}

// nameVertices prefers the names in a column to the identifiers, which igraph makes up.
func (d *draft) nameVertices(names []string) {
	for _, g := range d.dataset.Graphs {
		for v := 0; g.Columns == nil && v < g.Order(); v++ { // a molecule has its Columns already, and no rows
			g.VertexNames[v], names = cmp.Or(names[0], g.VertexNames[v]), names[1:]
		}
	}
}

// takeFeatures cuts the graph's own values off the front of each column.
func (g *Graph) takeFeatures(columns *Columns, labels [][]int, attributes [][]float64) {
	n := g.Order()
	if g.Columns != nil { // a molecule
		return
	}
	g.Columns = columns
	for i := range labels {
		g.Labels, labels[i] = append(g.Labels, labels[i][:n:n]), labels[i][n:]
	}
	if len(attributes) > 0 {
		g.Attributes = mat.NewDense(n, len(attributes), nil)
	}
	for i := range attributes {
		g.Attributes.SetCol(i, attributes[i][:n])
		attributes[i] = attributes[i][n:]
	}
}

// isNoFeature holds for an empty column, for the layout of a drawing, and for the vertices' names.
func (d *draft) isNoFeature(s series) bool {
	drawn := !slices.ContainsFunc([]string{"x", "y", "size"}, func(name string) bool { return indexOfName(d.vertices.names, name) < 0 })
	if drawn && lists(layoutColumns, s.name) || !slices.ContainsFunc(s.texts, func(text string) bool { return text != "" }) {
		return true
	}
	var ids []string
	for _, g := range d.dataset.Graphs {
		ids = append(ids, g.VertexNames...)
	}
	if lists([]string{"name", "id"}, s.name) || len(ids) > 1 && slices.Equal(ids, s.texts) && !s.isNumeric() {
		return true
	}
	if s.isNumeric() && !lists(categoryKey, s.name) || len(ids) < fewestForNames {
		return false
	}
	distinct, _ := s.categories()
	_, fractions, _ := s.looks()
	return fractions == 0 && 2*len(distinct) > len(ids)
}

func listed(names []string) string {
	if len(names) > 8 {
		return fmt.Sprintf("%s and %d more", listed(names[:6]), len(names)-6)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
