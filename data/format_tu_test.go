package data_test

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// toy is a triangle, an edge beside an isolated last vertex, and a single vertex.
var toy = map[string]string{
	"A":               "1, 2\n2, 1\n2, 3\n3, 2\n1, 3\n3, 1\n4, 5\n5, 4\n",
	"graph_indicator": "1\n1\n1\n2\n2\n2\n3\n",
	"graph_labels":    "1\n-1\n1\n",
	"node_labels":     "3\n3\n9\n9\n3\n3\n9\n",
	"node_attributes": "0.5, 1\n1.5, 2\n2.5, 3\n3.5, 4\n4.5, 5\n5.5, 6\n6.5, 7\n",
}

func with(changes map[string]string) map[string]string {
	tables := maps.Clone(toy)
	maps.Copy(tables, changes)
	return tables
}

func read(tables map[string]string, options data.ReadOptions) (*data.Dataset, error) {
	files := fstest.MapFS{}
	for name, text := range tables {
		files["TOY/TOY_"+name+".txt"] = &fstest.MapFile{Data: []byte(text)}
	}
	return data.Read(context.Background(), files, options)
}

func TestReadTU(t *testing.T) {
	d := Must(read(toy, data.ReadOptions{}))(t)
	stats := d.Stats()
	Near(t, "radius", []float64{stats.SpectralRadius}, []float64{2}, 1e-12)
	if want := (data.Stats{Graphs: 3, Vertices: 7, Edges: 4, Classes: 2, Features: 4, MaxVertices: 3, MaxDegree: 2, SpectralRadius: stats.SpectralRadius}); stats != want {
		t.Errorf("got %+v, want %+v", stats, want)
	}
	if got := fmt.Sprint(d.Name, d.Classes, d.ClassNames, slices.Collect(d.Graphs[1].Edges())); got != "TOY[1 0 1] [-1 1] [{0 1 1}]" {
		t.Error(got)
	}
	if got, want := Must(data.NewEncoding(d.Graphs).Encode(d.Graphs[1]))(t), []float32{3.5, 4, 0, 1, 4.5, 5, 1, 0, 5.5, 6, 1, 0}; !slices.Equal(got, want) {
		t.Errorf("features %v, want %v", got, want)
	}
}

func TestOtherSpellingsGiveTheSameDataset(t *testing.T) {
	every := func(change func(string) string) map[string]string {
		tables := map[string]string{}
		for name, text := range toy {
			tables[name] = change(text)
		}
		return tables
	}
	want := Must(read(toy, data.ReadOptions{}))(t).Digest()
	for name, tables := range map[string]map[string]string{
		"CRLF": every(func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }),
		"BOM":  every(func(s string) string { return "\ufeff" + s }),
		"UTF-16": every(func(s string) string {
			return Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(s))(t)
		}),
		"no final newline":                every(strings.TrimSpace),
		"blank lines":                     every(func(s string) string { return "\n" + s + " \n\n" }),
		"padded":                          every(func(s string) string { return strings.ReplaceAll(s, ", ", ",    ") }),
		"CR":                              every(func(s string) string { return strings.ReplaceAll(s, "\n", "\r") }),
		"semicolons":                      every(func(s string) string { return strings.ReplaceAll(s, ", ", ";") }),
		"tabs":                            every(func(s string) string { return strings.ReplaceAll(s, ", ", "\t") }),
		"a final comma":                   every(func(s string) string { return strings.ReplaceAll(s, "\n", ",\n") }),
		"quotes":                          every(func(s string) string { return regexp.MustCompile(`[-.\d]+`).ReplaceAllString(s, `"$0"`) }),
		"repeated edges":                  with(map[string]string{"A": toy["A"] + toy["A"]}),
		"one way, any order, a self-loop": with(map[string]string{"A": "5,4\n3,1\n7,7\n1,2\n2,3\n"}),
		"whole numbers as reals":          with(map[string]string{"graph_labels": "1.0e+00\n-1.0e+00\n1.0\n"}),
		"skipped graph numbers":           with(map[string]string{"graph_indicator": "1\n1\n1\n3\n3\n3\n4\n"}),
		"a label for a skipped number":    with(map[string]string{"graph_indicator": "1\n1\n1\n3\n3\n3\n4\n", "graph_labels": "1\n7\n-1\n1\n"}),
	} {
		if d, err := read(tables, data.ReadOptions{}); err != nil || d.Digest() != want {
			t.Errorf("%s: another dataset, or %v", name, err)
		}
	}
	for name, text := range map[string]string{"A": "1,2\n", "graph_labels": "1\n1\n-1\n", "node_labels": strings.Repeat("3\n", 7), "node_attributes": strings.Repeat("0,0\n", 7)} {
		if Must(read(with(map[string]string{name: text}), data.ReadOptions{}))(t).Digest() == want {
			t.Errorf("the digest ignores %s", name)
		}
	}
}

