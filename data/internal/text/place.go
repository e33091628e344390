package text

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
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

func (e *ParseError) Unwrap() error { return e.Err }

// Place is a line of a file.
type Place struct {
	File string
	Line int
	// semicolons marks a table whose separator is one, and whose commas are therefore decimal.
	semicolons bool
}

// Fault returns a ParseError at this place.
func (p Place) Fault(format string, values ...any) error {
	return &ParseError{p.File, p.Line, fmt.Errorf(format, values...)}
}

// Located gives an error a place, unless it has one.
func (p Place) Located(err error) error {
	if _, has := errors.AsType[*ParseError](err); has || err == nil {
		return err
	}
	return &ParseError{p.File, p.Line, err}
}

// JSONError finds the line of an error from decoding the text.
func JSONError(name string, text []byte, err error) error {
	offset := int64(len(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = kind.Offset, fmt.Errorf("unexpected JSON %s", kind.Value)
	}
	return &ParseError{name, 1 + bytes.Count(text[:offset], []byte("\n")), err}
}

// CSVError takes the line from an error of a reader that started after so many lines.
func CSVError(name string, skipped int, err error) error {
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return &ParseError{name, skipped + fault.StartLine, fault.Err}
	}
	return &ParseError{File: name, Err: err}
}
