package data

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"unicode"
)

// appendFields splits a line at its semicolons, or else its commas, or else its spaces and tabs.
// It drops the quotes around a field, and empty fields at the end.
func appendFields(fields [][]byte, line []byte) [][]byte {
	separator := byte(',')
	if bytes.IndexByte(line, ';') >= 0 {
		separator = ';'
	} else if bytes.IndexByte(line, ',') < 0 && bytes.ContainsFunc(line, unicode.IsSpace) {
		line = bytes.Join(bytes.Fields(line), []byte{separator})
	}
	for more := true; more; {
		var field []byte
		field, line, more = bytes.Cut(line, []byte{separator})
		fields = append(fields, bytes.TrimSpace(bytes.Trim(bytes.TrimSpace(field), `"`)))
	}
	for len(fields) > 0 && len(fields[len(fields)-1]) == 0 {
		fields = fields[:len(fields)-1]
	}
	return fields
}

// readTable calls row with the fields of each line of numbers. All lines must have the same number
// of fields. Blank lines are skipped; callers check the number of rows, so a missing value cannot
// shift the others unnoticed. The fields are valid only during the call.
func readTable(files fs.FS, name string, row func(fields [][]byte) error) error {
	return readNumberedTable(files, name, func(_ int, fields [][]byte) error { return row(fields) })
}

func readNumberedTable(files fs.FS, name string, row func(line int, fields [][]byte) error) error {
	var fields [][]byte
	width := 0
	return readLines(files, name, maxUnpacked, func(line int, text []byte) error {
		if fields = appendFields(fields[:0], text); len(fields) == 0 {
			return nil
		}
		if width != 0 && len(fields) != width {
			return fmt.Errorf("%d values, but earlier lines have %d", len(fields), width)
		}
		width = len(fields)
		return row(line, fields)
	})
}

// readColumn reads a table of one whole number a line.
func readColumn(files fs.FS, name string, least, most int) (values []int, err error) {
	err = readTable(files, name, func(fields [][]byte) error {
		if len(fields) != 1 {
			return fmt.Errorf("%d values, but one is expected", len(fields))
		}
		value, err := parseInt(fields[0])
		if err == nil && value < least {
			return fmt.Errorf("%d is too small: numbers start at %d", value, least)
		}
		if err == nil && value > most {
			return fmt.Errorf("%d is too large: numbers end at %d", value, most)
		}
		values = append(values, value)
		return err
	})
	return values, err
}

// wrongLength takes a format that says where the wanted number comes from.
func wrongLength(name string, got, want int, format string) error {
	return &ParseError{name, min(got, want) + 1, fmt.Errorf("%d rows, but %s", got, fmt.Sprintf(format, want))}
}

var errNotWhole = errors.New("not a whole number")

// parseInt also takes a whole number written as a real one, as NumPy's savetxt does by default.
func parseInt(field []byte) (int, error) {
	if n, err := strconv.Atoi(string(field)); err == nil {
		return n, nil
	}
	x, err := strconv.ParseFloat(string(field), 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return 0, fmt.Errorf("%.40q is %w", field, errNotWhole)
	}
	return int(x), nil
}

func parseFloat(field []byte) (float64, error) {
	x, err := strconv.ParseFloat(string(field), 64)
	if err != nil && bytes.ContainsRune(field, ',') {
		return 0, fmt.Errorf("%.40q has a comma: write decimals with a point, and no thousands separator", field)
	}
	if err != nil || !(math.Abs(x) <= math.MaxFloat32) {
		return 0, fmt.Errorf("%.40q is not a finite number within the range of float32", field)
	}
	return x, nil
}

// labelEdges sets EdgeLabels from a row of values for each of the arcs that the graph was made of.
// Of an edge's several rows the last counts. It returns how many differ from the one before.
func (g *Graph) labelEdges(arcs []arc, values []int) (conflicts int) {
	rows, width := make(map[arc]int, len(arcs)), len(values)/len(arcs)
	for row, a := range arcs {
		if earlier, met := rows[a]; met && !slices.Equal(values[earlier*width:][:width], values[row*width:][:width]) {
			conflicts++
		}
		rows[a] = row
		if !g.directed {
			rows[a.reverse()] = row
		}
	}
	g.EdgeLabels = make([][]int, width)
	for e := range g.Edges() {
		for column, label := range values[rows[newArc(e.From, e.To)]*width:][:width] {
			g.EdgeLabels[column] = append(g.EdgeLabels[column], label)
		}
	}
	return conflicts
}

// addLabels appends label columns, from a row of values for each vertex.
func (g *Graph) addLabels(values []int) {
	width := len(values) / g.Order()
	for column := range width {
		labels := make([]int, g.Order())
		for v := range labels {
			labels[v] = values[v*width+column]
		}
		g.Labels = append(g.Labels, labels)
	}
}
