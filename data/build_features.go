package data

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

var (
	// layoutColumns are what Gephi adds to every vertex that it exports.
	layoutColumns   = text.IndexNames(strings.Fields("x y z size r g b color")...)
	nameColumns     = text.IndexNames("name", "id")
	categoryColumns = text.IndexNames(draft.CategoryKeys...)
)

// fewestForNames is the number of vertices from which a column of mostly distinct texts is taken for their names.
const fewestForNames = 50

// featureRules decide what becomes of each of the vertices' columns.
type featureRules struct {
	// all is true unless the options choose the features.
	all                                    bool
	chosen, categorical, numeric, declared text.NameIndex
	// drawn is true if the columns include a drawing's layout.
	drawn bool
	// ids are the names of all vertices.
	ids []string
}

func (b *builder) featureRules() (featureRules, error) {
	o, names := b.options, b.draft.Vertices.Names
	if name, absent := text.FirstAbsent(slices.Concat(o.Features, o.Categorical, o.Numeric), names); name == vertexNameFeature {
		return featureRules{}, b.draft.FirstFile.Fault("the feature %q needs matrices whose rows have names: give them a header, or name a table of them with ReadOptions.VertexTable", name)
	} else if absent {
		return featureRules{}, text.Place{File: b.draft.Vertices.Places[0].File}.Fault("the vertices have no feature %q; they have %.200q", name, names)
	}
	r := featureRules{
		all: o.Features == nil, chosen: text.IndexNames(o.Features...), declared: text.IndexNames(b.draft.Categorical...),
		categorical: text.IndexNames(o.Categorical...), numeric: text.IndexNames(o.Numeric...),
	}
	index := text.IndexNames(names...)
	has := func(name string) bool { return index.Find(name) >= 0 }
	coloured := has("color") || has("r") && has("g") && has("b")
	r.drawn = has("x") && has("y") && has("size") && (coloured || b.draft.ByGephi)
	for _, g := range b.dataset.Graphs {
		r.ids = append(r.ids, g.VertexNames...)
	}
	return r, nil
}

func (r featureRules) uses(s text.Column) bool {
	if !r.all {
		return r.chosen.Lists(s.Name)
	}
	return r.categorical.Lists(s.Name) || r.numeric.Lists(s.Name) || s.Name == vertexNameFeature || !r.isNoFeature(s)
}

// isNoFeature holds for an empty column, for the layout of a drawing, and for the vertices' names.
func (r featureRules) isNoFeature(s text.Column) bool {
	empty := !slices.ContainsFunc(s.Texts, func(text string) bool { return text != "" })
	if empty || r.drawn && layoutColumns.Lists(s.Name) || nameColumns.Lists(s.Name) {
		return true
	}
	if len(r.ids) > 1 && slices.Equal(r.ids, s.Texts) && !s.IsNumeric() {
		return true
	}
	if len(r.ids) < fewestForNames || s.IsNumeric() && !categoryColumns.Lists(s.Name) {
		return false
	}
	distinct, _ := s.Categories()
	_, fractions, _ := s.Looks()
	return fractions == 0 && 2*len(distinct) > len(r.ids)
}

func (r featureRules) isAttribute(s text.Column) bool {
	if r.numeric.Lists(s.Name) {
		return true
	}
	if r.categorical.Lists(s.Name) || s.Name == vertexNameFeature || !s.IsNumeric() {
		return false
	}
	_, fractions, _ := s.Looks()
	return fractions > 0 || !categoryColumns.Lists(s.Name) && !r.declared.Lists(s.Name)
}

// setFeatures makes each of the vertices' columns a label or an attribute.
func (b *builder) setFeatures() error {
	if len(b.vertexRows) == 0 { // molecules bring their own
		return nil
	}
	rules, err := b.featureRules()
	if err != nil {
		return err
	}
	edges := b.draft.EdgeLabels
	columns := &Columns{Weight: b.options.Weight, Negative: b.options.Negative, EdgeLabels: edges.Names, EdgeCategories: edges.Texts}
	var unused []string
	var labels [][]int
	var attributes [][]float64
	for _, name := range b.draft.Vertices.Names {
		switch s := b.draft.Vertices.Column(name, b.vertexRows); {
		case !rules.uses(s):
			unused = append(unused, name)
			if text.Plain(name) == "name" {
				b.nameVertices(s.Texts)
			}
		case rules.all && b.dataset.copiesTarget(s):
			b.dataset.remark("the vertices' column %q repeats the target, so it is no feature", name)
		case rules.isAttribute(s):
			values, err := s.Numbers(false)
			if err != nil {
				return err
			}
			attributes = append(attributes, values)
			columns.Attributes = append(columns.Attributes, name)
		default:
			texts, positions := s.Categories()
			b.dataset.tellLookalikes(name, texts)
			labels = append(labels, positions)
			columns.Labels = append(columns.Labels, name)
			columns.Categories = append(columns.Categories, texts)
		}
	}
	for _, g := range b.dataset.Graphs {
		g.takeFeatures(columns, labels, attributes)
	}
	if rules.all && len(unused) > 0 {
		b.dataset.remark("taken for names or layout, and not for vertex features: %s", text.Listed(unused))
	} else if len(unused) > 0 {
		b.dataset.remark("these columns of the vertices are not used: %s", text.Listed(unused))
	}
	return nil
}

// nameVertices prefers the names in a column to the identifiers, which igraph makes up.
func (b *builder) nameVertices(names []string) {
	for _, g := range b.dataset.Graphs {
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

// vertexNameFeature is the column of categories that says which vertex of an atlas a vertex is.
const vertexNameFeature = "vertex name"

// nameAtlasVertices makes each vertex's name a feature if all graphs are matrices over the same named
// vertices, as the regions of a brain are. A model could otherwise not tell one region from another.
func (b *builder) nameAtlasVertices() {
	graphs := b.draft.Graphs
	if slices.ContainsFunc(graphs, func(g *draft.Graph) bool { return !g.NamedMatrix }) {
		return
	}
	namesOf := func(g *draft.Graph) []string { return slices.Sorted(slices.Values(g.IDs.Texts)) }
	atlas := namesOf(graphs[0])
	differ := slices.ContainsFunc(graphs, func(g *draft.Graph) bool { return !slices.Equal(namesOf(g), atlas) })
	byDefault := b.options.Features == nil && len(graphs) > 1 && !differ
	if !byDefault && !text.Lists(b.options.Features, vertexNameFeature) {
		return
	}
	for _, g := range b.draft.Graphs {
		for v, row := range g.Rows {
			b.draft.Vertices.Set(row, vertexNameFeature, g.IDs.Texts[v])
		}
	}
}

// tellLookalikes gives a notice if two of a column's categories may be one that was typed in two ways.
func (d *Dataset) tellLookalikes(column string, names []string) {
	spellings := map[string]string{}
	for _, name := range names {
		key := text.SpellingKey(name)
		if other, met := spellings[key]; met {
			d.notice("%q and %q are different values of %q", other, name, column)
			return
		}
		spellings[key] = name
	}
}
