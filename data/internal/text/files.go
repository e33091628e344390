package text

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode reads UTF-8, or the encoding that a byte order mark names.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

type readCloser struct {
	io.Reader
	io.Closer
}

// Open opens a file, and unpacks it if its name ends in .gz.
func Open(files fs.FS, name string, limit int64) (io.ReadCloser, error) {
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

// ReadBytes returns all of a file that is not text.
func ReadBytes(files fs.FS, name string, limit int64) ([]byte, error) {
	file, err := Open(files, name, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	content, err := io.ReadAll(file)
	return content, Place{File: name}.Located(err)
}

var errNotUTF8 = errors.New("this is not UTF-8 text: save the file as UTF-8, or as UTF-16 with a byte order mark")

// ReadAll returns all of a file, with every line ending in a line feed alone.
func ReadAll(files fs.FS, name string) (text []byte, err error) {
	err = ReadLines(files, name, MaxFileBytes, func(_ int, line []byte) error {
		if !utf8.Valid(line) || bytes.IndexByte(line, 0) >= 0 {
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

// ReadLines calls visit with each line of a file. The text is valid only during the call.
func ReadLines(files fs.FS, name string, limit int64, visit func(line int, text []byte) error) error {
	file, err := Open(files, name, limit)
	if err != nil {
		return err
	}
	defer file.Close()
	lines, at := bufio.NewScanner(Decode(file)), Place{File: name, Line: 1}
	lines.Buffer(make([]byte, 4<<10), longestLine(name))
	lines.Split(new(lineSplitter).split)
	for ; lines.Scan(); at.Line++ {
		if err := visit(at.Line, lines.Bytes()); err != nil {
			return at.Located(cmp.Or(lines.Err(), err)) // a file that is cut short ends in half a line
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return at.Fault("the line is too long: the limit is %d MiB", maxLineBytes>>20)
	}
	return at.Located(lines.Err())
}

// Extension is in lower case, and is the one before any .gz.
func Extension(name string) string { return path.Ext(strings.TrimSuffix(strings.ToLower(name), ".gz")) }

// Stem is a file's name without its folder and extensions.
func Stem(name string) string {
	name = filepath.Base(name)
	if strings.EqualFold(path.Ext(name), ".gz") {
		name = name[:len(name)-len(".gz")]
	}
	return strings.TrimSuffix(name, path.Ext(name))
}
