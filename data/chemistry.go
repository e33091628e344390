package data

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// isOfMolecules reports whether the encoding's columns are features of atoms, as RDKit or OGB gave them.
func (e Encoding) isOfMolecules() bool {
	if e.Columns == nil || e.Attributes > 0 || len(e.Labels) == 0 {
		return false
	}
	for column, name := range e.Columns.Labels {
		at := max(slices.Index(atomColumns.Labels, name), slices.Index(cipColumns.Labels, name))
		if at < 0 || name != ogbChirality && !slices.Equal(e.Columns.categories(column), cipColumns.categories(at)) {
			return false
		}
	}
	return true
}

// unknownChemistry is Unknown in a chemist's words. It names the first atom or bond that has each label.
func (e Encoding) unknownChemistry(g *Graph) (names []string) {
	atom := func(v int) string {
		if g.VertexNames == nil {
			return fmt.Sprint("atom ", v+1)
		}
		return g.VertexNames[v]
	}
	said := map[string]bool{}
	say := func(words, where string) {
		if !said[words] {
			said[words] = true
			names = append(names, words+" ("+where+")")
		}
	}
	for column, known := range e.Labels {
		for v, label := range g.Labels[column] {
			if !slices.Contains(known, label) {
				say(atomWords(e.Columns.Labels[column], label, g.Label(column, v)), atom(v))
			}
		}
	}
	for column, known := range e.EdgeLabels {
		for at, edge := range slices.Collect(g.Edges()) {
			if label := g.EdgeLabels[column][at]; !slices.Contains(known, label) {
				say(bondWords(column, label), atom(edge.From)+"–"+atom(edge.To))
			}
		}
	}
	return names
}

// pick returns the words for a label. The last stand for all labels that are not listed.
func pick(label int, words ...string) string { return words[min(max(label, 0), len(words)-1)] }

// counted writes a label that is a count up to most, or stands for any higher one.
func counted(label, most int, thing string) string {
	switch {
	case label > most:
		return fmt.Sprintf("more than %d %ss", most, thing)
	case label == 1:
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", label, thing)
}

// atomWords describes an atom by one label, whose numbers data/internal/molecule gives.
func atomWords(column string, label int, spelt string) string {
	switch column {
	case "element":
		if spelt == "other" {
			return "a dummy atom"
		}
		return "the element " + spelt
	case ogbChirality:
		return pick(label, "an atom that is no stereocentre", "a clockwise stereocentre", "an anticlockwise stereocentre", "a stereocentre that is not tetrahedral")
	case stereocentre:
		return cmp.Or(centreWords[spelt], "an ("+spelt+") stereocentre")
	case "degree":
		return "an atom with " + counted(label, 10, "neighbour") + " including hydrogens"
	case "charge":
		const neutral = 5
		if label > 2*neutral {
			return "a formal charge beyond ±5"
		}
		return fmt.Sprintf("a formal charge of %+d", label-neutral)
	case "hydrogens":
		return "an atom with " + counted(label, 8, "hydrogen")
	case "radicals":
		return "an atom with " + counted(label, 4, "unpaired electron")
	case "hybridisation":
		return pick(label, "an sp atom", "an sp2 atom", "an sp3 atom", "an sp3d atom", "an sp3d2 atom", "an unhybridised atom such as a bare ion or a metal")
	case "aromatic":
		return pick(label, "an atom that is not aromatic", "an aromatic atom")
	}
	return pick(label, "an atom outside a ring", "an atom in a ring")
}

var centreWords = map[string]string{
	"none":        "an atom that is no stereocentre",
	"other":       "a stereocentre that is racemic or not tetrahedral",
	unnamedCentre: "a stereocentre that OGB does not name as R or S",
}

func bondWords(column, label int) string {
	switch column {
	case 0:
		return pick(label, "a single bond", "a double bond", "a triple bond", "an aromatic bond", "a dative or other unusual bond")
	case bondStereoColumn:
		return pick(label, "a bond with no stereochemistry", "a (Z) double bond", "an (E) double bond", "a bond with other stereochemistry than E or Z")
	}
	return pick(label, "a bond that is not conjugated", "a conjugated bond")
}

// The columns of OGB's molecules and of its syntax trees.
var (
	atomColumns = &Columns{Labels: []string{"element", "chirality", "degree", "charge", "hydrogens", "radicals", "hybridisation", "aromatic", "in ring"}, Categories: [][]string{elements}}
	treeColumns = &Columns{Labels: []string{"type", "attribute", "depth"}}
)

var elements = strings.Fields(`H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr
	Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu Hf Ta W Re Os Ir Pt Au Hg
	Tl Pb Bi Po At Rn Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og other`)
