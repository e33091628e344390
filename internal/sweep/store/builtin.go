package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"

	"github.com/grwnn/grwnn/notebooks/results"
)

// RecordFile names the built-in records of one model on one dataset.
type RecordFile struct{ Dataset, Model string }

// RecordFileSuffix ends its name. Each line in it is a record's envelope, which starts with the key.
const RecordFileSuffix = ".jsonl.gz"

// Name returns the file's name, such as ENZYMES/grwnn.jsonl.gz.
func (f RecordFile) Name() string { return f.Dataset + "/" + f.Model + RecordFileSuffix }

// BuiltIn reads the built-in records. It is safe for concurrent use.
type BuiltIn struct {
	files fs.FS

	mutex    sync.Mutex
	unpacked map[RecordFile]map[string][]byte
}

// builtIn serves the whole process, so that each of its files is unpacked once.
var builtIn = newBuiltIn(results.Files)

func newBuiltIn(files fs.FS) *BuiltIn {
	return &BuiltIn{files: files, unpacked: map[RecordFile]map[string][]byte{}}
}

// Lines returns a file's lines by key. One that does not exist has none.
func (s *BuiltIn) Lines(file RecordFile) (map[string][]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if lines, known := s.unpacked[file]; known || !fs.ValidPath(file.Name()) {
		return lines, nil
	}
	packed, err := fs.ReadFile(s.files, file.Name())
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	text, err := unpack(packed)
	if err != nil {
		return nil, err
	}
	lines := map[string][]byte{}
	for line := range bytes.Lines(text) {
		rest, keyed := bytes.CutPrefix(line, []byte(`{"key":"`))
		if !keyed {
			return nil, fmt.Errorf("a line of %s does not start with its key", file.Name())
		}
		key, _, _ := bytes.Cut(rest, []byte(`"`))
		lines[string(key)] = line
	}
	s.unpacked[file] = lines
	return lines, nil
}

// Bundle returns the content of a record file that has the records with these keys, local or built in, in this order.
// Each line is packed on its own, so that a new record leaves the others' bytes as they were.
func (s Store) Bundle(file RecordFile, keys []string) (content []byte, err error) {
	for _, key := range keys {
		var record json.RawMessage
		found, err := s.Get(file, key, &record)
		if err != nil {
			return nil, err
		}
		if !found {
			return nil, fmt.Errorf("there is no record %s", key)
		}
		packed, err := pack(envelope{key, format, record})
		if err != nil {
			return nil, err
		}
		content = append(content, packed...)
	}
	return content, nil
}
