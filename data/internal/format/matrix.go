package format

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gomlx/gomlx/support/xslices"
	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data/internal/draft"
	"github.com/grwnn/grwnn/data/internal/sparse"
	"github.com/grwnn/grwnn/data/internal/text"
)

// matrixText is a dense adjacency matrix, as NumPy, pandas, MATLAB or R writes one.
type matrixText struct {
	text.Loose
	rows []matrixRow
	// header names the columns, or is nil. With named, each row starts with its own name.
	header []string
	named  bool
}

type matrixRow struct {
	at   text.Place
	text string
}

// findMatrix returns nil unless the text has the shape of a square matrix, with or without names.
func findMatrix(loose text.Loose) *matrixText {
	m, count, last := &matrixText{Loose: loose}, 0, ""
	for _, line := range loose.Lines() {
		count, last = count+1, line
	}
	lastFields := m.Fields(last)
	width := len(lastFields)
	if width < 2 || count < width-1 || count > width+text.MaxTitleLines || !mostly(lastFields[1:], isEntry) {
		return nil
	}
	for at, line := range loose.Lines() {
		m.rows = append(m.rows, matrixRow{at, line})
	}
	isTitle := func(fields []string) bool {
		return len(fields) == 0 || len(fields) < width-1 && !isEntry(fields[0])
	}
	for len(m.rows) > 1 && isTitle(m.Fields(m.rows[0].text)) {
		m.rows = m.rows[1:]
	}
	if len(m.rows) < 2 || !m.findNames(width) {
		return nil
	}
	if m.named && slices.Equal(m.header, m.rowNames()) {
		return m
	}
	namesEdges := text.IndexOfName(m.header, draft.SourceKeys...) >= 0 && text.IndexOfName(m.header, draft.EndKeys...) >= 0
	if namesEdges || len(m.rows) <= 3 && !m.cannotBeEdges() {
		return nil
	}
	return m
}

func isEntry(cell string) bool { return text.IsNumber(cell) || text.IsMissing(cell) }

func mostly(texts []string, holds func(string) bool) bool {
	return 2*len(slices.DeleteFunc(slices.Clone(texts), holds)) < len(texts)
}

// countsUp reports whether the texts are the numbers from 0 or from 1, in order.
func countsUp(texts []string) bool {
	first, err := strconv.Atoi(texts[0])
	for i, cell := range texts {
		if cell != strconv.Itoa(first+i) {
			return false
		}
	}
	return err == nil && (first == 0 || first == 1)
}

