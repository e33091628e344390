package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"sync"
)

// Shelf names the built-in records of one model on one dataset.
type Shelf struct{ Dataset, Model string }

// ShelfSuffix ends the name of a shelf's file. Each line in it is a record's envelope, which starts with the key.
const ShelfSuffix = ".jsonl.gz"

// File returns the name of the shelf's file, such as ENZYMES/grwnn.jsonl.gz.
func (s Shelf) File() string { return s.Dataset + "/" + s.Model + ShelfSuffix }

// Shelves reads the built-in records. It is safe for concurrent use.
type Shelves struct {
	files fs.FS

	mutex    sync.Mutex
	unpacked map[Shelf]map[string][]byte
}

// NewShelves takes a folder with the shelves' files.
func NewShelves(files fs.FS) *Shelves {
	return &Shelves{files: files, unpacked: map[Shelf]map[string][]byte{}}
}

// Lines returns a shelf's lines by key. A shelf that has no file has none.
func (s *Shelves) Lines(shelf Shelf) (map[string][]byte, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if lines, known := s.unpacked[shelf]; known || !fs.ValidPath(shelf.File()) {
		return lines, nil
	}
	packed, err := fs.ReadFile(s.files, shelf.File())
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
			return nil, fmt.Errorf("a line of %s does not start with its key", shelf.File())
		}
		key, _, _ := bytes.Cut(rest, []byte(`"`))
		lines[string(key)] = line
	}
	s.unpacked[shelf] = lines
	return lines, nil
}

// Shelve returns the file of a shelf that has the records with these keys, local or built in, in this order.
// Each line is packed on its own, so that a new record leaves the others' bytes as they were.
func (s Store) Shelve(shelf Shelf, keys []string) (file []byte, err error) {
	for _, key := range keys {
		var record json.RawMessage
		found, err := s.Get(shelf, key, &record)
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
		file = append(file, packed...)
	}
	return file, nil
}
