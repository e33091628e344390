package data

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
)

// matrixText is a dense adjacency matrix, as NumPy, pandas, MATLAB or R writes one.
type matrixText struct {
	looseText
	rows []matrixRow
	// header names the columns, or is nil. With named, each row starts with its own name.
	header []string
	named  bool
}

type matrixRow struct {
	at   place
	text string
}

// findMatrix returns nil unless the text has the shape of a square matrix, with or without names.
func findMatrix(text looseText) *matrixText {
	m, count, last := &matrixText{looseText: text}, 0, ""
	for _, line := range text.lines() {
		count, last = count+1, line
	}
	lastFields := m.fields(last)
	width := len(lastFields)
	if width < 2 || count < width-1 || count > width+maxTitleLines || !mostly(lastFields[1:], isEntry) {
		return nil
	}
	for at, line := range text.lines() {
		m.rows = append(m.rows, matrixRow{at, line})
	}
	isTitle := func(fields []string) bool {
		return len(fields) == 0 || len(fields) < width-1 && !isEntry(fields[0])
	}
	for len(m.rows) > 1 && isTitle(m.fields(m.rows[0].text)) {
		m.rows = m.rows[1:]
	}
	if len(m.rows) < 2 || !m.findNames(width) {
		return nil
	}
	if m.named && slices.Equal(m.header, m.rowNames()) {
		return m
	}
	namesEdges := indexOfName(m.header, sourceKeys...) >= 0 && indexOfName(m.header, endKeys...) >= 0
	if namesEdges || len(m.rows) <= 3 && !m.cannotBeEdges() {
		return nil
	}
	return m
}

func isEntry(text string) bool { return isNumber(text) || isMissing(text) }

func mostly(texts []string, holds func(string) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(texts), holds)) < len(texts)
}

