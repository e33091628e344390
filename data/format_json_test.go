package data_test

import (
	"testing"

	"github.com/grwnn/grwnn/data"
)

var jsonWithPairs = map[string]reading{
	"pairs":        {files: one("g.json", `{"edges": [["a", "b"], ["b", "c"]], "label": "x"}`), want: "g=x: a b c; 0-1 1-2", notice: anyNotice},
	"only pairs":   {files: one("g.json", `[[4, 5], [5, 6.0]]`), want: "g: 4 5 6; 0-1 1-2"},
	"weights":      {files: one("g.json", `{"edges": [[0, 1, 2.5], [1, 2, {"weight": 3}]], "directed": true}`), want: "g: 0 1 2; 0>1*2.5 1>2*3", notice: "third value"},
	"graph2vec":    {files: one("g.json", `{"edges": [[1, 0]], "features": {"0": "7", "1": "9", "2": "7"}}`), want: "g: 1/9 0/7 2/7; 0-1", notice: "features as categories"},
	"Karate Club":  {files: one("g.json", `{"z": [[0, 1]], "y": [[0, 1], [1, 2]]}`), want: "z: 0 1; 0-1\ny: 0 1 2; 0-1 1-2"},
	"named graphs": {files: one("g.json", `{"p": {"edges": [[0, 1]], "y": 1}, "q": {"edges": [], "num_nodes": 1, "y": 0}}`), want: "p=1: 0 1; 0-1\nq=0: 0;", notice: anyNotice},
	"under graphs": {files: one("g.json", `{"version": 2, "graphs": [{"nodes": ["a", "b", "c"], "edges": [["a", "c"]]}]}`), want: "g: a b c; 0-2", notice: "not used: version"},
	"edge_index": {
		files: one("g.jsonl", `{"edge_index": [[0, 1], [1, 0]], "edge_weight": [2, 2], "node_feat": [[1, 5], [0, 6], [1, 7]], "y": [0.5], "num_nodes": 3}`+"\n"+
			`{"edge_index": [[], []], "node_feat": [[2, 8]], "y": [1.5]}`),
		want: "1=0.5: 0[1 5] 1[0 6] 2[1 7]; 0-1*2\n2=1.5: 0[2 8];", notice: "values from 0.5 to 1.5",
	},
	"two edges of edge_index": {files: one("g.json", `{"edge_index": [[0, 1], [3, 3]]}`), want: "g: 0 1 2 3; 0-3 1-3"},
	"edge_index as pairs":     {files: one("g.json", `{"edge_index": [[0, 1], [1, 2], [2, 3]]}`), want: "g: 0 1 2 3; 0-1 1-2 2-3"},
	"unused attributes":       {files: one("g.json", `{"edge_index": [[0], [1]], "edge_attr": [[1, 0]]}`), want: "g: 0 1; 0-1", notice: "not used: edge_attr[0], edge_attr[1]"},
	"networkx 1":              {files: one("g.json", `{"graph": [["name", "old"]], "nodes": [{"id": "p"}, {"id": "q"}, {"id": "r"}], "links": [{"source": 2, "target": 0}]}`), want: "old: p q r; 0-2", notice: "positions"},
	"ids before positions":    {files: one("g.json", `{"nodes": [{"id": 2}, {"id": 0}, {"id": 1}], "links": [{"source": 2, "target": 0}]}`), want: "g: 2 0 1; 0-1"},
	"nested objects":          {files: one("g.json", `{"nodes": [{"id": 1, "data": {"x": 1}}, {"id": 2}], "links": [{"from": 1, "to": 2}]}`), want: "g: 1 2; 0-1", notice: `"data" holds objects`},
}

func TestJSONWithPairs(t *testing.T) {
	checkReadings(t, jsonWithPairs)
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		"g.json:2: an edge is two vertices":  one("g.json", "{\"edges\": [[0, 1],\n[0, 1, 2, 3]]}"),
		"has 2 sources but 1 targets":        one("g.json", `{"edge_index": [[0, 1], [1]]}`),
		`the edge ends at "2"`:               one("g.json", `{"edge_index": [[1], [2]], "num_nodes": 2}`),
		"x has 1 rows, but the graph has 2":  one("g.json", `{"edge_index": [[0], [1]], "num_nodes": 2, "x": [[1]]}`),
		"edge_attr has 2 rows, but":          one("g.json", `{"edge_index": [[0], [1]], "edge_attr": [1, 2]}`),
		"the graph claims 90000000 vertices": one("g.json", `{"edges": [], "num_nodes": 90000000}`),
		"the graph claims 2000001 vertices":  one("g.json", `{"edge_index": [[0], [2000000]]}`),
		`nor its member "colour" is a graph`: one("g.json", `{"colour": "red"}`),
		`the object has "a" twice`:           one("g.json", `{"a": [[0, 1]], "a": [[1, 2]]}`),
		"g.json:2: this is not UTF-8":        one("g.json", "{\"edges\":\n[[\"caf\xe9\", \"b\"]]}"),
	})
}

func FuzzJSONPairs(f *testing.F) {
	var seeds []string
	for _, r := range jsonWithPairs {
		seeds = append(seeds, r.files[1])
	}
	fuzzFile(f, "g.json", seeds...)
}
