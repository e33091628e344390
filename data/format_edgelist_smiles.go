package data

import (
	"regexp"
)

var (
	// smilesText matches the atoms, bonds, branches and ring numbers of a SMILES, in any order.
	smilesText = regexp.MustCompile(`^(Cl|Br|[BCNOPSFIcnos]|\[[^\]]+\])(Cl|Br|[BCNOPSFIbcnops]|\[[^\]]+\]|[-=#:/\\().%0-9])*$`)
	// carbonChain matches what few names but a molecule's have: two bonded carbons.
	carbonChain = regexp.MustCompile(`CC|c\d?c|C[(=#]|C\dC`)
)

// checkNotMolecules refuses a table of SMILES that would otherwise be read as one graph with a vertex for each.
// A header with source and target settles that they are vertices.
func (l *edgeList) checkNotMolecules() error {
	if namesEnds(l.header) {
		return nil
	}
	var molecules, chains [2]int
	var first edgeLine
	lines := 0
	for line := range l.edgeLines() {
		if lines == 0 {
			first = line
		}
		for column, field := range line.fields[:min(2, len(line.fields))] {
			if !smilesText.MatchString(field) {
				continue
			}
			molecules[column]++
			if carbonChain.MatchString(field) {
				chains[column]++
			}
		}
		if lines++; lines == maxTitleLines {
			break
		}
	}
	for column := range molecules {
		if 2*molecules[column] > lines && 3*chains[column] > lines {
			return first.at.fault("column %d holds SMILES: give it the header smiles, or name it with ReadOptions.SMILES; "+
				"if the molecules are the vertices of one graph, call the columns source and target", column+1)
		}
	}
	return nil
}
