package catalog

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// serve points all downloads at a server on loopback, whose first host never has anything.
func serve(t *testing.T, handler http.HandlerFunc) (server *httptest.Server, log *bytes.Buffer) {
	mux := http.NewServeMux()
	mux.Handle("/second/", handler)
	server, log = httptest.NewServer(mux), &bytes.Buffer{}
	graphs, folds, answer, stall, out := graphHosts, foldHosts, answerTimeout, stallTimeout, progress
	t.Cleanup(func() {
		server.Close()
		graphHosts, foldHosts, answerTimeout, stallTimeout, progress = graphs, folds, answer, stall, out
	})
	graphHosts = []string{server.URL + "/first/", server.URL + "/second/"}
	foldHosts, progress = graphHosts, log
	t.Setenv("GRWNN_CACHE", t.TempDir())
	t.Setenv("GRWNN_DATA", "")
	return server, log
}

func archive(t *testing.T) []byte {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	Must(0, errors.Join(w.AddFS(builtIn), w.Close()))(t)
	return packed.Bytes()
}

func TestADownloadIsMadeOnce(t *testing.T) {
	server, log := serve(t, func(w http.ResponseWriter, r *http.Request) {
		content := map[string][]byte{
			"/second/NCI1.zip":         archive(t),
			"/second/NCI1_splits.json": []byte(`[{"test": [3], "model_selection": [{"train": [0, 2], "validation": [1]}]}]`),
		}[r.URL.Path]
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
	})
	for range 2 {
		d := Must(Open(t.Context(), "nci1", data.ReadOptions{}))(t)
		if d.Name != "NCI1" || len(d.Graphs) != 188 || d.Lambda != 0.05 || len(d.Notices) != 1 || !strings.Contains(d.Notices[0], "another version") {
			t.Error(d.Name, len(d.Graphs), d.Lambda, d.Notices)
		}
		if folds := Must(Folds(t.Context(), d))(t); len(folds.All) != 1 || !strings.Contains(folds.Origin, "differs from the published") {
			t.Error(folds)
		}
		server.Close()
	}
	if !strings.Contains(log.String(), "100% of") {
		t.Errorf("no progress in %q", log)
	}
}

func TestAFailedDownloadLeavesNothing(t *testing.T) {
	whole := archive(t)
	half := func(w http.ResponseWriter) {
		w.Header().Set("Content-Length", strconv.Itoa(len(whole)))
		_, _ = w.Write(whole[:len(whole)/2])
		_ = http.NewResponseController(w).Flush()
	}
	for name, test := range map[string]struct {
		handler http.HandlerFunc
		want    string
	}{
		"cut short":  {func(w http.ResponseWriter, _ *http.Request) { half(w) }, "unexpected EOF"},
		"stalls":     {func(w http.ResponseWriter, r *http.Request) { half(w); <-r.Context().Done() }, "timed out"},
		"silent":     {func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }, "timed out"},
		"login page": {func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<html>") }, "zip archive"},
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, test.handler)
			if test.want == "timed out" {
				answerTimeout, stallTimeout = 200*time.Millisecond, 200*time.Millisecond
			}
			_, err := Open(t.Context(), "ENZYMES", data.ReadOptions{})
			if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), test.want) || !strings.Contains(err.Error(), "GRWNN_DATA") {
				t.Errorf("got %v, want %s", err, test.want)
			}
			if left := Must(os.ReadDir(filepath.Join(os.Getenv("GRWNN_CACHE"), "data", "tu")))(t); len(left) > 0 {
				t.Error(left)
			}
		})
	}
}

func TestMUTAGWorksOffline(t *testing.T) {
	serve(t, http.NotFound)
	for _, source := range []string{"MUTAG", "./MUTAG"} {
		d := Must(Open(t.Context(), source, data.ReadOptions{}))(t)
		if d.Digest() != entries[0].Digest || d.Lambda != 0.2 || len(d.Notices) > 0 {
			t.Error(source, d.Lambda, d.Notices)
		}
		if folds := Must(Folds(t.Context(), d))(t); len(folds.All) != 10 || !strings.Contains(folds.Origin, "not published") {
			t.Error(folds.Origin)
		}
	}
	if _, err := Open(t.Context(), "MUTAGEN", data.ReadOptions{}); err == nil || !strings.Contains(err.Error(), "ENZYMES") {
		t.Errorf("an unknown name should list the known ones: %v", err)
	}
}

