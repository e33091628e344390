package data

import (
	"bytes"
	"strings"
)

// withZeroDiagonal writes 0 into a matrix's diagonal if that alone is blank, as pandas leaves NaN.
// It returns any other text as it is.
func withZeroDiagonal(text []byte) []byte {
	body := bytes.TrimRight(text, "\n ")
	if len(body) == 0 || !strings.Contains(separators, string(body[len(body)-1:])) {
		return text
	}
	separator, lines := body[len(body)-1:], bytes.Split(body, []byte("\n"))
	width := bytes.Count(lines[len(lines)-1], separator) + 1
	filled := 0 // from the last row up, since names may stand above and before the entries
	for ; filled < min(width, len(lines)); filled++ {
		row, column := len(lines)-1-filled, width-1-filled
		cells := bytes.Split(lines[row], separator)
		if len(cells) != width || len(bytes.TrimSpace(cells[column])) > 0 {
			break
		}
		if names := trimmed(strings.Split(string(lines[row]), string(separator))[1:]); column == 0 && (!mostly(names, isNumber) || countsUp(names)) {
			break // the blank is a header's corner
		}
		cells[column] = []byte("0")
		lines[row] = bytes.Join(cells, separator)
	}
	if filled < max(2, width-1) {
		return text
	}
	return bytes.Join(lines, []byte("\n"))
}
