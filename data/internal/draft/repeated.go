package draft

import (
	"maps"
	"slices"

	"github.com/grwnn/grwnn/data/internal/text"
)

// A table of edges may repeat a graph's target, group or split on each of its edges.

// repeatedColumn is such a column.
type repeatedColumn struct {
	firsts map[*Graph]Cell
	// conflict is not nil if the value changes within a graph.
	conflict error
}

// DescribeOnEdge takes a graph's value from one of its edges.
func (d *Draft) DescribeOnEdge(g *Graph, at text.Place, name, value string) {
	if value == "" {
		return
	}
	if d.onEdges[name] == nil {
		d.onEdges[name] = &repeatedColumn{firsts: map[*Graph]Cell{}}
	}
	column := d.onEdges[name]
	switch first, met := column.firsts[g]; {
	case !met:
		column.firsts[g] = Cell{value, new(at)}
		d.About.SetAt(g.Row, name, column.firsts[g])
	case column.conflict == nil && !text.SameValue(value, first.Text):
		column.conflict = at.Fault("%q of graph %.40q is %.40q here and %.40q on line %d; if the column describes edges, rename it or name it with ReadOptions.EdgeLabel",
			name, g.Name, value, first.Text, first.At.Line)
	}
}

// settleColumnsOnEdges refuses a column whose value changes within a graph, unless nothing would use it.
func (d *Draft) settleColumnsOnEdges() error {
	o := d.Options
	for _, name := range slices.Sorted(maps.Keys(d.onEdges)) {
		otherTarget := o.Target != "" && text.Lists(TargetKeys, name) && !text.Lists(o.NamedColumns(), name)
		if conflict := d.onEdges[name].conflict; conflict != nil && (o.NoTarget || otherTarget) {
			d.Withdraw(name)
		} else if conflict != nil {
			return conflict
		}
	}
	return nil
}

// Withdraw takes a column away from the graphs, and says so.
func (d *Draft) Withdraw(name string) {
	d.About.Remove(name)
	if _, onEdges := d.onEdges[name]; onEdges {
		delete(d.onEdges, name)
		d.edges.unused.Of(name)
	} else {
		d.Remark("the graphs' own %q is not used, since their table describes them", name)
	}
}
