package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// What ReadOptions.Group may name where no column has the name.
const (
	byScaffold = "scaffold"
	byGraph    = "graph"
)

// noRing is the scaffold of all molecules that have none.
const noRing = "no ring"

func (o ReadOptions) groupNames() []string { return commaList(o.Group) }

func (o ReadOptions) groupsTwinsOnly() bool { return strings.EqualFold(o.Group, byGraph) }

// setGroups keeps together the graphs that share a value of any column, or what any of the groupings names.
func (d *Dataset) setGroups(columns []series, groupings []string) error {
	for _, s := range columns {
		names := make([]string, len(s.texts))
		for i, text := range s.texts {
			if text == "" && d.HasTarget(i) {
				return s.places(i).fault("the value of %q is missing", s.name)
			}
			names[i] = identifier(text)
		}
		d.joinGroups(names)
		d.notice("no fold divides a value of %q", s.name)
	}
	if slices.Contains(groupings, byScaffold) {
		if err := d.groupByScaffold(); err != nil {
			return err
		}
	}
	if slices.Contains(groupings, byGraph) {
		d.groupByGraph()
	}
	return nil
}

func (d *Dataset) groupByScaffold() error {
	names, sizes := make([]string, len(d.Graphs)), map[string]int{}
	for i, g := range d.Graphs {
		if g.molecule == nil {
			return fmt.Errorf("the graphs have no column %q, and scaffolds are computed only for molecules from SMILES or SDF", byScaffold)
		}
		names[i] = cmp.Or(g.molecule.Scaffold, noRing)
		sizes[names[i]]++
	}
	d.joinGroups(names)
	d.notice("no fold divides a Bemis-Murcko scaffold, of which the %d molecules have %d", len(names), len(sizes))
	if sizes[noRing] > 0 {
		d.notice("the %d molecules with no ring count as one scaffold", sizes[noRing])
	}
	return nil
}

func (d *Dataset) groupByGraph() {
	names, distinct := make([]string, len(d.Graphs)), 0
	for i, first := range d.firstTwins() {
		names[i] = fmt.Sprint("graph ", first+1)
		if first == i {
			distinct++
		}
	}
	d.joinGroups(names)
	d.notice("no fold divides identical graphs: the %d graphs are %d different ones", len(names), distinct)
}

// groupTwins applies the options' Group to a dataset whose format has no columns to group by.
func (d *Dataset) groupTwins(o ReadOptions) {
	if !o.groupsTwinsOnly() || o.NoTarget {
		return
	}
	d.groupByGraph()
	if d.Folds != nil {
		d.notice("%s is not used, since the folds are by group", d.Folds.Origin)
		d.Folds = nil
	}
}

// joinGroups merges the dataset's groups wherever their graphs share one of these names. An empty name joins nothing.
func (d *Dataset) joinGroups(names []string) {
	if d.Groups == nil {
		d.Groups = names
		return
	}
	leaders := upTo(len(names)) // a union-find forest
	leader := func(i int) int {
		for leaders[i] != i {
			leaders[i] = leaders[leaders[i]]
			i = leaders[i]
		}
		return i
	}
	for _, column := range [][]string{d.Groups, names} {
		first := map[string]int{}
		for i, name := range column {
			if earlier, met := first[name]; met {
				leaders[leader(i)] = leader(earlier)
			} else if name != "" {
				first[name] = i
			}
		}
	}
	joined := make([]string, len(names))
	for i := range joined {
		joined[i] = cmp.Or(d.Groups[leader(i)], fmt.Sprint("graph ", leader(i)+1))
	}
	d.Groups = joined
}
