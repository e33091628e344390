package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// bonds spells the first graph's edges with their first label.
func bonds(g *data.Graph) (text string) {
	for i, e := range slices.Collect(g.Edges()) {
		label := fmt.Sprint(g.EdgeLabels[0][i])
		if categories := g.Columns.EdgeCategories; len(categories) > 0 && categories[0] != nil {
			label = categories[0][g.EdgeLabels[0][i]]
		}
		text += fmt.Sprintf("%d-%d:%s ", e.From, e.To, label)
	}
	return text
}

// labelledPaths has one path in each format, with the name of the edges' column. Its edges are not listed in order.
var labelledPaths = map[string][]string{
	"bond": {"edges.csv", "graph,source,target,bond\ng,c,b,7\ng,a,b,5\n", "nodes.csv", "graph,node\ng,a\ng,b\ng,c\n"},
	"kind": one("g.graphml", `<graphml><key id="k" for="edge" attr.name="kind"><default>5</default></key><graph><node id="a"/><node id="b"/><node id="c"/>
		<edge source="c" target="b"><data key="k">7</data></edge><edge source="a" target="b"/></graph></graphml>`),
	"order":     one("g.json", `{"nodes": [{}, {}, {}], "links": [{"source": 2, "target": 1, "order": 7}, {"source": 0, "target": 1, "order": 5}]}`),
	"edge_attr": one("g.json", `{"edge_index": [[2, 1, 0, 1], [1, 2, 1, 0]], "edge_attr": [[7], [7], [5], [5]], "directed": true}`),
	"type":      one("g.edgelist", "a b {'type': 5}\nc b {'type': 7}\n"),
	"3":         one("g.txt", "a b 5\nc b 7\n"),
	"2":         {"T_A.txt", "3, 2\n2, 3\n1, 1\n1, 2\n2, 1\n", "T_graph_indicator.txt", "1\n1\n1\n", "T_edge_labels.txt", "0, 7\n0, 7\n0, 9\n0, 5\n0, 5\n"},
}

func TestEdgeLabelsMeanTheSameInEveryFormat(t *testing.T) {
	var all []*data.Graph
	for column, files := range labelledPaths {
		g := Must(folder(data.ReadOptions{EdgeLabel: []string{column}}, files...))(t).Graphs[0]
		if got := bonds(g); got != "0-1:5 1-2:7 " || g.Directed() || g.Weighted() {
			t.Errorf("%s: %s", column, got)
		}
		all = append(all, g)
		if column == "3" { // which is otherwise the weight
			continue
		}
		unasked := Must(folder(data.ReadOptions{}, files...))(t)
		if len(unasked.Graphs[0].EdgeLabels) > 0 || !strings.Contains(told(unasked), "ReadOptions.EdgeLabel") {
			t.Errorf("%s, when not asked for: %q", column, unasked.Notices)
		}
	}
	for _, first := range all {
		for _, g := range Must(data.NewEncoding([]*data.Graph{first}).Conform(all))(t) {
			if !slices.Equal(g.EdgeLabels[0], first.EdgeLabels[0]) {
				t.Errorf("conformed to %v, the labels are %v", first.EdgeLabels, g.EdgeLabels)
			}
		}
	}
}

func TestANewFilesEdgeLabelsGetTheModelsNumbers(t *testing.T) {
	trained := Must(folder(data.ReadOptions{EdgeLabel: []string{"bond"}}, "e.csv", "source,target,bond\na,b,double\nb,c,single\n"))(t)
	encoding := data.NewEncoding(trained.Graphs)
	d := Must(folder(encoding.ReadOptions(), "e.csv", "source,target,Bond\na,b,single\nb,c,aromatic\n"))(t)
	g := Must(encoding.Conform(d.Graphs))(t)[0]
	if !slices.Equal(g.EdgeLabels[0], []int{1, 2}) || !slices.Equal(encoding.Unknown(g), []string{"bond aromatic"}) {
		t.Error(g.EdgeLabels, encoding.Unknown(g))
	}
	checkRefusals(t, encoding.ReadOptions(), map[string][]string{
		`no edge has a value for "bond"; ReadOptions.EdgeLabel names another column, and the edges have: kind`: one("e.csv", "source,target,kind\na,b,single\n"),
	})
}

func TestEdgesWithTwoLabels(t *testing.T) {
	options := data.ReadOptions{EdgeLabel: []string{"k"}}
	checkReadings(t, map[string]reading{
		"repeated": {files: one("e.csv", "source,target,k\na,b,x\nb,a,y\n"), options: options, want: "e: a b; 0-1", notice: "1 edges are listed again with another label"},
		"each way": {files: one("e.csv", "source,target,type,k\na,b,Directed,x\nb,a,Directed,y\n"), options: options, want: "e: a b; 0>1 1>0", notice: "k as edge labels"},
	})
	checkRefusals(t, data.ReadOptions{EdgeLabel: []string{"1"}}, map[string][]string{
		"T_edge_labels.txt:2: 1 rows, but there are 2 lines": {"T_A.txt", "1, 2\n2, 1\n", "T_graph_indicator.txt", "1\n1\n", "T_edge_labels.txt", "4\n"},
		"there is no T_edge_labels.txt":                      {"T_A.txt", "1, 2\n", "T_graph_indicator.txt", "1\n1\n"},
	})
}

func TestAModelThatLearntFromWeightsMissesThem(t *testing.T) {
	options := data.NewEncoding(Must(folder(data.ReadOptions{}, "e.csv", "source,target,weight\na,b,2\n"))(t).Graphs).ReadOptions()
	checkRefusals(t, options, map[string][]string{
		"strength is not read: name the column with ReadOptions.Weight": one("e.csv", "source,target,strength\na,b,2\n"),
		"edges.csv: the model learnt":                                   {"edges.csv", "source,target,w\na,b,2\n", "nodes.csv", "id\na\nb\n"},
		"value is not read":                                             one("e.json", `{"nodes": [{}, {}], "links": [{"source": 0, "target": 1, "value": 2}]}`),
	})
	named := options
	named.Weight = "strength"
	checkReadings(t, map[string]reading{
		"named":      {files: one("e.csv", "source,target,strength\na,b,2\n"), options: named, want: "e: a b; 0-1*2"},
		"unweighted": {files: one("e.edges", "a b"), options: options, want: "e: a b; 0-1"},
	})
}

func TestAModelKnowsTrueInAnotherSpelling(t *testing.T) {
	encoding := data.NewEncoding(Must(folder(data.ReadOptions{}, "edges.csv", "source,target\na,b\n", "nodes.csv", "id,hub\na,False\nb,True\n"))(t).Graphs)
	d := Must(folder(encoding.ReadOptions(), "g.json", `{"nodes": [{"hub": true}, {"hub": false}], "links": []}`))(t)
	if g := Must(encoding.Conform(d.Graphs))(t)[0]; !slices.Equal(g.Labels[0], []int{1, 0}) {
		t.Error(g.Labels)
	}
}
