package data

import (
	"slices"

	"github.com/grwnn/grwnn/data/internal/molecule"
)

func (d *Dataset) areMolecules() bool {
	return !slices.ContainsFunc(d.Graphs, func(g *Graph) bool { return g.molecule == nil })
}

// groupMolecules keeps together the molecules that have a parent in common, as a base and its salts have,
// and those of one scaffold if that is asked for. Having no ring is no scaffold.
func (d *Dataset) groupMolecules(byScaffolds bool) {
	what := byParent
	if byScaffolds {
		what = byScaffold
	}
	partners := d.partners()
	d.joinGroups(what, func(i int) (names []string) {
		parents := withoutCounterIons(d.Graphs[i].molecule.Parents, partners)
		if byScaffolds && parents[0].Scaffold != "" {
			names = append(names, parents[0].Scaffold)
		}
		for _, parent := range parents {
			names = append(names, parent.Name)
		}
		return names
	})
}

// partners counts, for each component of a mixture, the other components that it occurs with.
func (d *Dataset) partners() map[string]int {
	partners, met := map[string]int{}, map[[2]string]bool{}
	for _, g := range d.Graphs {
		for _, component := range g.molecule.Parents {
			for _, other := range g.molecule.Parents {
				if pair := [2]string{component.Name, other.Name}; other.Name != component.Name && !met[pair] {
					met[pair] = true
					partners[component.Name]++
				}
			}
		}
	}
	return partners
}

// withoutCounterIons drops the components that no list knows for salts, but that accompany many more molecules
// than another component does. They would join all their salts into one group.
func withoutCounterIons(components []molecule.Parent, partners map[string]int) []molecule.Parent {
	const timesAsMany = 3
	rarest := slices.MinFunc(components, func(a, b molecule.Parent) int { return partners[a.Name] - partners[b.Name] })
	limit := timesAsMany * max(1, partners[rarest.Name])
	return slices.DeleteFunc(slices.Clone(components), func(c molecule.Parent) bool { return partners[c.Name] >= limit })
}
