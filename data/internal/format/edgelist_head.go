package format

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/text"
)

// An edge list does not say whether its first line is an edge, a header, or the numbers of its vertices
// and edges. This file tells them apart by the lines below, and gives a notice wherever it had to.

// certainCount is the number of edges from which a first line that states it is no coincidence.
const certainCount = 10

var sourceColumns, endColumns = text.IndexNames(draft.SourceKeys...), text.IndexNames(draft.EndKeys...)

// namesEnds reports whether a line starts with usual names for the two ends of an edge. "u v" may well be an edge.
func namesEnds(fields []string) bool {
	return len(fields) >= 2 && len(fields[0]) > 1 && sourceColumns.Lists(fields[0]) && endColumns.Lists(fields[1])
}

// readFirstLine returns the number of the first line if that is no edge, and else 0.
func (l *edgeList) readFirstLine() (skipped int, err error) {
	var lines []edgeLine
	for line := range l.edgeLines() {
		if lines = append(lines, line); len(lines) == 2 {
			break
		}
	}
	if len(lines) == 0 || len(lines[0].fields) < 2 || lines[0].dictionary != "" {
		return 0, nil
	}
	first, second, skip := lines[0], lines[len(lines)-1], false
	switch {
	case namesEnds(first.fields):
		skip, l.header = true, first.fields
	case len(lines) == 1 || len(second.fields) < 2:
	case slices.ContainsFunc(first.fields, text.IsNumber):
		skip, err = l.readCounts(first, second)
	case l.header == nil:
		skip, err = l.readHeader(first, second)
	}
	if !skip {
		return 0, err
	}
	quoted := strings.HasPrefix(first.text, `"`) && strings.HasPrefix(second.text, `"`)
	l.rowNames = quoted && len(second.fields) == len(l.header)+1
	return first.at.Line, err
}

// below visits the two ends on each line under the first.
func (l *edgeList) below(first edgeLine, visit func(from, to string)) {
	for line := range l.edgeLines() {
		if line.at.Line > first.at.Line && len(line.fields) >= 2 {
			visit(line.fields[0], line.fields[1])
		}
	}
}

// pairedNames matches two names such as "protein1 protein2" or "gene_a gene_b".
var pairedNames = regexp.MustCompile(`^(?i)(\pL[\pL_ .-]{2,})[1a]\n(\pL[\pL_ .-]{2,})[2b]$`)

// roleWord matches a word that says what an end of an edge is.
var roleWord = regexp.MustCompile(`(?i)(^|[^a-z])(source|target|from|to|node|vertex|gene|protein|regulator|tf|parent|child|head|tail|sender|receiver|ligand|receptor|bait|prey|user|item|id|name)s?($|[^a-z0-9])`)

// hasLoneEdge reports whether an edge below the first line has ends that occur nowhere else.
func (l *edgeList) hasLoneEdge(first edgeLine) (found bool) {
	degrees := map[string]int{}
	l.below(first, func(from, to string) {
		degrees[from]++
		degrees[to]++
	})
	l.below(first, func(from, to string) { found = found || degrees[from]+degrees[to] == 2 })
	return found
}

// readHeader takes a first line of words for a header if its names are no vertices, and are unlike those below.
func (l *edgeList) readHeader(first, second edgeLine) (isHeader bool, err error) {
	names := first.fields
	parts := pairedNames.FindStringSubmatch(names[0] + "\n" + names[1])
	paired := parts != nil && parts[1] == parts[2]
	recurs, numeric, edges := false, [2]bool{true, true}, 0
	l.below(first, func(from, to string) {
		edges++
		for i, end := range [2]string{from, to} {
			recurs = recurs || end == names[0] || end == names[1]
			numeric[i] = numeric[i] && text.IsNumber(end)
			paired = paired && !strings.HasPrefix(end, parts[1])
		}
	})
	spreadsheet := l.IsSpreadsheet(first.text)
	wordAboveWeights := len(names) == 3 && len(second.fields) == 3 && text.IsNumber(second.fields[2])
	switch {
	case recurs:
	case paired || roleWord.MatchString(names[0]) && roleWord.MatchString(names[1]):
		isHeader = true
	case len(names) > 3 || spreadsheet && len(names) == 3: // nothing tells which two are the ends
	case spreadsheet && numeric[0] != numeric[1]:
		return false, first.at.Fault("the header has %q and %q: call the columns source and target if they are edges, or name a column of molecules with ReadOptions.SMILES", names[0], names[1])
	case numeric[0] || numeric[1] || wordAboveWeights:
		isHeader = true
	case edges > 1 && !l.hasLoneEdge(first):
		return false, first.at.Fault("%.40q and %.40q occur on no other line, so this may be a header or an edge: "+
			"call the columns source and target, or put that header above an edge", names[0], names[1])
	case edges > 1 && !spreadsheet:
		l.NoticeOn(l.File, "the first line is taken for an edge, though its names occur nowhere else; a header must say source and target")
	}
	if isHeader {
		l.header = names
		l.RemarkOn(l.File, "the first line is taken for a header, and %q and %q for the ends of the edges", names[0], names[1])
	}
	return isHeader, nil
}

// readCounts takes a first line "n m" or "n n m" for counts if m edges follow, whose vertices are numbered up to n.
func (l *edgeList) readCounts(first, second edgeLine) (areCounts bool, err error) {
	counts := first.fields
	n, errN := strconv.Atoi(counts[0])
	m, errM := strconv.Atoi(counts[len(counts)-1])
	if errN != nil || errM != nil || len(counts) > 3 || len(counts) == 3 && counts[1] != counts[0] {
		return false, nil
	}
	lines := 0
	for range l.Lines() {
		lines++
	}
	if m != lines-1 {
		return false, nil
	}
	least, most := math.MaxInt, 0
	l.below(first, func(from, to string) {
		for _, end := range [2]string{from, to} {
			v, err := strconv.Atoi(end)
			if err != nil {
				v = -1
			}
			least, most = min(least, v), max(most, v)
		}
	})
	start := min(least, 1)
	if start < 0 || most-start >= n {
		return false, nil
	}
	// Among a few edges, n must be just the number of vertices, and not a vertex itself.
	sure := m >= certainCount || len(counts) != len(second.fields) || m >= 3 && start == 0 && most == n-1
	if !sure {
		l.NoticeOn(l.File, "the first line is taken for an edge; delete it if it counts the vertices and edges")
		return false, nil
	}
	l.RemarkOn(l.File, "the first line is taken for the numbers of vertices and edges; if it is an edge, put the header \"source target\" above it")
	if l.vertexFile != "" {
		return true, nil
	}
	return true, l.NumberVertices(l.graphNamed(first.at, ""), first.at, start, n, 2*m)
}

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
		if lines++; lines == text.MaxTitleLines {
			break
		}
	}
	for column := range molecules {
		if 2*molecules[column] > lines && 3*chains[column] > lines {
			return first.at.Fault("column %d holds SMILES: give it the header smiles, or name it with ReadOptions.SMILES; "+
				"if the molecules are the vertices of one graph, call the columns source and target", column+1)
		}
	}
	return nil
}
