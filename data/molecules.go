package data

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data/internal/molecule"
)

// OGB's labels of a bond are its order, its stereo and whether it is conjugated.
const bondColumns, bondStereoColumn = 3, 1

// moleculeQueue holds the molecules of all files, so that one RDKit process parses them.
type moleculeQueue struct {
	graphs  []*draftGraph
	sources []molecule.Source
	// fromTable is true if some came from a named column.
	fromTable bool
}

// moleculeSource is what a graph keeps of the molecule that it was made from. Its fields are exported for package gob.
type moleculeSource struct {
	molecule.Source
	// Parents is set only where the folds may need it.
	Parents []molecule.Parent
	// Chiralities and BondStereos are OGB's labels, for the models that learnt from those.
	Chiralities, BondStereos []int
}

func (d *draft) addMolecule(at place, name string, format molecule.Format, text string) *draftGraph {
	g, queue := d.addGraph(at, name), &d.molecules
	queue.graphs = append(queue.graphs, g)
	queue.sources = append(queue.sources, molecule.Source{Format: format, Text: text})
	return g
}

// parseMolecules fills in the graph of each molecule that the files had.
func (d *draft) parseMolecules() error {
	o, queue := d.options, d.molecules
	if o.SMILES != "" && !queue.fromTable {
		return place{file: d.about.places[0].file}.fault("there is no column %q of SMILES", o.SMILES)
	}
	if len(queue.graphs) == 0 {
		return nil
	}
	features, err := chooseAtomFeatures(o)
	if err != nil {
		return place{file: d.about.places[0].file}.located(err)
	}
	if o.Directed && !o.fromModel {
		d.dataset.notice("bonds have no direction, so ReadOptions.Directed is not used for molecules")
	}
	var extras []molecule.Extra
	if d.needsParents() {
		extras = append(extras, molecule.Parents)
	}
	return molecule.Parse(d.ctx, queue.sources, extras, os.Stderr, func(i int, m molecule.Molecule) {
		g := queue.graphs[i]
		for _, property := range m.Properties {
			d.describe(g, property[0], property[1])
		}
		g.cause = m.Cause
		if m.Cause == "" {
			g.ready = features.of(moleculeGraph(m, queue.sources[i]))
		}
	})
}

// needsParents holds unless no fold can depend on them. For peptides they take longer than all the rest.
func (d *draft) needsParents() bool {
	o := d.options
	if o.NoTarget || strings.EqualFold(o.Group, none) {
		return false
	}
	split := indexOfName(d.about.names, append(commaList(o.Split), splitKeys...)...)
	isValidation := func(c rowCell) bool { return partNames[plain(c.text)] == partNames["validation"] }
	isTraining := func(c rowCell) bool { return strings.HasPrefix(plain(c.text), "train") }
	givesAllParts := split >= 0 && slices.ContainsFunc(d.about.columns[split], isValidation) && slices.ContainsFunc(d.about.columns[split], isTraining)
	return !givesAllParts || o.Group != ""
}

// moleculeGraph has all features of the atoms and bonds, with the CIP labels in place of OGB's stereochemistry.
func moleculeGraph(m molecule.Molecule, source molecule.Source) *Graph {
	var arcs []arc
	var bonds []int // OGB's labels and then the CIP label, for each bond
	for bond, cip := range m.DoubleBonds {
		arcs = append(arcs, newArc(m.Ends[2*bond], m.Ends[2*bond+1]))
		bonds = append(bonds, m.Bonds[bond*bondColumns:][:bondColumns]...)
		bonds = append(bonds, cip)
	}
	g := fromArcs(len(m.Symbols), slices.Clone(arcs), false)
	g.addLabels(m.Atoms)
	g.EdgeLabels = make([][]int, bondColumns+1)
	if len(arcs) > 0 {
		g.labelEdges(arcs, bonds)
	}
	g.molecule = &moleculeSource{source, m.Parents, g.Labels[stereoColumn], g.EdgeLabels[bondStereoColumn]}
	g.Labels[stereoColumn] = m.Centres
	g.EdgeLabels[bondStereoColumn] = g.EdgeLabels[bondColumns]
	g.EdgeLabels = g.EdgeLabels[:bondColumns:bondColumns]
	g.Columns = cipColumns
	for v, symbol := range m.Symbols {
		g.VertexNames = append(g.VertexNames, symbol+strconv.Itoa(v+1))
	}
	return g
}

// atomFeatures is the choice of the atoms' columns that the options make.
type atomFeatures struct {
	ogb     bool  // OGB's stereochemistry
	kept    []int // positions among all nine
	columns *Columns
}

func chooseAtomFeatures(o ReadOptions) (atomFeatures, error) {
	all := cipColumns
	if lists(o.Features, ogbChirality) {
		all = atomColumns
	}
	if len(o.Numeric) > 0 {
		return atomFeatures{}, fmt.Errorf("the atoms have no feature %q as numbers: all of theirs are categories", o.Numeric[0])
	}
	for _, name := range slices.Concat(o.Features, o.Categorical) {
		if !lists(all.Labels, name) {
			return atomFeatures{}, fmt.Errorf("the atoms have no feature %q; they have %q", name, all.Labels)
		}
	}
	chosen := *all
	chosen.Labels, chosen.Categories = nil, nil
	f := atomFeatures{ogb: all == atomColumns, columns: &chosen}
	for column, name := range all.Labels {
		if o.Features == nil || lists(o.Features, name) {
			f.kept = append(f.kept, column)
			chosen.Labels = append(chosen.Labels, name)
			chosen.Categories = append(chosen.Categories, all.categories(column))
		}
	}
	if len(f.kept) == len(all.Labels) {
		f.columns = all
	}
	return f, nil
}

// of takes a graph from moleculeGraph, which it may change.
func (f atomFeatures) of(g *Graph) *Graph {
	if f.ogb {
		g = g.withOGBStereo()
	}
	all := g.Labels
	g.Labels, g.Columns = nil, f.columns
	for _, column := range f.kept {
		g.Labels = append(g.Labels, all[column])
	}
	return g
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
	err := molecule.Parse(ctx, sources, []molecule.Extra{molecule.Positions}, os.Stderr, func(i int, m molecule.Molecule) {
		positions[owners[i]] = m.Positions
	})
	return positions, err
}
