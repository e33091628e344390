// Package molecule has RDKit parse molecules, in the project's Python environment.
package molecule

import "github.com/grwnn/grwnn/internal/cache"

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
	// Begins and Ends have each bond's two atoms.
	Begins, Ends []int
	// Atoms has nine labels for each atom, and Bonds three for each bond, one column after another.
	Atoms, Bonds []byte
	// Centres has a label for each atom, and DoubleBonds one for each bond: none, Z, E or other. They
	// follow the rules of Cahn, Ingold and Prelog, so unlike OGB's they do not depend on the spelling.
	Centres, DoubleBonds []byte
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
