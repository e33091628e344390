package store

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"sync"

	"github.com/grwnn/grwnn/notebooks/results"
)

// RecordFile names the built-in records of one model on one dataset.
type RecordFile struct{ Dataset, Model string }

// RecordFileSuffix ends its name. Unpacked, the file has a line for each record's envelope.
//
// A gzip file may consist of many members. Here a line has two, so that a reader can pass over the second,
// which has the record's curves. The first has all else, and its comment gives the key and the second's size.
const RecordFileSuffix = ".jsonl.gz"

// Name returns the file's name, such as ENZYMES/grwnn.jsonl.gz.
func (f RecordFile) Name() string { return f.Dataset + "/" + f.Model + RecordFileSuffix }

// curvesField holds a record's values for every epoch, which are most of it. Closing ends a record and its envelope.
const curvesField, closing = "epochs", "}}"

// line is a record's envelope up to its curves, and the rest, which is still packed.
type line struct{ head, packedRest []byte }

// BuiltIn reads the built-in records. It is safe for concurrent use.
type BuiltIn struct {
	files fs.FS

	mutex   sync.Mutex
	indexed map[RecordFile]map[string]line
}

// builtIn serves the whole process, so that each of its files is indexed once.
var builtIn = newBuiltIn(results.Files)

func newBuiltIn(files fs.FS) *BuiltIn {
	return &BuiltIn{files: files, indexed: map[RecordFile]map[string]line{}}
}

// index returns a file's lines by key. A file that does not exist has none.
func (s *BuiltIn) index(file RecordFile) (map[string]line, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if lines, known := s.indexed[file]; known || !fs.ValidPath(file.Name()) {
		return lines, nil
	}
	content, err := fs.ReadFile(s.files, file.Name())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	lines, unread := map[string]line{}, bytes.NewBuffer(content)
	var member gzip.Reader
	for unread.Len() > 0 {
		if err := member.Reset(unread); err != nil {
			return nil, err
		}
		member.Multistream(false)
		key, size := "", 0
		_, errComment := fmt.Sscan(member.Comment, &key, &size)
		head, err := io.ReadAll(&member)
		if err := cmp.Or(err, errComment); err != nil {
			return nil, fmt.Errorf("line %d: %w", len(lines)+1, err)
		}
		lines[key] = line{head, unread.Next(size)}
	}
	s.indexed[file] = lines
	return lines, nil
}

// get decodes the record with the key, if the file has it.
func (s *BuiltIn) get(file RecordFile, key string, withoutCurves bool, record any) (found bool, err error) {
	lines, err := s.index(file)
	l, found := lines[key]
	rest := []byte(closing)
	if found && !withoutCurves {
		rest, err = unpack(l.packedRest)
	}
	if !found || err != nil {
		return false, err
	}
	return true, open(slices.Concat(l.head, rest), record)
}

// Bundle returns the content of a record file that has the records with these keys, local or built in, in this order.
// A new record leaves the others' bytes as they were.
func (s Store) Bundle(file RecordFile, keys []string) (content []byte, err error) {
	for _, key := range keys {
		var fields map[string]json.RawMessage
		found, err := s.Get(file, key, &fields)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, fmt.Errorf("there is no record %s", key)
		}
		packed, err := packLine(key, fields)
		if err != nil {
			return nil, err
		}
		content = append(content, packed...)
	}
	return content, nil
}

// packLine returns the two members of a record's line.
func packLine(key string, fields map[string]json.RawMessage) ([]byte, error) {
	rest := closing + "\n"
	if curves, has := fields[curvesField]; has {
		rest = fmt.Sprintf(",%q:%s", curvesField, curves) + rest
	}
	delete(fields, curvesField)
	text, err := json.Marshal(envelope{key, format, fields})
	packedRest := pack([]byte(rest), "")
	return append(pack(bytes.TrimSuffix(text, []byte(closing)), fmt.Sprint(key, " ", len(packedRest))), packedRest...), err
}
