// Package store keeps the records of runs, one gzipped JSON file each, named by a key.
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
	"io/fs"
	"os"
	"path/filepath"

	"github.com/grwnn/grwnn/internal/cache"
)

// format is the version of the files that Put writes.
const format = 1

const suffix = ".json.gz"

var errNewer = errors.New("a newer release wrote it")

// Store reads from a local folder and from shipped records, and writes to the folder.
type Store struct {
	Dir     string
	Shipped fs.FS
}

// Open returns the store in the cache.
func Open(shipped fs.FS) (Store, error) {
	dir, err := cache.Path("records")
	return Store{dir, shipped}, err
}

type envelope struct {
	Format int             `json:"format"`
	Record json.RawMessage `json:"record"`
}

// Key hashes the JSON of everything that decides a run's numbers.
func Key(identity map[string]any) (string, error) {
	text, err := json.Marshal(identity)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:12]), err
}

func fileName(key string) string { return key + suffix }

// Has reports whether the local folder has a file for the key.
func (s Store) Has(key string) bool {
	_, err := os.Stat(filepath.Join(s.Dir, fileName(key)))
	return err == nil
}

// Get decodes the record with the key into record. A local one comes before a shipped one.
func (s Store) Get(key string, record any) (found bool, err error) {
	for _, files := range []fs.FS{os.DirFS(s.Dir), s.Shipped} {
		packed, err := fs.ReadFile(files, fileName(key))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			err = decode(packed, record)
		}
		if err != nil {
			return false, fmt.Errorf("the record %s cannot be read: %w", filepath.Join(s.Dir, fileName(key)), err)
		}
		return true, nil
	}
	return false, nil
}

func decode(packed []byte, record any) error {
	r, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	text, err := io.ReadAll(r)
	if err != nil {
		return err
	}
	var e envelope
	if err := json.Unmarshal(text, &e); err != nil {
		return err
	}
	if e.Format > format {
		return fmt.Errorf("%w, in format %d", errNewer, e.Format)
	}
	return json.Unmarshal(e.Record, record)
}

// Put writes a record. A reader sees all of it or none.
func (s Store) Put(key string, record any) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(s.Dir, 0o755); err != nil {
		return err
	}
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := errors.Join(json.NewEncoder(w).Encode(envelope{format, text}), w.Close()); err != nil {
		return err
	}
	return cache.WriteFile(filepath.Join(s.Dir, fileName(key)), packed.Bytes())
}