func TestTheRealDatasets(t *testing.T) {
	if !filepath.IsAbs(os.Getenv("GRWNN_DATA")) {
		t.Skip("GRWNN_DATA is not the absolute path of the real datasets")
	}
	// Graphs, vertices, edges and classes, counted by another program.
	for name, want := range map[string][4]int{
		"MUTAG": {188, 3371, 3721, 2}, "ENZYMES": {600, 19580, 37282, 6}, "PROTEINS": {1113, 43471, 81044, 2},
		"NCI1": {4110, 122747, 132753, 2}, "DD": {1178, 334925, 843046, 2}, "IMDB-BINARY": {1000, 19773, 96531, 2},
		"IMDB-MULTI": {1500, 19502, 98903, 3}, "REDDIT-BINARY": {2000, 859254, 995508, 2},
		"REDDIT-MULTI-5K": {4999, 2542071, 2973778, 5}, "COLLAB": {5000, 372474, 12286079, 3},
	} {
		t.Run(name, func(t *testing.T) {
			e, _ := Lookup(name)
			if _, found := inDataFolder([]string{"tu/" + e.file + ".zip"}); !found {
				t.Skip("not in GRWNN_DATA")
			}
			d := Must(Open(t.Context(), name, data.ReadOptions{}))(t)
			s, origin := d.Stats(), Must(Folds(t.Context(), d))(t).Origin
			if [4]int{s.Graphs, s.Vertices, s.Edges, s.Classes} != want || s.MaxDegree != e.MaxDegree || e.Featureless != (s.Features == 1) || d.Digest() != e.Digest || origin != Published {
				t.Errorf("%+v, folds %s, %v", s, origin, d.Notices)
			}
		})
	}
}

func TestASlowHostOfFoldsIsWaitedForOrReported(t *testing.T) {
	for name, patience := range map[string]time.Duration{"waited for": time.Minute, "reported": 50 * time.Millisecond} {
		t.Run(name, func(t *testing.T) {
			const answer = 700 * time.Millisecond
			_, log := serve(t, func(w http.ResponseWriter, r *http.Request) {
				if patience < answer {
					<-r.Context().Done()
					return
				}
				time.Sleep(answer + 200*time.Millisecond)
				_, _ = io.WriteString(w, `[{"test": [3], "model_selection": [{"train": [0, 2], "validation": [1]}]}]`)
			})
			answerTimeout, stallTimeout = answer, patience
			folds := Must(Folds(t.Context(), MUTAG()))(t)
			reported := strings.Contains(log.String(), "stratified folds stand in") && strings.Contains(log.String(), "timed out") && strings.Contains(folds.Origin, "could not be downloaded")
			if waited := len(folds.All) == 1; waited != (name == "waited for") || waited == reported {
				t.Errorf("%d folds, %s, and the log %q", len(folds.All), folds.Origin, log)
			}
		})
	}
}

func TestOtherGraphsDoNotGetAnEntrysName(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "ENZYMES")
	Must(0, os.Mkdir(dir, 0o755))(t)
	Must(0, os.WriteFile(filepath.Join(dir, "edges.csv"), []byte("graph,source,target,label\n1,a,b,x\n2,a,b,y\n"), 0o644))(t)
	d := Must(Open(t.Context(), dir, data.ReadOptions{}))(t)
	if _, listed := Lookup(d.Name); listed || d.Lambda != 0 || !strings.Contains(strings.Join(d.Notices, ""), "no published folds or figures") {
		t.Error(d.Name, d.Lambda, d.Notices)
	}
}

func TestMUTAGsBondsAreReadOnRequest(t *testing.T) {
	serve(t, http.NotFound)
	counts := map[int]int{}
	for _, g := range Must(Open(t.Context(), "MUTAG", data.ReadOptions{EdgeLabel: []string{"1"}}))(t).Graphs {
		for _, label := range g.EdgeLabels[0] {
			counts[label] += 2 // the file lists each bond both ways
		}
	}
	for line := range strings.Lines(string(Must(builtIn.ReadFile("MUTAG/MUTAG_edge_labels.txt"))(t))) {
		counts[Must(strconv.Atoi(strings.TrimSpace(line)))(t)]--
	}
	if fmt.Sprint(counts) != "map[0:0 1:0 2:0 3:0]" {
		t.Error(counts)
	}
}
