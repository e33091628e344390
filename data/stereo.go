package data

import (
	"slices"

	"github.com/grwnn/grwnn/data/internal/molecule"
)

// OGB's chirality says which way an atom's bonds turn in the order in which the file lists them, so
// two spellings of one molecule can differ in it, and two mirror images agree. Molecules from SMILES
// and SDF have the CIP label in its place. This file lets a model of either kind read both.
const (
	ogbChirality = "chirality"
	stereocentre = "stereocentre"
	stereoColumn = 1
	// unnamedCentre stands for a centre of OGB's, whose graphs do not tell whether it is R or S.
	unnamedCentre = "unnamed"
)

var (
	cipColumns     = withStereocentres(molecule.Centres)
	unnamedColumns = withStereocentres([]string{molecule.Centres[0], unnamedCentre, unnamedCentre, unnamedCentre, unnamedCentre})
)

// withStereocentres returns OGB's columns with the chirality replaced.
func withStereocentres(categories []string) *Columns {
	c := *atomColumns
	c.Labels = slices.Clone(c.Labels)
	c.Labels[stereoColumn] = stereocentre
	c.Categories = [][]string{elements, categories}
	return &c
}

// suitStereo returns a molecule with the kind of stereochemistry that the encoding has, and any other graph as it is.
func (e Encoding) suitStereo(g *Graph) *Graph {
	if g.Columns == nil || len(g.Labels) != len(atomColumns.Labels) || len(g.EdgeLabels) != bondColumns {
		return g
	}
	wanted := atomColumns.Labels // what nine columns with no names are taken for
	if e.Columns != nil {
		wanted = e.Columns.Labels
	}
	switch {
	case slices.Contains(wanted, ogbChirality) && g.molecule != nil && slices.Equal(g.Columns.Labels, cipColumns.Labels):
		return g.withOGBStereo()
	case slices.Contains(wanted, stereocentre) && slices.Equal(g.Columns.Labels, atomColumns.Labels):
		unnamed := *g
		unnamed.Columns = unnamedColumns
		return &unnamed
	}
	return g
}

// withOGBStereo takes a molecule that has all of cipColumns.
func (g *Graph) withOGBStereo() *Graph {
	own := *g
	own.Labels, own.EdgeLabels, own.Columns = slices.Clone(g.Labels), slices.Clone(g.EdgeLabels), atomColumns
	own.Labels[stereoColumn] = g.molecule.Chiralities
	own.EdgeLabels[bondStereoColumn] = g.molecule.BondStereos
	return &own
}
