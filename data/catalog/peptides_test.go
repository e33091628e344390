package catalog

import (
	"bytes"
	"compress/gzip"
	"crypto/md5"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// servePeptides puts six made-up molecules in the place of the publisher's files, and returns the content by name.
func servePeptides(t *testing.T) map[string][]byte {
	var table bytes.Buffer
	w := gzip.NewWriter(&table)
	fmt.Fprintln(w, "name,peptide_seq,smiles,labels")
	for i := range 6 {
		fmt.Fprintf(w, "p%d,G,N%sC(=O)O,\"[%d%s]\"\n", i, strings.Repeat("C", i+1), i%2, strings.Repeat(fmt.Sprint(", ", 1-i%2), 9))
	}
	Must(0, w.Close())(t)
	// This is Python's pickle, in protocol 0, of {"train": [4, 5], "val": [0, 1], "test": [2, 3]}.
	split := "(dVtrain\n(lI4\naI5\nasVval\n(lI0\naI1\nasVtest\n(lI2\naI3\nas."
	content := map[string][]byte{peptidesFiles[0].name: table.Bytes(), peptidesFiles[1].name: []byte(split)}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "dl=1" {
			_, _ = w.Write(content[path.Base(r.URL.Path)])
		}
	}))
	published := peptidesFiles
	t.Cleanup(func() { server.Close(); peptidesFiles = published })
	for i, file := range published {
		peptidesFiles[i] = publishedFile{server.URL + "/s/?dl=1", file.name, fmt.Sprintf("%x", md5.Sum(content[file.name]))}
	}
	EmptyCache(t)
	t.Setenv("GRWNN_DATA", "")
	return content
}

func TestPeptidesAreJoinedWithTheirSplit(t *testing.T) {
	content := servePeptides(t)
	for range 2 {
		d := Must(Open(t.Context(), "peptides-func", data.ReadOptions{}))(t)
		want := &data.Folds{Origin: OwnSplit, All: []data.Fold{{Train: []int{4, 5}, Validation: []int{0, 1}, Test: []int{2, 3}}}}
		if d.Name != Peptides || len(d.Targets) != 10 || !reflect.DeepEqual(d.Folds, want) {
			t.Fatal(d.Name, len(d.Targets), d.Folds)
		}
		if first, last := fmt.Sprint(d.Only(0).Classes), fmt.Sprint(d.Only(9).Classes); first != "[0 1 0 1 0 1]" || last != "[1 0 1 0 1 0]" {
			t.Error(first, last)
		}
		clear(content) // the second time it comes from the cache
	}
}

func TestAPickleThatIsNotThePublishedOneIsNotLoaded(t *testing.T) {
	servePeptides(t)[peptidesFiles[1].name] = []byte("(d.")
	if _, err := Open(t.Context(), Peptides, data.ReadOptions{}); !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "not the published file") {
		t.Error(err)
	}
}
