package data

import (
	"bytes"
	"slices"
	"strings"
)

// withZeroDiagonal writes 0 into a matrix's diagonal if that is blank, as pandas leaves NaN.
// It returns any other text as it is.
func withZeroDiagonal(text []byte) []byte {
	isFilled := func(cell string) bool { return strings.Trim(cell, `" `+separators) != "" }
	body := bytes.TrimRight(text, "\n \""+separators)
	end := bytes.IndexAny(text[len(body):], separators+"\n")
	if end < 0 || text[len(body)+end] == '\n' { // the last row has no blank cell at its end
		return text
	}
	separator, lines := string(text[len(body)+end]), strings.Split(string(text), "\n")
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
		return text
	}
	return []byte(strings.Join(lines, "\n"))
}

func namesColumns(cells []string) bool {
	var names []string
	for _, cell := range cells {
		names = append(names, strings.Trim(cell, `" `))
	}
	return !mostly(names, isEntry) || len(names) > 1 && countsUp(names)
}
