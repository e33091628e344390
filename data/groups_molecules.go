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
	d.joinSharing(what, func(i int) (names []string) {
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

// partners lists, for each part of a mixture, the other parts that it occurs with.
func (d *Dataset) partners() map[string]map[string]bool {
	partners := map[string]map[string]bool{}
	for _, g := range d.Graphs {
		for _, part := range g.molecule.Parents {
			for _, other := range g.molecule.Parents {
				if other.Name == part.Name {
					continue
				}
				if partners[part.Name] == nil {
					partners[part.Name] = map[string]bool{}
				}
				partners[part.Name][other.Name] = true
			}
		}
	}
	return partners
}

// withoutCounterIons drops the parts that no list knows for salts, but that accompany many more molecules
// than another part does. They would join all their salts into one group.
func withoutCounterIons(parts []molecule.Parent, partners map[string]map[string]bool) []molecule.Parent {
	const timesAsMany = 3
	fewest := len(partners[parts[0].Name])
	for _, part := range parts {
		fewest = min(fewest, len(partners[part.Name]))
	}
	return slices.DeleteFunc(slices.Clone(parts), func(part molecule.Parent) bool {
		return len(partners[part.Name]) >= timesAsMany*max(1, fewest)
	})
}
