package data

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"unicode/utf8"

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

// place is a line of a file.
type place struct {
	file string
	line int
	// semicolons marks a table whose separator is one, and whose commas are therefore decimal.
	semicolons bool
}

func (p place) fault(format string, values ...any) error {
	return &ParseError{p.file, p.line, fmt.Errorf(format, values...)}
}

// located gives an error a place, unless it has one.
func (p place) located(err error) error {
	if _, has := errors.AsType[*ParseError](err); has || err == nil {
		return err
	}
	return &ParseError{p.file, p.line, err}
}

func jsonError(name string, text []byte, err error) error {
	offset := int64(len(text))
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = syntax.Offset
	} else if kind, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, err = kind.Offset, fmt.Errorf("unexpected JSON %s", kind.Value)
	}
	return &ParseError{name, 1 + bytes.Count(text[:offset], []byte("\n")), err}
}

// csvError takes the line from an error of a reader that started after so many lines.
func csvError(name string, skipped int, err error) error {
	if fault, ok := errors.AsType[*csv.ParseError](err); ok {
		return &ParseError{name, skipped + fault.StartLine, fault.Err}
	}
	return &ParseError{File: name, Err: err}
}

// decoded reads UTF-8, or the encoding that a byte order mark names.
func decoded(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

type readCloser struct {
	io.Reader
	io.Closer
}

// openBytes opens a file, and unpacks it if its name ends in .gz.
func openBytes(files fs.FS, name string, limit int64) (io.ReadCloser, error) {
	file, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	var r io.Reader = file
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.Size() > limit:
		err = tooLarge(limit)
	case strings.HasSuffix(strings.ToLower(name), ".gz"):
		if err = checkUnpackedSize(files, name, info.Size(), limit); err == nil {
			r, err = gzip.NewReader(file)
		}
	}
	if err != nil {
		return nil, &ParseError{File: name, Err: cmp.Or(file.Close(), err)}
	}
	return readCloser{&limited{r: r, limit: limit}, file}, nil
}

// openText is openBytes for text, which it gives as UTF-8.
func openText(files fs.FS, name string, limit int64) (io.ReadCloser, error) {
	file, err := openBytes(files, name, limit)
	if err != nil {
		return nil, err
	}
	return readCloser{decoded(file), file}, nil
}

var errNotUTF8 = errors.New("this is not UTF-8 text: save the file as UTF-8, or as UTF-16 with a byte order mark")

func isUTF8(line []byte) bool { return utf8.Valid(line) && bytes.IndexByte(line, 0) < 0 }

func checkUTF8(name string, text []byte) error {
	at := place{file: name}
	for line := range bytes.Lines(text) {
		at.line++
		if !isUTF8(line) {
			return at.located(errNotUTF8)
		}
	}
	return nil
}

// readText returns all of a file, with every line ending in a line feed alone.
func readText(files fs.FS, name string) (text []byte, err error) {
	err = readLines(files, name, maxDocument, func(_ int, line []byte) error {
		if !isUTF8(line) {
			return errNotUTF8
		}
		text = append(append(text, line...), '\n')
		return nil
	})
	return text, err
}

// lineSplitter is bufio.ScanLines, except that a lone carriage return ends a line too. It does not
// search again what it has searched, so a long line takes linear time.
type lineSplitter struct{ searched int }

func (s *lineSplitter) split(text []byte, atEOF bool) (advance int, line []byte, err error) {
	end := bytes.IndexAny(text[s.searched:], "\r\n")
	if end < 0 && !atEOF {
		s.searched = len(text)
		return 0, nil, nil
	}
	end, s.searched = end+s.searched, 0
	if end >= 0 && end+1 < len(text) && text[end] == '\r' && text[end+1] != '\n' {
		return end + 1, text[:end], nil
	}
	return bufio.ScanLines(text, atEOF)
}

// readLines calls visit with each line of a file. The text is valid only during the call.
func readLines(files fs.FS, name string, limit int64, visit func(line int, text []byte) error) error {
	file, err := openText(files, name, limit)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, at := bufio.NewScanner(file), place{file: name, line: 1}
	lines.Buffer(make([]byte, 4<<10), maxLineBytes)
	lines.Split(new(lineSplitter).split)
	for ; lines.Scan(); at.line++ {
		if err := visit(at.line, lines.Bytes()); err != nil {
			return at.located(cmp.Or(lines.Err(), err)) // a file that is cut short ends in half a line
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return at.fault("the line is too long: the limit is %d MiB", maxLineBytes>>20)
	}
	return at.located(lines.Err())
}
