package course

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/plots"
)

// WriteExamples writes the example graphs and the example molecules under their own names, and returns the files.
func WriteExamples() ([]string, error) {
	edges, errGraphs := WriteTables("example-graphs", catalog.MUTAG())
	molecules, errMolecules := WriteMolecules("example-molecules.csv")
	return []string{edges, "example-graphs/vertices.csv", "example-graphs/labels.csv", molecules}, errors.Join(errGraphs, errMolecules)
}

// WriteTables makes a folder with MUTAG's graphs as a user might keep them, in edges.csv, vertices.csv
// and labels.csv, and returns the path of the first. A folder that exists is left as it is.
func WriteTables(dir string, mutag *data.Dataset) (string, error) {
	edges := plots.Table{Header: []string{"graph", "source", "target"}}
	vertices := plots.Table{Header: []string{"graph", "vertex", "element"}}
	labels := plots.Table{Header: []string{"graph", "label"}}
	for i, g := range mutag.Graphs {
		name := fmt.Sprint("compound ", i+1)
		atom := func(v int) string { return fmt.Sprint(Elements[g.Labels[0][v]], v+1) }
		for e := range g.Edges() {
			edges.Add(name, atom(e.From), atom(e.To))
		}
		for v, label := range g.Labels[0] {
			vertices.Add(name, atom(v), Elements[label])
		}
		labels.Add(name, map[string]string{"1": "mutagenic", "-1": "inactive"}[mutag.ClassNames[mutag.Classes[i]]])
	}
	err := os.Mkdir(dir, 0o755)
	for name, table := range map[string]plots.Table{"edges.csv": edges, "vertices.csv": vertices, "labels.csv": labels} {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), table.CSV(), 0o644)
		}
	}
	if errors.Is(err, fs.ErrExist) {
		err = nil
	}
	return filepath.Join(dir, "edges.csv"), err
}

// Each ring system starts with an atom that takes one group, and has a place for a second.
var (
	aromaticRings = []string{
		"c1ccc(%s)cc1", "c1ccc(%s)nc1", "c1cnc(%s)nc1", "c1ccc(%s)s1", "c1ccc(%s)o1", "c1cnc(%s)s1", "c1ccc2cc(%s)ccc2c1",
		"c1ccc2nc(%s)ccc2c1", "c1ccc2oc(%s)cc2c1", "c1ccc2[nH]c(%s)cc2c1", "c1ccc(cc1)-c1ccc(%s)cc1", "c1ccc2CC(%s)Cc2c1",
	}
	saturatedRings = []string{"C1CCC(%s)CC1", "C1CCC(%s)C1", "C1CCC(%s)OC1", "C1CCC(%s)NC1", "C1CCC2CC(%s)CCC2C1", "C1CCCC(%s)CC1"}
)

// WriteMolecules writes a table of 216 made-up molecules, unless the file exists. Their class is
// "alert" if a nitro group is on an aromatic ring, and otherwise "clean".
func WriteMolecules(name string) (string, error) {
	if _, err := os.Stat(name); !errors.Is(err, fs.ErrNotExist) {
		return name, err
	}
	const nitro = "O=[N+]([O-])"
	table := plots.Table{Header: []string{"smiles", "class"}}
	for _, second := range []string{"C", "Cl", "OC", "C#N"} {
		for _, ring := range slices.Concat(aromaticRings, saturatedRings) {
			for _, first := range []string{nitro, "N", "O=C(O)"} {
				class := "clean"
				if first == nitro && slices.Contains(aromaticRings, ring) {
					class = "alert"
				}
				table.Add(first+fmt.Sprintf(ring, second), class)
			}
		}
	}
	return name, cache.WriteFile(name, table.CSV())
}
