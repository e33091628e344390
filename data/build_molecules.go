package data

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/molecule"
	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

// parsedMolecule has a graph, or else the cause why it has none.
type parsedMolecule struct {
	graph         *Graph
	cause, smiles string
}

// parseMolecules has RDKit make a graph of each molecule in the draft.
func (b *builder) parseMolecules(ctx context.Context, parser *molecule.Parser) error {
	o, queue := b.options, b.draft.Molecules
	if o.SMILES != "" && !queue.FromTable {
		return text.Place{File: b.draft.About.Places[0].File}.Fault("there is no column %q of SMILES", o.SMILES)
	}
	if len(queue.Graphs) == 0 {
		return nil
	}
	features, err := chooseAtomFeatures(o)
	if err != nil {
		return text.Place{File: b.draft.About.Places[0].File}.Located(err)
	}
	if o.Directed && !o.fromModel {
		b.draft.Notice("bonds have no direction, so ReadOptions.Directed is not used for molecules")
	}
	b.molecules = make(map[*draft.Graph]parsedMolecule, len(queue.Graphs))
	return parser.Parse(ctx, queue.Sources, func(i int, m molecule.Molecule) {
		if i > 0 && i%10_000 == 0 {
			fmt.Fprintf(os.Stderr, "Parsed %d of %d molecules\n", i, len(queue.Sources))
		}
		g := queue.Graphs[i]
		for _, property := range m.Properties {
			b.draft.Describe(g, property[0], property[1])
		}
		parsed := parsedMolecule{cause: m.Cause, smiles: smilesOf(queue.Sources[i])}
		if m.Cause == "" {
			parsed.graph = features.of(moleculeGraph(m, queue.Sources[i]))
		}
		b.molecules[g] = parsed
	})
}

func (b *builder) extra() molecule.Extra {
	if len(b.draft.Molecules.Graphs) > 0 && b.needsParents() {
		return molecule.Parents
	}
	return ""
}

// needsParents holds unless no fold can depend on them. For peptides they take longer than all the rest.
func (b *builder) needsParents() bool {
	o := b.options
	if o.NoTarget || strings.EqualFold(o.Group, draft.None) {
		return false
	}
	split := text.IndexOfName(b.draft.About.Names, append(text.CommaList(o.Split), draft.SplitKeys...)...)
	if split < 0 || o.Group != "" {
		return true
	}
	cells := b.draft.About.Column(b.draft.About.Names[split], draft.UpTo(len(b.draft.Graphs))).Texts
	isValidation := func(cell string) bool { return splitNames[text.Plain(cell)] == splitNames["validation"] }
	isTraining := func(cell string) bool { return strings.HasPrefix(text.Plain(cell), "train") }
	return !slices.ContainsFunc(cells, isValidation) || !slices.ContainsFunc(cells, isTraining)
}

// moleculeGraph has all features of the atoms and bonds, with the CIP labels in place of OGB's stereochemistry.
func moleculeGraph(m molecule.Molecule, source molecule.Source) *Graph {
	atoms, bonds := draft.UpTo(len(m.Symbols)), draft.UpTo(len(m.Begins))
	arcs := xslices.Map(bonds, func(bond int) sparse.Arc { return sparse.NewArc(m.Begins[bond], m.Ends[bond]).Key(false) })
	slices.SortFunc(bonds, func(a, b int) int { return cmp.Compare(arcs[a], arcs[b]) }) // as Graph.Edges has them

	g := &Graph{Columns: cipColumns, matrix: sparse.FromArcs(len(atoms), arcs, false)}
	g.Labels = labelColumns(m.Atoms, len(cipColumns.Labels), atoms)
	g.EdgeLabels = labelColumns(m.Bonds, bondColumns, bonds)
	g.molecule = &moleculeSource{source, m.Parents, g.Labels[stereoColumn], g.EdgeLabels[bondStereoColumn]}
	g.Labels[stereoColumn] = labelColumns(m.Centres, 1, atoms)[0]
	g.EdgeLabels[bondStereoColumn] = labelColumns(m.DoubleBonds, 1, bonds)[0]
	g.VertexNames = xslices.Map(atoms, func(v int) string { return m.Symbols[v] + strconv.Itoa(v+1) })
	return g
}

// labelColumns cuts the labels into so many columns, and puts each into the given order.
func labelColumns(labels []byte, count int, order []int) [][]int {
	columns, all := make([][]int, count), make([]int, len(labels))
	for column := range columns {
		first := column * len(order)
		columns[column] = all[first : first+len(order) : first+len(order)]
		for to, from := range order {
			columns[column][to] = int(labels[first+from])
		}
	}
	return columns
}

// atomFeatures is the choice of the atoms' columns that the options make.
type atomFeatures struct {
	ogb     bool  // OGB's stereochemistry
	kept    []int // positions among all nine
	columns *Columns
}

func chooseAtomFeatures(o ReadOptions) (atomFeatures, error) {
	all := cipColumns
	if text.Lists(o.Features, ogbChirality) {
		all = atomColumns
	}
	if len(o.Numeric) > 0 {
		return atomFeatures{}, fmt.Errorf("the atoms have no feature %q as numbers: all of theirs are categories", o.Numeric[0])
	}
	for _, name := range slices.Concat(o.Features, o.Categorical) {
		if !text.Lists(all.Labels, name) {
			return atomFeatures{}, fmt.Errorf("the atoms have no feature %q; they have %q", name, all.Labels)
		}
	}
	chosen := *all
	chosen.Labels, chosen.Categories = nil, nil
	f := atomFeatures{ogb: all == atomColumns, columns: &chosen}
	for column, name := range all.Labels {
		if o.Features == nil || text.Lists(o.Features, name) {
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
	g.Labels, g.Columns = xslices.Gather(g.Labels, f.kept), f.columns
	return g
}
