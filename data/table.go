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

// readTable calls row with the fields of each line of comma-separated numbers. All lines must have
// the same number of fields. Blank lines are skipped; callers check the number of rows, so a
// missing value cannot shift the others unnoticed. The fields are valid only during the call.
func readTable(r io.Reader, name string, row func(fields [][]byte) error) error {
	lines := bufio.NewScanner(decoded(r))
	lines.Buffer(make([]byte, 64<<10), maxLineBytes)
	var fields [][]byte
	line, width := 0, 0
	for lines.Scan() {
		line++
		fields = fields[:0]
		blank := true
		for field := range bytes.SplitSeq(lines.Bytes(), []byte(",")) {
			field = bytes.TrimSpace(field)
			fields, blank = append(fields, field), blank && len(field) == 0
		}
		if blank {
			continue
		}
		if width != 0 && len(fields) != width {
			return &ParseError{name, line, fmt.Errorf("%d comma-separated values, but earlier lines have %d", len(fields), width)}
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
	if err != nil || !(math.Abs(x) <= math.MaxFloat32) {
		return 0, fmt.Errorf("%.40q is not a finite number within the range of float32", field)
	}
	return x, nil
}
