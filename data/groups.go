package data

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// What ReadOptions.Group may name where no column has the name, beside none.
const (
	byScaffold = "scaffold"
	byGraph    = "graph"
)

// byParent is how Dataset.GroupedBy speaks of a molecule and its salts.
const byParent = "parent molecule"

// groupTwins keeps identical graphs together. It adds no groups if there are none.
func (d *Dataset) groupTwins() {
	firsts := d.firstTwins()
	for i, first := range firsts {
		if first != i && (d.Groups == nil || d.Groups[i] != d.Groups[first]) {
			d.joinGroups("identical graphs", func(i int) []string { return []string{fmt.Sprint("graph ", firsts[i]+1)} })
			return
		}
	}
}

// withTwinsGrouped returns the dataset as folds divide it. The paper's datasets keep the paper's protocol.
func (d *Dataset) withTwinsGrouped() *Dataset {
	grouped := *d
	if !d.SplitTwins && d.Lambda == 0 && !slices.Contains(d.Graphs, nil) {
		grouped.groupTwins()
	}
	return &grouped
}

// groupWithoutColumns applies the options' Group to a dataset whose format has no columns to group by.
func (d *Dataset) groupWithoutColumns(o ReadOptions) {
	names := text.CommaList(o.Group)
	d.SplitTwins = text.Lists(names, draft.None)
	if !text.Lists(names, byGraph) || o.NoTarget {
		return
	}
	d.groupTwins()
	if d.Folds != nil && d.Groups != nil {
		d.remark("%s is not used, since the folds are by group", d.Folds.Origin)
		d.Folds = nil
	}
}

// joinGroups merges the dataset's groups wherever their graphs share a name. An empty name joins nothing.
// A group is called as its first graph is.
func (d *Dataset) joinGroups(what string, namesOf func(graph int) []string) {
	groups := graphalg.NewSets(len(d.Graphs))
	join := func(firsts map[string]int, graph int, name string) {
		if first, met := firsts[name]; met {
			groups.Join(graph, first)
		} else if name != "" {
			firsts[name] = graph
		}
	}
	byGroup, byName := map[string]int{}, map[string]int{}
	for i := range d.Graphs {
		if d.Groups != nil {
			join(byGroup, i, d.Groups[i])
		}
		for _, name := range namesOf(i) {
			join(byName, i, name)
		}
	}
	joined := make([]string, len(d.Graphs))
	for i := range joined {
		first := groups.Find(i)
		names := namesOf(first)
		if d.Groups != nil {
			names = d.Groups[first:]
		}
		joined[i] = cmp.Or(names[0], fmt.Sprint("graph ", first+1))
	}
	d.Groups = joined
	impliedByScaffold := what == byParent && slices.Contains(d.GroupedBy, byScaffold)
	if !slices.Contains(d.GroupedBy, what) && !impliedByScaffold {
		d.GroupedBy = append(slices.Clip(d.GroupedBy), what)
	}
}
