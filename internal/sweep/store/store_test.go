package store

import (
	"bytes"
	"compress/gzip"
	"errors"
	"slices"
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

func TestLocalRecordsComeBeforeBuiltInOnes(t *testing.T) {
	s := Store{Dir: t.TempDir() + "/new", BuiltIn: newBuiltIn(fstest.MapFS{
		"MUTAG/gin.jsonl.gz": packed(t, `{"key":"a", "format": 1, "record": "shipped"}`+"\n"+`{"key":"newer", "format": 2, "record": "?"}`),
	})}
	file := RecordFile{"MUTAG", "gin"}
	get := func(key string) (record string) {
		if !Must(s.Get(file, key, &record))(t) {
			return "none"
		}
		return record
	}
	before := get("a")
	Must(0, s.Put("a", "local"))(t)
	got := []string{before, get("a"), get("b")}
	if want := []string{"shipped", "local", "none"}; !slices.Equal(got, want) {
		t.Errorf("a before and after Put, and b, are %q, want %q", got, want)
	}
	if _, err := s.Get(file, "newer", new(string)); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Errorf("got the error %v, want one about a newer release", err)
	}
}

func TestARecordFileGivesBackWhatWasBundled(t *testing.T) {
	local, file := Store{Dir: t.TempDir()}, RecordFile{"MUTAG", "gin"}
	Must(0, errors.Join(local.Put("a", "one\ntwo"), local.Put("b", "three")))(t)
	content := Must(local.Bundle(file, []string{"b", "a"}))(t)
	s := Store{Dir: t.TempDir(), BuiltIn: newBuiltIn(fstest.MapFS{file.Name(): {Data: content}})}
	var a, b string
	if !Must(s.Get(file, "a", &a))(t) || !Must(s.Get(file, "b", &b))(t) || a != "one\ntwo" || b != "three" {
		t.Errorf("got %q and %q, want what was put", a, b)
	}
	for _, other := range []RecordFile{{"MUTAG", "wl"}, {"", "gin"}} {
		if Must(s.Get(other, "a", &a))(t) {
			t.Errorf("%v has the record too", other)
		}
	}
}
