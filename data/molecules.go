package data

import (
	"context"
	"errors"

	"github.com/grwnn/grwnn/data/internal/molecule"
)

// OGB's labels of a bond are its order, its stereo and whether it is conjugated.
const bondColumns, bondStereoColumn = 3, 1

// moleculeSource is what a graph keeps of the molecule that it was made from. Its fields are exported for package gob.
type moleculeSource struct {
	molecule.Source
	// Parents is set only where the folds may need it.
	Parents []molecule.Parent
	// Chiralities and BondStereos are OGB's labels, for the models that learnt from those.
	Chiralities, BondStereos []int
}

// SMILES returns the text of a molecule that was read from SMILES, and otherwise "".
func (g *Graph) SMILES() string {
	if g.molecule == nil {
		return ""
	}
	return smilesOf(g.molecule.Source)
}

func smilesOf(source molecule.Source) string {
	if source.Format != molecule.SMILES {
		return ""
	}
	return source.Text
}

// Depict returns the positions of each graph's vertices in a chemist's drawing, as RDKit lays it out.
// They are nil for a graph that was not read from SMILES or SDF.
func Depict(ctx context.Context, graphs ...*Graph) ([][][2]float64, error) {
	var sources []molecule.Source
	var owners []int
	for i, g := range graphs {
		if g == nil {
			return nil, errors.New("a graph to depict is nil")
		}
		if g.molecule != nil {
			sources, owners = append(sources, g.molecule.Source), append(owners, i)
		}
	}
	positions := make([][][2]float64, len(graphs))
	parser := molecule.NewParser(molecule.Positions)
	defer parser.Close()
	err := parser.Parse(ctx, sources, func(i int, m molecule.Molecule) {
		positions[owners[i]] = m.Positions
	})
	return positions, err
}
