package store

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// labelled returns a line of a record file, with no curves.
func labelled(key, text string) []byte {
	rest := pack([]byte("}\n"), "")
	return append(pack([]byte(text), fmt.Sprint(key, " ", len(rest))), rest...)
}

func TestLocalRecordsComeBeforeBuiltInOnes(t *testing.T) {
	s := Store{Dir: t.TempDir() + "/new", BuiltIn: newBuiltIn(fstest.MapFS{
		"MUTAG/gin.jsonl.gz": {Data: slices.Concat(labelled("a", `{"format": 1, "record": "shipped"`), labelled("newer", `{"format": 2, "record": ["?"]`))},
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
	type run struct {
		Name   string `json:"name"`
		Epochs []int  `json:"epochs,omitzero"`
	}
	Must(0, errors.Join(local.Put("a", run{"one\ntwo", []int{1, 2}}), local.Put("b", run{Name: "three"})))(t)
	content := Must(local.Bundle(file, []string{"b", "a"}))(t)
	const lines = `{"key":"b","format":1,"record":{"name":"three"}}
{"key":"a","format":1,"record":{"name":"one\ntwo","epochs":[1,2]}}
`
	if got := string(Must(unpack(content))(t)); got != lines {
		t.Errorf("the whole file unpacks to\n%s", got)
	}
	s := Store{Dir: t.TempDir(), BuiltIn: newBuiltIn(fstest.MapFS{file.Name(): {Data: content}})}
	for withoutCurves, curves := range map[bool][]int{false: {1, 2}, true: nil} {
		s.WithoutCurves = withoutCurves
		got, want := make([]run, 2), []run{{"one\ntwo", curves}, {Name: "three"}}
		if !Must(s.Get(file, "a", &got[0]))(t) || !Must(s.Get(file, "b", &got[1]))(t) || !reflect.DeepEqual(got, want) {
			t.Errorf("without curves %v: got %v, want %v", withoutCurves, got, want)
		}
	}
	for _, other := range []RecordFile{{"MUTAG", "wl"}, {"", "gin"}} {
		if Must(s.Get(other, "a", &run{}))(t) {
			t.Errorf("%v has the record too", other)
		}
	}
}
