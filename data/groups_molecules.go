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

// partners lists, for each component of a mixture, the other components that it occurs with.
func (d *Dataset) partners() map[string]map[string]bool {
	partners := map[string]map[string]bool{}
	for _, g := range d.Graphs {
		for _, component := range g.molecule.Parents {
			for _, other := range g.molecule.Parents {
				if other.Name == component.Name {
					continue
				}
				if partners[component.Name] == nil {
					partners[component.Name] = map[string]bool{}
				}
				partners[component.Name][other.Name] = true
			}
		}
	}
	return partners
}

// withoutCounterIons drops the components that no list knows for salts, but that accompany many more molecules
// than another component does. They would join all their salts into one group.
func withoutCounterIons(components []molecule.Parent, partners map[string]map[string]bool) []molecule.Parent {
	const timesAsMany = 3
	fewest := len(partners[components[0].Name])
	for _, component := range components {
		fewest = min(fewest, len(partners[component.Name]))
	}
	return slices.DeleteFunc(slices.Clone(components), func(component molecule.Parent) bool {
		return len(partners[component.Name]) >= timesAsMany*max(1, fewest)
	})
}
