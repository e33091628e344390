package data

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"
)

var (
	// layoutColumns are what Gephi adds to every vertex that it exports.
	layoutColumns   = indexNames(strings.Fields("x y z size r g b color")...)
	nameColumns     = indexNames("name", "id")
	categoryColumns = indexNames(categoryKey...)
)

// fewestForNames is the number of vertices from which a column of mostly distinct texts is taken for their names.
const fewestForNames = 50

// featureRules decide what becomes of each of the vertices' columns.
type featureRules struct {
	// all is true unless the options choose the features.
	all                                    bool
	chosen, categorical, numeric, declared nameIndex
	// drawn is true if the columns include a drawing's layout.
	drawn bool
	// ids are the names of all vertices.
	ids []string
}

func (d *draft) featureRules() (featureRules, error) {
	o, names := d.options, d.vertices.names
	if name, absent := firstAbsent(slices.Concat(o.Features, o.Categorical, o.Numeric), names); name == vertexNameFeature {
		return featureRules{}, d.firstFile.fault("the feature %q needs matrices whose rows have names: give them a header, or name a table of them with ReadOptions.VertexTable", name)
	} else if absent {
		return featureRules{}, place{file: d.vertices.places[0].file}.fault("the vertices have no feature %q; they have %.200q", name, names)
	}
	r := featureRules{
		all: o.Features == nil, chosen: indexNames(o.Features...), declared: indexNames(d.categorical...),
		categorical: indexNames(o.Categorical...), numeric: indexNames(o.Numeric...),
	}
	index := indexNames(names...)
	has := func(name string) bool { return index.find(name) >= 0 }
	coloured := has("color") || has("r") && has("g") && has("b")
	r.drawn = has("x") && has("y") && has("size") && (coloured || d.byGephi)
	for _, g := range d.dataset.Graphs {
		r.ids = append(r.ids, g.VertexNames...)
	}
	return r, nil
}

func (r featureRules) uses(s series) bool {
	if !r.all {
		return r.chosen.lists(s.name)
	}
	return r.categorical.lists(s.name) || r.numeric.lists(s.name) || s.name == vertexNameFeature || !r.isNoFeature(s)
}

// isNoFeature holds for an empty column, for the layout of a drawing, and for the vertices' names.
func (r featureRules) isNoFeature(s series) bool {
	empty := !slices.ContainsFunc(s.texts, func(text string) bool { return text != "" })
	if empty || r.drawn && layoutColumns.lists(s.name) || nameColumns.lists(s.name) {
		return true
	}
	if len(r.ids) > 1 && slices.Equal(r.ids, s.texts) && !s.isNumeric() {
		return true
	}
	if len(r.ids) < fewestForNames || s.isNumeric() && !categoryColumns.lists(s.name) {
		return false
	}
	distinct, _ := s.categories()
	_, fractions, _ := s.looks()
	return fractions == 0 && 2*len(distinct) > len(r.ids)
}

func (r featureRules) isAttribute(s series) bool {
	if r.numeric.lists(s.name) {
		return true
	}
	if r.categorical.lists(s.name) || s.name == vertexNameFeature || !s.isNumeric() {
		return false
	}
	_, fractions, _ := s.looks()
	return fractions > 0 || !categoryColumns.lists(s.name) && !r.declared.lists(s.name)
}

// setFeatures makes each of the vertices' columns a label or an attribute, and adds its name to columns.
// Rows lists the vertices of all graphs.
func (d *draft) setFeatures(rows []int, columns *Columns) error {
	if len(rows) == 0 { // molecules bring their own
		return nil
	}
	rules, err := d.featureRules()
	if err != nil {
		return err
	}
	var unused []string
	var labels [][]int
	var attributes [][]float64
	for at, name := range d.vertices.names {
		switch s := d.vertices.series(at, rows); {
		case !rules.uses(s):
			unused = append(unused, name)
			if plain(name) == "name" {
				d.nameVertices(s.texts)
			}
		case rules.all && d.dataset.copiesTarget(s):
			d.dataset.remark("the vertices' column %q repeats the target, so it is no feature", name)
		case rules.isAttribute(s):
			values, err := s.numbers(false)
			if err != nil {
				return err
			}
			attributes = append(attributes, values)
			columns.Attributes = append(columns.Attributes, name)
		default:
			texts, positions := s.categories()
			d.dataset.tellLookalikes(name, texts)
			labels = append(labels, positions)
			columns.Labels = append(columns.Labels, name)
			columns.Categories = append(columns.Categories, texts)
		}
	}
	for _, g := range d.dataset.Graphs {
		g.takeFeatures(columns, labels, attributes)
	}
	if rules.all && len(unused) > 0 {
		d.dataset.remark("taken for names or layout, and not for vertex features: %s", listed(unused))
	} else if len(unused) > 0 {
		d.dataset.remark("these columns of the vertices are not used: %s", listed(unused))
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
