package data

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ParseError is a fault in a file.
type ParseError struct {
	File string
	// Line counts from 1. It is zero for a fault of the file as a whole.
	Line int
	Err  error
}

// Error returns "file:line: cause".
func (e *ParseError) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

// Unwrap returns the cause.
func (e *ParseError) Unwrap() error { return e.Err }

func jsonError(name string, text []byte, err error) error {
	var offset int64
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = kind.Offset, fmt.Errorf("unexpected JSON %s", kind.Value)
	}
	return &ParseError{name, 1 + bytes.Count(text[:offset], []byte("\n")), err}
}

// decoded reads UTF-8, or the encoding that a byte order mark names.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

const maxLineBytes = 16 << 20

// scanLines is bufio.ScanLines, except that a lone carriage return ends a line too.
func scanLines(text []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(text, "\r\n"); end >= 0 && end+1 < len(text) && text[end] == '\r' && text[end+1] != '\n' {
		return end + 1, text[:end], nil
	}
	return bufio.ScanLines(text, atEOF)
}

// appendFields splits a line at its semicolons, or else its commas, or else its spaces and tabs.
// It drops the quotes around a field, and empty fields at the end.
func appendFields(fields [][]byte, line []byte) [][]byte {
	separator := byte(',')
	if bytes.IndexByte(line, ';') >= 0 {
		separator = ';'
	} else if bytes.IndexByte(line, ',') < 0 {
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
func readTable(r io.Reader, name string, row func(fields [][]byte) error) error {
	lines := bufio.NewScanner(decoded(r))
	lines.Buffer(make([]byte, 4<<10), maxLineBytes)
	lines.Split(scanLines)
	var fields [][]byte
	line, width := 0, 0
	for lines.Scan() {
		line++
		if fields = appendFields(fields[:0], lines.Bytes()); len(fields) == 0 {
			continue
		}
		if width != 0 && len(fields) != width {
			return &ParseError{name, line, fmt.Errorf("%d values, but earlier lines have %d", len(fields), width)}
		}
		width = len(fields)
		if err := row(fields); err != nil {
			return &ParseError{name, line, err}
		}
	}
	if err := lines.Err(); err != nil {
		return &ParseError{name, line + 1, err}
	}
	return nil
}

// parseInt also takes a whole number written as a real one, as NumPy's savetxt does by default.
func parseInt(field []byte) (int, error) {
	if n, err := strconv.Atoi(string(field)); err == nil {
		return n, nil
	}
	x, err := strconv.ParseFloat(string(field), 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return 0, fmt.Errorf("%.40q is not a whole number", field)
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