// countsUp reports whether the texts are the numbers from 0 or from 1, in order.
func countsUp(texts []string) bool {
	first, err := strconv.Atoi(texts[0])
	for i, text := range texts {
		if text != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil && (first == 0 || first == 1)
}

// findNames sets the header and the rows' names apart, and reports whether what is left is square.
func (m *matrixText) findNames(width int) bool {
	if top := m.fields(m.rows[0].text); m.isHeader(top, width) {
		m.header, m.rows = top, m.rows[1:]
	}
	n := len(m.rows)
	m.named = width == n+1
	if m.named && len(m.header) == width {
		m.header = m.header[1:]
	}
	if m.named && m.header == nil {
		names := m.rowNames()
		return countsUp(names) || !slices.ContainsFunc(names, isNumber)
	}
	return (width == n || m.named) && (m.header == nil || len(m.header) == n)
}

// isHeader holds for words, and for whole numbers that could not be a matrix's first row. Above the rows'
// names R leaves the corner out, and pandas leaves it empty.
func (m *matrixText) isHeader(top []string, width int) bool {
	switch {
	case len(top) < 2:
		return false
	case !mostly(top[1:], isEntry):
		return true
	case len(m.rows) == width+1:
		return countsUp(top)
	case len(m.rows) != width:
		return false
	case len(top) == width-1:
		return ascends(top)
	}
	return (top[0] == "" || !isEntry(top[0])) && ascends(top[1:])
}

func ascends(texts []string) bool {
	last := -1
	for _, text := range texts {
		number, err := strconv.Atoi(text)
		if err != nil || number <= last {
			return false
		}
		last = number
	}
	return true
}

// cells returns a row's name, if it has one, and its entries.
func (m *matrixText) cells(row int) (name string, entries []string) {
	entries = m.fields(m.rows[row].text)
	if m.named && len(entries) > 0 {
		return entries[0], entries[1:]
	}
	return "", entries
}

func (m *matrixText) rowNames() []string {
	names := make([]string, len(m.rows))
	for row := range names {
		names[row], _ = m.cells(row)
	}
	return names
}

// cannotBeEdges decides for two or three rows, which have the shape of a list of edges too. Such a list
// would hardly give its last edge the weight 0, or name an edge twice.
func (m *matrixText) cannotBeEdges() bool {
	a, _, err := m.parse(true)
	if err != nil {
		return false
	}
	n, symmetric := len(m.rows), mat.EqualApprox(a, a.T(), roundingError)
	diagonalIs := func(value float64) bool {
		return !slices.ContainsFunc(upTo(n), func(v int) bool { return a.At(v, v) != value })
	}
	if n == 2 {
		return symmetric && (diagonalIs(0) || diagonalIs(1) && a.At(0, 1) != math.Trunc(a.At(0, 1)))
	}
	return n == 3 && (diagonalIs(0) || symmetric && diagonalIs(1))
}

// roundingError is how far two entries may differ in a matrix that is still taken for symmetric.
const roundingError = 1e-12

// parse returns the entries. Without withDiagonal it counts the diagonal's entries that are not 0 and leaves
// them out, since they may be infinite, as in a matrix of transformed correlations.
func (m *matrixText) parse(withDiagonal bool) (a *mat.Dense, loops int, err error) {
	n, numbers := len(m.rows), decimals{column: "the adjacency matrix"}
	if err := checkMatrixRows(n); err != nil {
		return nil, 0, m.rows[0].at.located(err)
	}
	var values []float64 // grown row by row, so that short rows are refused before they take the memory of long ones
	for v, row := range m.rows {
		_, entries := m.cells(v)
		if len(entries) != n {
			return nil, 0, row.at.fault("%d values, but the matrix has %d rows", len(entries), n)
		}
		for u, text := range entries {
			x := 0.0
			switch {
			case text == "0":
			case u != v || withDiagonal:
				x, err = numbers.parse(row.at, text)
			case !isEntry(text):
				err = row.at.fault("%.40q is not a number", text)
			case strings.Trim(text, "0.,eE+-") != "" && !isMissing(text):
				loops++
			}
			if err != nil {
				return nil, 0, err
			}
			values = append(values, x)
		}
	}
	return mat.NewDense(n, n, values), loops, numbers.finish()
}

// readMatrix adds the matrix as one graph. An entry of 0 is no edge.
func (t *edgeTable) readMatrix(m *matrixText) error {
	a, loops, err := m.parse(t.options.KeepSelfLoops)
	if err != nil {
		return err
	}
	t.loops += loops
	t.remark(m.file, "the numbers are taken for an adjacency matrix")
	return t.addMatrix(m, a)
}

// addMatrix takes the entries, and m for their names and places.
func (t *edgeTable) addMatrix(m *matrixText, a *mat.Dense) error {
	g, vertices, err := t.matrixVertices(m)
	if err != nil {
		return err
	}
	if t.vertexFile != "" || !countsUp(g.ids.texts) {
		t.atlases = append(t.atlases, slices.Sorted(slices.Values(g.ids.texts)))
	}
	way := unstated
	if isNearlySymmetric(a) {
		way = bothWays
	}
	for v, row := range m.rows {
		for u, weight := range a.RawRowView(v) {
			if weight == 0 || way == bothWays && u < v {
				continue
			}
			if err := t.keepEdge(g, row.at, draftEdge{arc: newArc(vertices[v], vertices[u]), weight: weight, direction: way}); err != nil {
				return err
			}
		}
	}
	t.weighted++
	return nil
}

func isNearlySymmetric(a *mat.Dense) bool {
	n, _ := a.Dims()
	for v := range n {
		for u := range v {
			if math.Abs(a.At(v, u)-a.At(u, v)) > roundingError*math.Abs(a.At(v, u)) {
				return false
			}
		}
	}
	return true
}

// matrixVertices returns the graph and the vertex of each row. A table of vertices is joined by the
// matrix's names, or where those only count, row by row.
func (t *edgeTable) matrixVertices(m *matrixText) (g *draftGraph, vertices []int, err error) {
	names, top, n := m.header, m.rows[0].at, len(m.rows)
	if m.named {
		names = m.rowNames()
		sorted := func(texts []string) []string { return slices.Sorted(slices.Values(texts)) }
		if !slices.Equal(names, m.header) && slices.Equal(sorted(names), sorted(m.header)) {
			return nil, nil, top.fault("the matrix has its rows and its columns in different orders")
		}
	}
	if len(t.options.EdgeLabel) > 0 {
		return nil, nil, top.fault("an adjacency matrix has no labels of edges")
	}
	if t.vertexFile == "" {
		g = t.graphNamed(top, "")
		if names == nil {
			return g, upTo(n), t.numberVertices(g, top, 0, n, n)
		}
		for v, name := range names {
			if _, err := t.declare(g, m.rows[v].at, name); err != nil {
				return nil, nil, err
			}
		}
		return g, upTo(n), nil
	}
	if len(t.byName) != 1 || len(t.graphs[len(t.graphs)-1].rows) != n {
		return nil, nil, top.fault("the matrix has %d rows, so %s must list one graph of as many vertices", n, t.vertexFile)
	}
	g = t.graphs[len(t.graphs)-1]
	if names == nil || countsUp(names) {
		return g, upTo(n), nil
	}
	met := map[string]bool{}
	for v, name := range names {
		name = nameID(name)
		if !g.has(name) || met[name] {
			return nil, nil, m.rows[v].at.fault("vertex %.40q is listed twice, or %s does not have it", name, t.vertexFile)
		}
		met[name] = true
		vertices = append(vertices, g.ids.of(name))
	}
	return g, vertices, nil
}
