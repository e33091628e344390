package data

import (
	"slices"
	"strconv"
)

// A table of vertices may repeat a graph's target or subject on each of its rows. As a feature, that
// would give the answer away.

// describesGraphs holds for a column whose name says that it is a target, a group or a split.
func (o ReadOptions) describesGraphs(column string) bool {
	return lists(slices.Concat(targetKeys, splitKeys, o.namedColumns()), column) || isGroupName(column)
}

// byGraph returns each graph's one value in a column of the vertices. It is nil if a graph has several,
// or if all have the same.
func (d *Dataset) byGraph(s series) (values []string) {
	texts := s.texts
	for _, g := range d.Graphs {
		if g.Order() > len(texts) {
			return nil // molecules have no rows
		}
		own := texts[:g.Order()]
		if slices.ContainsFunc(own, func(text string) bool { return identifier(text) != identifier(own[0]) }) {
			return nil
		}
		values, texts = append(values, own[0]), texts[g.Order():]
	}
	if len(values) == len(s.texts) || len(slices.Compact(slices.Clone(values))) == 1 {
		return nil
	}
	return values
}

// liftGraphColumns moves the vertices' columns that describe their graphs to the graphs' own.
func (d *draft) liftGraphColumns(vertexRows, graphRows []int) error {
	o := d.options
	if o.NoTarget {
		return nil
	}
	hasTarget := o.Target != "" || len(d.about.names) > 0
	for _, name := range slices.Clone(d.vertices.names) {
		if !o.describesGraphs(name) {
			continue
		}
		s := d.vertices.series(d.vertices.positions[name], vertexRows)
		values, known := d.dataset.byGraph(s), indexOfName(d.about.names, name) >= 0
		isTarget := lists(commaList(o.Target), name) || o.Target == "" && lists(targetKeys, name) && (known || !hasTarget)
		isFeature := lists(slices.Concat(o.Features, o.Categorical, o.Numeric), name)
		switch {
		case values == nil && !known && lists(commaList(o.Target), name):
			return s.places(0).fault(perVertex, name)
		case values != nil && isTarget && isFeature:
			return s.places(0).fault("%q is the target, so it cannot be a feature", name)
		case values == nil || isFeature || lists(targetKeys, name) && !isTarget:
			continue
		}
		for i := 0; i < len(values) && !known; i++ {
			d.about.set(graphRows[i], name, values[i])
		}
		d.vertices.remove(name)
		d.dataset.remark("the vertices' column %q describes their graphs, so it is no feature", name)
	}
	return d.checkNoVertexTarget(graphRows)
}

const perVertex = "%s has a value for each vertex, and only whole graphs are predicted"

// checkNoVertexTarget refuses a target that is an array as long as its graph, as y is in a task on vertices.
func (d *draft) checkNoVertexTarget(graphRows []int) error {
	graphs := d.dataset.Graphs
	sizesDiffer := slices.ContainsFunc(graphs, func(g *Graph) bool { return g.Order() != graphs[0].Order() })
	if len(graphs) > 1 && !sizesDiffer {
		return nil // it may as well be several targets
	}
	for _, array := range slices.Concat(commaList(d.options.Target), targetKeys) {
		has := func(graph, entry int) bool {
			column, found := d.about.positions[array+"["+strconv.Itoa(entry)+"]"]
			return found && slices.ContainsFunc(d.about.columns[column], func(c rowCell) bool { return c.row == graphRows[graph] })
		}
		otherLength := func(graph int) bool { return !has(graph, graphs[graph].Order()-1) || has(graph, graphs[graph].Order()) }
		if !slices.ContainsFunc(upTo(len(graphs)), otherLength) && (d.options.Target == "" || d.options.Target == array) {
			return d.firstFile.fault(perVertex, array)
		}
	}
	return nil
}

// fewestForCopy is the number of graphs from which a column that matches their targets is no coincidence.
const fewestForCopy = 10

// copiesTarget reports whether a column of the vertices is a target under another name.
func (d *Dataset) copiesTarget(s series) bool {
	values := d.byGraph(s)
	if len(values) < fewestForCopy {
		return false
	}
	return slices.ContainsFunc(d.eachTarget(), func(only *Dataset) bool { return only.matchesTarget(values) })
}

// matchesTarget holds for the values themselves, and for texts of which each class has just one.
func (d *Dataset) matchesTarget(texts []string) bool {
	classOf, textOf := map[string]int{}, map[int]string{}
	for i, text := range texts {
		if !d.HasTarget(i) {
			continue
		}
		if d.Task() == Regression {
			if value, _ := strconv.ParseFloat(withPoint(text), 64); value != d.Values[i] {
				return false
			}
			continue
		}
		class, textMet := classOf[text]
		_, classMet := textOf[d.Classes[i]]
		if textMet != classMet || textMet && class != d.Classes[i] {
			return false
		}
		classOf[text], textOf[d.Classes[i]] = d.Classes[i], text
	}
	return true
}
