package course

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/cache"
	"github.com/grwnn/grwnn/plots"
)

// ModelFile names the file for a model of these graphs, folds and settings. Any change to them gives
// another name, so a new training replaces no earlier model, and an old model is never taken for a new one.
func ModelFile(d *data.Dataset, folds *data.Folds, settings any) (string, error) {
	facts := []any{d.Digest(), d.ClassNames, data.NewEncoding(d.Graphs), folds.Digest(), settings}
	for _, target := range d.Targets {
		facts = append(facts, target.Name, target.ClassNames)
	}
	text, err := json.Marshal(facts)
	return fmt.Sprintf("%s-%.4x.grwnn", d.Name, sha256.Sum256(text)), err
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
