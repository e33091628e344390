package data

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// A table of vertices may repeat a graph's target or subject on each of its rows. As a feature, that
// would give the answer away.

// byGraph returns each graph's one value in a column of the vertices. It is nil if a graph has several,
// or if all have the same.
func (d *Dataset) byGraph(s text.Column) (values []string) {
	texts := s.Texts
	for _, g := range d.Graphs {
		if g.Order() > len(texts) {
			return nil // molecules have no rows
		}
		own := texts[:g.Order()]
		if slices.ContainsFunc(own, func(cell string) bool { return text.Identifier(cell) != text.Identifier(own[0]) }) {
			return nil
		}
		values, texts = append(values, own[0]), texts[g.Order():]
	}
	if len(values) == len(s.Texts) || len(slices.Compact(slices.Clone(values))) == 1 {
		return nil
	}
	return values
}

// liftGraphColumns moves the vertices' columns that describe their graphs to the graphs' own.
func (b *builder) liftGraphColumns() error {
	o := b.options
	if o.NoTarget {
		return nil
	}
	hasTarget := o.Target != "" || len(b.draft.About.Names) > 0
	for _, name := range slices.Clone(b.draft.Vertices.Names) {
		if !b.draft.Options.DescribesGraphs(name) {
			continue
		}
		s := b.draft.Vertices.Column(name, b.vertexRows)
		values, known := b.dataset.byGraph(s), text.IndexOfName(b.draft.About.Names, name) >= 0
		isTarget := text.Lists(text.CommaList(o.Target), name) || o.Target == "" && text.Lists(draft.TargetKeys, name) && (known || !hasTarget)
		isFeature := text.Lists(slices.Concat(o.Features, o.Categorical, o.Numeric), name)
		switch {
		case values == nil && !known && text.Lists(text.CommaList(o.Target), name):
			return s.Places(0).Fault(perVertex, name)
		case values != nil && isTarget && isFeature:
			return s.Places(0).Fault("%q is the target, so it cannot be a feature", name)
		case values == nil || isFeature || text.Lists(draft.TargetKeys, name) && !isTarget:
			continue
		}
		for i := 0; i < len(values) && !known; i++ {
			b.draft.About.Set(b.graphRows[i], name, values[i])
		}
		b.draft.Vertices.Remove(name)
		b.dataset.remark("the vertices' column %q describes their graphs, so it is no feature", name)
	}
	return b.checkNoVertexTarget()
}

const perVertex = "%s has a value for each vertex, and only whole graphs are predicted"

// checkNoVertexTarget refuses a target that is an array as long as its graph, as y is in a task on vertices.
func (b *builder) checkNoVertexTarget() error {
	graphs := b.dataset.Graphs
	sizesDiffer := slices.ContainsFunc(graphs, func(g *Graph) bool { return g.Order() != graphs[0].Order() })
	if len(graphs) > 1 && !sizesDiffer {
		return nil // it may as well be several targets
	}
	for _, array := range slices.Concat(text.CommaList(b.options.Target), draft.TargetKeys) {
		has := func(graph, entry int) bool {
			return b.draft.About.IsSet(b.graphRows[graph], fmt.Sprintf("%s[%d]", array, entry))
		}
		otherLength := func(graph int) bool { return !has(graph, graphs[graph].Order()-1) || has(graph, graphs[graph].Order()) }
		if !slices.ContainsFunc(draft.UpTo(len(graphs)), otherLength) && (b.options.Target == "" || b.options.Target == array) {
			return b.draft.FirstFile.Fault(perVertex, array)
		}
	}
	return nil
}

// fewestForCopy is the number of graphs from which a column that matches their targets is no coincidence.
const fewestForCopy = 10

// copiesTarget reports whether a column of the vertices is a target under another name.
func (d *Dataset) copiesTarget(s text.Column) bool {
	values := d.byGraph(s)
	if len(values) < fewestForCopy {
		return false
	}
	return slices.ContainsFunc(d.eachTarget(), func(only *Dataset) bool { return only.matchesTarget(values) })
}

// matchesTarget holds for the values themselves, and for texts of which each class has just one.
func (d *Dataset) matchesTarget(texts []string) bool {
	classOf, textOf := map[string]int{}, map[int]string{}
	for i, cell := range texts {
		if !d.HasTarget(i) {
			continue
		}
		if d.Task() == Regression {
			if value, _ := strconv.ParseFloat(text.WithPoint(cell), 64); value != d.Values[i] {
				return false
			}
			continue
		}
		class, textMet := classOf[cell]
		_, classMet := textOf[d.Classes[i]]
		if textMet != classMet || textMet && class != d.Classes[i] {
			return false
		}
		classOf[cell], textOf[d.Classes[i]] = d.Classes[i], cell
	}
	return true
}
