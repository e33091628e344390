package text

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strconv"
	"unicode"
)

// appendFields splits a line at its semicolons, or else its commas, or else its spaces and tabs.
// It drops the quotes around a field, and empty fields at the end.
func appendFields(fields [][]byte, line []byte) [][]byte {
	separator := separatorOf(";,", line)
	if separator == 0 {
		separator = ','
		if bytes.ContainsFunc(line, unicode.IsSpace) {
			line = bytes.Join(bytes.Fields(line), []byte{separator})
		}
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

// ReadNumbers calls visit with the parsed fields of each line of numbers. All lines must have the same number
// of fields. Blank lines are skipped; callers check the number of rows, so a missing value cannot
// shift the others unnoticed. A row is valid only during the call.
func ReadNumbers[T any](files fs.FS, name string, parse func(field []byte) (T, error), visit func(line int, row []T) error) error {
	var fields [][]byte
	var row []T
	return ReadLines(files, name, maxStreamBytes, func(line int, text []byte) (err error) {
		if fields = appendFields(fields[:0], text); len(fields) == 0 {
			return nil
		}
		if row == nil {
			row = make([]T, len(fields))
		}
		if len(fields) != len(row) {
			return fmt.Errorf("%d values, but earlier lines have %d", len(fields), len(row))
		}
		for i, field := range fields {
			if row[i], err = parse(field); err != nil {
				return err
			}
		}
		return visit(line, row)
	})
}

// ReadWholeNumbers reads a table of one whole number a line.
func ReadWholeNumbers(files fs.FS, name string, least, most int) (values []int, err error) {
	err = ReadNumbers(files, name, ParseInt, func(_ int, row []int) error {
		switch {
		case len(row) != 1:
			return fmt.Errorf("%d values, but one is expected", len(row))
		case row[0] < least:
			return fmt.Errorf("%d is too small: numbers start at %d", row[0], least)
		case row[0] > most:
			return fmt.Errorf("%d is too large: numbers end at %d", row[0], most)
		}
		values = append(values, row[0])
		return nil
	})
	return values, err
}

// WrongLength takes a format that says where the wanted number comes from.
func WrongLength(name string, got, want int, format string) error {
	return Place{File: name, Line: min(got, want) + 1}.Fault("%d rows, but %s", got, fmt.Sprintf(format, want))
}

var ErrNotWhole = errors.New("not a whole number")

// ParseInt also takes a whole number written as a real one, as NumPy's savetxt does by default.
func ParseInt(field []byte) (int, error) {
	if n, err := strconv.Atoi(string(field)); err == nil {
		return n, nil
	}
	x, err := strconv.ParseFloat(string(field), 64)
	if err != nil || x != math.Trunc(x) || math.Abs(x) > 1<<53 {
		return 0, fmt.Errorf("%.40q is %w", field, ErrNotWhole)
	}
	return int(x), nil
}

func ParseFloat(field []byte) (float64, error) {
	x, err := strconv.ParseFloat(string(field), 64)
	if err != nil && bytes.ContainsRune(field, ',') {
		return 0, fmt.Errorf("%.40q has a comma: write decimals with a point, and no thousands separator", field)
	}
	if err != nil || !(math.Abs(x) <= math.MaxFloat32) {
		return 0, fmt.Errorf("%.40q is not a finite number within the range of float32", field)
	}
	return x, nil
}
