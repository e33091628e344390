// Package molecule has RDKit parse molecules, in the project's Python environment.
package molecule

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"

	"github.com/grwnn/grwnn/internal/cache"
)

//go:embed molecule.py
var script string

// RDKit is installed on first use.
var RDKit = cache.PythonPackage("RDKit", "rdkit-2026.9.3", "rdkit==2026.9.3")

// Format is how a molecule is written.
type Format string

// The formats. An SDF text is one record.
const (
	SMILES Format = "smiles"
	SDF    Format = "sdf"
)

// Source is a molecule as a file has it.
type Source struct {
	Format Format
	Text   string
}

// Extra is a field of Molecule that is computed only on request. Empty asks for none.
type Extra string

const (
	Parents   Extra = "parents"
	Positions Extra = "positions"
)

// Centres spells the labels of Molecule.Centres. The last is a centre with no CIP label, as in a racemate.
var Centres = []string{"none", "R", "S", "r", "s", "other"}

// Molecule has OGB's features, and no hydrogens of its own.
type Molecule struct {
	// Cause says why the text is no molecule. The other fields are then empty.
	Cause   string
	Symbols []string
	// Atoms has nine labels for each atom. Ends has two atoms, and Bonds three labels, for each bond.
	Atoms, Ends, Bonds []int
	// Centres has a label for each atom, and DoubleBonds one for each bond: none, Z, E or other. They
	// follow the rules of Cahn, Ingold and Prelog, so unlike OGB's they do not depend on the spelling.
	Centres, DoubleBonds []int
	// Parents lists the components that are no known salt or solvent, the largest first. There is at least one.
	Parents []Parent
	// Positions places each atom in a drawing.
	Positions [][2]float64
	// Properties holds the names and values of an SDF record's fields.
	Properties [][2]string
}

// Parent is a connected component of a molecule, with no charges, isotopes or stereochemistry.
type Parent struct {
	// Name is its canonical SMILES, and Scaffold that of its Bemis-Murcko scaffold, or empty if it has no ring.
	Name, Scaffold string
}

// Parse calls visit with each source's molecule, in order. One process parses them all, with progress on standard error.
func Parse(ctx context.Context, sources []Source, extra Extra, visit func(i int, m Molecule)) error {
	if len(sources) == 0 {
		return nil
	}
	if _, err := RDKit.Ensure(ctx, os.Stderr); err != nil {
		return err
	}
	var input, complaints bytes.Buffer
	for _, source := range sources {
		_ = json.NewEncoder(&input).Encode(source) // a buffer takes every string
	}
	cmd := exec.CommandContext(ctx, cache.Python(), "-I", "-c", script, string(extra))
	cmd.Stdin, cmd.Stderr = &input, &complaints
	output, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return fmt.Errorf("starting RDKit: %w", err)
	}
	done := 0
	for r := json.NewDecoder(output); done < len(sources); done++ {
		var m Molecule
		if err = r.Decode(&m); err != nil {
			break
		}
		if visit(done, m); done > 0 && done%10_000 == 0 {
			fmt.Fprintf(os.Stderr, "Parsed %d of %d molecules\n", done, len(sources))
		}
	}
	_, _ = io.Copy(io.Discard, output) // or it may never end
	if err := cmp.Or(cmd.Wait(), err); err != nil {
		return cmp.Or(ctx.Err(), fmt.Errorf("RDKit stopped at molecule %d: %w\n%s", done+1, err, bytes.TrimSpace(complaints.Bytes())))
	}
	return nil
}