func TestReadOptions(t *testing.T) {
	tables := with(map[string]string{"A": "2,1\n3,3\n3,3\n"})
	if d := Must(read(tables, data.ReadOptions{}))(t); !reflect.DeepEqual(d.Remarks, []string{"TOY: dropped 1 self-loops"}) {
		t.Error(d.Notices)
	}
	d := Must(read(tables, data.ReadOptions{Directed: true, KeepSelfLoops: true}))(t)
	Near(t, "adjacency", d.Graphs[0].Adjacency().RawMatrix().Data, []float64{0, 0, 0, 1, 0, 0, 0, 0, 1}, 0)
	if d.Stats().Edges != 1 || len(d.Notices) > 0 {
		t.Error(d.Stats(), d.Notices)
	}
}

func TestAFaultNamesFileLineAndCause(t *testing.T) {
	for _, test := range []struct{ table, text, want string }{
		{"A", "1,2\n3,4\n", "2: the edge joins graph 1 to graph 2"},
		{"A", "1,2\n\n0,1\n", "3: there is no vertex 0"},
		{"A", "1,8\n", "1: there is no vertex 8"},
		{"A", "1,2,3\r\n", "1: an edge is two vertex numbers, not 3 values"},
		{"node_attributes", "1;2\r\n0,5;1,5\r\n", `2: "0,5" has a comma`},
		{"node_attributes", "1,2\n3,\n", "2: 1 values, but earlier lines have 2"},
		{"A", "from,to\n", `1: "from" is not a whole number`},
		{"graph_indicator", "1\n0\n", "2: 0 is too small"},
		{"graph_labels", "1\n2\n", "3: 2 rows, but the graph indicator has 3 graphs"},
		{"graph_labels", "1\n2.5\n1\n", `2: "2.5" is not a whole number`},
		{"node_labels", toy["node_labels"] + "1\n", "8: 8 rows, but the graph indicator has 7 vertices"},
		{"node_attributes", "1,2\n3\n", "2: 1 values, but earlier lines have 2"},
		{"node_attributes", "1,2\nNaN,3\n", `2: "NaN" is not a finite number`},
		{"node_attributes", "1,2\n1e39,3\n", `2: "1e39" is not a finite number`},
	} {
		_, err := read(with(map[string]string{test.table: test.text}), data.ReadOptions{})
		if _, typed := errors.AsType[*data.ParseError](err); !typed || !strings.Contains(err.Error(), "TOY_"+test.table+".txt:"+test.want) {
			t.Errorf("got %v, want %s", err, test.want)
		}
	}
}

func TestOpenFoldersAndArchives(t *testing.T) {
	dir := t.TempDir()
	file := Must(os.Create(filepath.Join(dir, "toy.zip")))(t)
	archive := zip.NewWriter(file)
	for name, text := range toy {
		// The publisher's archives have a doubled slash, and a Mac adds files of its own.
		for member, content := range map[string]string{"TOY//TOY_": text, "__MACOSX/TOY/._TOY_": "\x00\x05"} {
			Must(Must(archive.Create(member + name + ".txt"))(t).Write([]byte(content)))(t)
		}
		Must(0, os.WriteFile(filepath.Join(dir, "TOY_"+name+".txt"), []byte(text), 0o644))(t)
	}
	Must(0, errors.Join(archive.Close(), file.Close()))(t)
	for _, path := range []string{dir, file.Name()} {
		if Must(data.Open(t.Context(), path, data.ReadOptions{}))(t).Digest() != Must(read(toy, data.ReadOptions{}))(t).Digest() {
			t.Errorf("%s gives another dataset", path)
		}
	}
	Must(0, os.Truncate(file.Name(), 200))(t)
	for path, want := range map[string]string{file.Name(): "whole zip archive", t.TempDir(): "not a TU dataset"} {
		if _, err := data.Open(t.Context(), path, data.ReadOptions{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func FuzzReadTU(f *testing.F) {
	f.Add(toy["A"], toy["graph_indicator"], toy["graph_labels"], toy["node_labels"], toy["node_attributes"])
	f.Add("", "9007199254740992\n", "1\n", "1,2\n", "0\n")
	f.Fuzz(func(t *testing.T, a, indicator, classes, labels, attributes string) {
		d, err := read(map[string]string{"A": a, "graph_indicator": indicator, "graph_labels": classes, "node_labels": labels, "node_attributes": attributes}, data.ReadOptions{})
		if err == nil {
			Must(0, d.Check())(t)
		}
	})
}
