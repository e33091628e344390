package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func packed(t *testing.T, text string) *fstest.MapFile {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	_, err := w.Write([]byte(text))
	Must(0, errors.Join(err, w.Close()))(t)
	return &fstest.MapFile{Data: file.Bytes()}
}

func TestLocalRecordsComeBeforeShippedOnes(t *testing.T) {
	s := Store{Dir: t.TempDir() + "/new", Shipped: fstest.MapFS{
		"a.json.gz": packed(t, `{"format": 1, "record": "shipped"}`), "newer.json.gz": packed(t, `{"format": 2, "record": "?"}`),
	}}
	get := func(key string) (record string) {
		if !Must(s.Get(key, &record))(t) {
			return "none"
		}
		return record
	}
	before := get("a")
	Must(0, s.Put("a", "local"))(t)
	if before != "shipped" || get("a") != "local" || get("b") != "none" {
		t.Error(before, get("a"), get("b"))
	}
	if _, err := s.Get("newer", new(string)); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Error(err)
	}
}