// findNames sets the header and the rows' names apart, and reports whether what is left is square.
func (m *matrixText) findNames(width int) bool {
	if top := m.Fields(m.rows[0].text); m.isHeader(top, width) {
		m.header, m.rows = top, m.rows[1:]
	}
	n := len(m.rows)
	m.named = width == n+1
	if m.named && len(m.header) == width {
		m.header = m.header[1:]
	}
	if m.named && m.header == nil {
		names := m.rowNames()
		return countsUp(names) || !slices.ContainsFunc(names, text.IsNumber)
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
	for _, cell := range texts {
		number, err := strconv.Atoi(cell)
		if err != nil || number <= last {
			return false
		}
		last = number
	}
	return true
}

// cells returns a row's name, if it has one, and its entries.
func (m *matrixText) cells(row matrixRow) (name string, entries []string) {
	entries = m.Fields(row.text)
	if m.named && len(entries) > 0 {
		return entries[0], entries[1:]
	}
	return "", entries
}

func (m *matrixText) rowNames() []string {
	return xslices.Map(m.rows, func(row matrixRow) string {
		name, _ := m.cells(row)
		return name
	})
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
		return !slices.ContainsFunc(draft.UpTo(n), func(v int) bool { return a.At(v, v) != value })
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
	n, numbers := len(m.rows), text.Decimals{Column: "the adjacency matrix"}
	if err := checkMatrixRows(n); err != nil {
		return nil, 0, m.rows[0].at.Located(err)
	}
	var values []float64 // grown row by row, so that short rows are refused before they take the memory of long ones
	for v, row := range m.rows {
		_, entries := m.cells(row)
		if len(entries) != n {
			return nil, 0, row.at.Fault("%d values, but the matrix has %d rows", len(entries), n)
		}
		for u, written := range entries {
			x := 0.0
			switch {
			case written == "0":
			case u != v || withDiagonal:
				x, err = numbers.Parse(row.at, written)
			case !isEntry(written):
				err = row.at.Fault("%.40q is not a number", written)
			case strings.Trim(written, "0.,eE+-") != "" && !text.IsMissing(written):
				loops++
			}
			if err != nil {
				return nil, 0, err
			}
			values = append(values, x)
		}
	}
	return mat.NewDense(n, n, values), loops, numbers.Finish()
}

// readMatrix adds the matrix as one graph. An entry of 0 is no edge.
func (t *edgeTable) readMatrix(m *matrixText) error {
	a, loops, err := m.parse(t.Options.KeepSelfLoops)
	if err != nil {
		return err
	}
	t.RemarkOn(m.File, "the numbers are taken for an adjacency matrix")
	return t.addMatrix(m, a, loops)
}

// addMatrix takes the entries, m for their names and places, and the number of loops that were left out.
func (t *edgeTable) addMatrix(m *matrixText, a *mat.Dense, loops int) error {
	g, vertices, err := t.matrixVertices(m)
	if err != nil {
		return err
	}
	g.NamedMatrix = t.vertexFile != "" || !countsUp(g.IDs.Texts)
	way := draft.Unstated
	if isNearlySymmetric(a) {
		way = draft.BothWays
	}
	for v, row := range m.rows {
		for u, weight := range a.RawRowView(v) {
			if weight == 0 || way == draft.BothWays && u < v {
				continue
			}
			e := draft.Edge{Arc: sparse.NewArc(vertices[v], vertices[u]), Weight: weight, Direction: way}
			if err := t.AddWeighted(g, row.at, e); err != nil {
				return err
			}
		}
	}
	t.CountMatrix(loops)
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
func (t *edgeTable) matrixVertices(m *matrixText) (g *draft.Graph, vertices []int, err error) {
	names, top, n := m.header, m.rows[0].at, len(m.rows)
	if m.named {
		names = m.rowNames()
		if err := t.compareNames(m, names); err != nil {
			return nil, nil, err
		}
	}
	if len(t.Options.EdgeLabel) > 0 {
		return nil, nil, top.Fault("an adjacency matrix has no labels of edges")
	}
	if t.vertexFile == "" {
		g = t.graphNamed(top, "")
		if names == nil {
			return g, draft.UpTo(n), t.NumberVertices(g, top, 0, n, n)
		}
		for v, name := range names {
			if _, err := t.Declare(g, m.rows[v].at, name); err != nil {
				return nil, nil, err
			}
		}
		return g, draft.UpTo(n), nil
	}
	if len(t.byName) != 1 || len(t.Graphs[len(t.Graphs)-1].Rows) != n {
		return nil, nil, top.Fault("the matrix has %d rows, so %s must list one graph of as many vertices", n, t.vertexFile)
	}
	g = t.Graphs[len(t.Graphs)-1]
	if names == nil || countsUp(names) {
		return g, draft.UpTo(n), nil
	}
	met := map[string]bool{}
	for v, name := range names {
		name = text.NameID(name)
		if !g.Has(name) || met[name] {
			return nil, nil, m.rows[v].at.Fault("vertex %.40q is listed twice, or %s does not have it", name, t.vertexFile)
		}
		met[name] = true
		vertices = append(vertices, g.IDs.Of(name))
	}
	return g, vertices, nil
}

// withZeroDiagonal writes 0 into a matrix's diagonal if that is blank, as pandas leaves NaN.
// It returns any other text as it is.
func withZeroDiagonal(content []byte) []byte {
	isFilled := func(cell string) bool { return strings.Trim(cell, `" `+text.Separators) != "" }
	body := bytes.TrimRight(content, "\n \""+text.Separators)
	end := bytes.IndexAny(content[len(body):], text.Separators+"\n")
	if end < 0 || content[len(body)+end] == '\n' { // the last row has no blank cell at its end
		return content
	}
	separator, lines := string(content[len(body)+end]), strings.Split(string(content), "\n")
	column := bytes.Count(body[bytes.LastIndexByte(body, '\n')+1:], []byte(separator)) + 1
	width, filled := column+1, 0
	for row, line := range slices.Backward(lines) { // since names may stand above and before the entries
		if !isFilled(line) {
			continue
		}
		cells := strings.Split(line, separator)
		if column < 0 || len(cells) < width || isFilled(cells[column]) || column == 0 && namesColumns(cells[1:width]) {
			break
		}
		cells[column] = "0"
		lines[row] = strings.Join(cells, separator)
		column--
		filled++
	}
	if filled < max(2, width-1) {
		return content
	}
	return []byte(strings.Join(lines, "\n"))
}

func namesColumns(cells []string) bool {
	names := xslices.Map(cells, func(cell string) string { return strings.Trim(cell, `" `) })
	return !mostly(names, isEntry) || len(names) > 1 && countsUp(names)
}

const maxMatrixRows = 1 << 13

func checkMatrixRows(n int) error {
	if n > maxMatrixRows {
		return fmt.Errorf("a matrix of %d rows is above the limit of %d: write its edges as a list", n, maxMatrixRows)
	}
	return nil
}
