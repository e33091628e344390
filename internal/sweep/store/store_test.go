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
	s := Store{Dir: t.TempDir() + "/new", Shipped: NewShelves(fstest.MapFS{
		"MUTAG/gin.jsonl.gz": packed(t, `{"key":"a", "format": 1, "record": "shipped"}`+"\n"+`{"key":"newer", "format": 2, "record": "?"}`),
	})}
	shelf := Shelf{"MUTAG", "gin"}
	get := func(key string) (record string) {
		if !Must(s.Get(shelf, key, &record))(t) {
			return "none"
		}
		return record
	}
	before := get("a")
	Must(0, s.Put("a", "local"))(t)
	if before != "shipped" || get("a") != "local" || get("b") != "none" {
		t.Error(before, get("a"), get("b"))
	}
	if _, err := s.Get(shelf, "newer", new(string)); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Error(err)
	}
}

func TestAShelfGivesBackWhatWasPutOnIt(t *testing.T) {
	local, shelf := Store{Dir: t.TempDir()}, Shelf{"MUTAG", "gin"}
	Must(0, errors.Join(local.Put("a", "one\ntwo"), local.Put("b", "three")))(t)
	file := Must(local.Shelve(shelf, []string{"b", "a"}))(t)
	s := Store{Dir: t.TempDir(), Shipped: NewShelves(fstest.MapFS{shelf.File(): {Data: file}})}
	var a, b string
	if !Must(s.Get(shelf, "a", &a))(t) || !Must(s.Get(shelf, "b", &b))(t) || a != "one\ntwo" || b != "three" {
		t.Error(a, b)
	}
	for _, other := range []Shelf{{"MUTAG", "wl"}, {"", "gin"}} {
		if Must(s.Get(other, "a", &a))(t) {
			t.Errorf("%v has the record too", other)
		}
	}
}
