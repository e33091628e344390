// Package store keeps the records of runs, one gzipped JSON file each, named by a key. The built-in
// records are in one file for each dataset and model.
package store

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/cache"
)

// format is the version of the files that Put writes.
const format = 1

const suffix = ".json.gz"

var errNewer = errors.New("a newer release wrote it")

// Store reads from a local folder and from the built-in records, and writes to the folder.
type Store struct {
	Dir     string
	BuiltIn *BuiltIn
	// WithoutCurves leaves the curves of built-in records unread, which is much quicker.
	WithoutCurves bool
}

// Open returns the store in the cache.
func Open() (Store, error) {
	dir, err := cache.Path("records")
	return Store{Dir: dir, BuiltIn: builtIn}, err
}

type envelope struct {
	Key    string `json:"key,omitzero"` // in a built-in file only: a local file has it as its name
	Format int    `json:"format"`
	Record any    `json:"record"`
}

// Key hashes the JSON of everything that decides a run's numbers.
func Key(identity map[string]any) (string, error) {
	text, err := json.Marshal(identity)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12]), err
}

func (s Store) path(key string) string { return filepath.Join(s.Dir, key+suffix) }

// Has reports whether the local folder has a file for the key.
func (s Store) Has(key string) bool {
	_, err := os.Stat(s.path(key))
	return err == nil
}

// Get decodes the record with the key into record. A local one comes before one in the built-in file.
// One that is damaged counts as missing, so that its run is made again. One of a newer release is an error.
func (s Store) Get(file RecordFile, key string, record any) (found bool, err error) {
	name := s.path(key)
	packed, err := os.ReadFile(name)
	if err == nil {
		err = decode(packed, record)
	}
	if errors.Is(err, errNewer) {
		return false, fmt.Errorf("the record %s cannot be read: %w", name, err)
	}
	if err == nil {
		return true, nil
	}
	if found, err = s.BuiltIn.get(file, key, s.WithoutCurves, record); err != nil {
		return false, fmt.Errorf("the built-in records %s cannot be read: %w", file.Name(), err)
	}
	return found, nil
}

// Round gives a record the values that it has once it is stored and read again.
func Round(record any) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, record)
}

// decode reads a record's file.
func decode(packed []byte, record any) error {
	text, err := unpack(packed)
	if err != nil {
		return err
	}
	return open(text, record)
}

// open takes a record out of its envelope.
func open(text []byte, record any) error {
	e := envelope{Record: record}
	err := json.Unmarshal(text, &e)
	if e.Format > format {
		return fmt.Errorf("%w, in format %d", errNewer, e.Format)
	}
	if err == nil && (e.Format == 0 || e.Record == nil) {
		return errors.New("it holds no record")
	}
	return err
}

func unpack(packed []byte) ([]byte, error) {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(r)
}

// pack returns one member of a gzip file. The comment must be ASCII.
func pack(text []byte, comment string) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	w.Comment = comment
	_, _ = w.Write(text) // a buffer takes every write
	_ = w.Close()
	return packed.Bytes()
}

// Put writes a record. A reader sees all of it or none.
func (s Store) Put(key string, record any) error {
	text, err := json.Marshal(envelope{Format: format, Record: record})
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return err
	}
	return cache.WriteFile(s.path(key), pack(append(text, '\n'), ""))
}
