package grwnn_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestHiddenGraphsAreReadBackWhole(t *testing.T) {
	XLA(t)
	m := Must(grwnn.Load("testdata/format1/grwnn.json"))(t)
	hidden := Must(m.HiddenGraphs(t.Context(), mutag.Graphs[0]))(t)
	hidden = append(hidden, grwnn.HiddenGraph{Graph: Complete(1, 2), Similarity: hidden[0].Similarity}) // one that has lost every edge
	text := Must(json.Marshal(hidden))(t)

	name := filepath.Join(t.TempDir(), "hidden.json")
	Must(0, os.WriteFile(name, text, 0o644))(t)
	read := Must(data.Open(t.Context(), name, data.ReadOptions{}))(t).Graphs
	var decoded []grwnn.HiddenGraph
	Must(0, json.Unmarshal(text, &decoded))(t)
	if len(read) != len(hidden) || len(decoded) != len(hidden) {
		t.Fatalf("%d graphs became %d and %d", len(hidden), len(read), len(decoded))
	}
	edges := 0
	for i, h := range hidden {
		edges += h.Size()
		if !mat.Equal(read[i].Adjacency(), h.Adjacency()) || !mat.Equal(read[i].Attributes, h.Similarity.T()) {
			t.Errorf("the readers changed graph %d", i)
		}
		if !mat.Equal(decoded[i].Adjacency(), h.Adjacency()) || !mat.Equal(decoded[i].Similarity, h.Similarity) {
			t.Errorf("json.Unmarshal changed graph %d", i)
		}
	}
	if edges == 0 {
		t.Error("there were no edges to lose")
	}
}

func TestWhatIsNoHiddenGraphIsRefused(t *testing.T) {
	for _, text := range []string{
		`{}`, `{"nodes": [{"id": 0}], "links": []}`, `{"nodes": [{"id": 1}], "edges": []}`,
		`{"nodes": [{"id": 0}], "edges": [{"source": 0, "target": 1}]}`, `{"nodes": [{"id": 0, "similarity": [1]}, {"id": 1}], "edges": []}`,
	} {
		if err := json.Unmarshal([]byte(text), new(grwnn.HiddenGraph)); err == nil {
			t.Error("accepted:", text)
		}
	}
}
