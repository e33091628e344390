package data

import (
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheCacheGivesWhatWasParsedOrParsesAgain(t *testing.T) {
	t.Setenv("GRWNN_CACHE", t.TempDir())
	g, err := NewDirectedGraph(3, []Edge{{0, 1, 0.5}, {2, 1, 3}})
	check(t, err)
	g.Name, g.Labels, g.Attributes = "g", [][]int{{0, -4, 7}}, mat.NewDense(3, 1, []float64{0.1, 0, -2})
	want := &Dataset{Name: "d", Graphs: []*Graph{g, g.Reverse()}, Classes: []int{1, 0}, ClassNames: []string{"a", "b"}, Notices: []string{"dropped"}}
	archive, parses := filepath.Join(t.TempDir(), "d.zip"), 0
	open := func(why string, options ReadOptions, wantParses int) {
		got, err := cached([]string{archive}, options, func() (*Dataset, error) { parses++; return want, nil })
		if err != nil || !reflect.DeepEqual(got, want) || parses != wantParses {
			t.Fatalf("%s: %+v and %v after %d parses", why, got, err, parses)
		}
	}
	check(t, os.WriteFile(archive, []byte("first"), 0o644))
	open("at first", ReadOptions{}, 1)
	open("again", ReadOptions{}, 1)
	open("with other options", ReadOptions{Directed: true}, 2)
	check(t, os.WriteFile(archive, []byte("other"), 0o644))
	open("with other content", ReadOptions{}, 3)

	entry, err := parsedEntry([]string{archive}, ReadOptions{})
	check(t, err)
	path, err := entry.Path()
	check(t, err)
	text, err := os.ReadFile(path)
	check(t, err)
	text[len(text)-8]++
	check(t, os.WriteFile(path, text, 0o644))
	open("from a damaged cache", ReadOptions{}, 4)
	open("from the mended one", ReadOptions{}, 4)
}
