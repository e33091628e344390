package data_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"gonum.org/v1/gonum/graph/simple"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// spell writes each graph's name and target, its vertices with their features, and its edges.
func spell(d *data.Dataset) string {
	var lines []string
	for i, g := range d.Graphs {
		line := g.Name
		if len(d.Values) > 0 {
			line += fmt.Sprint("=", d.Values[i])
		} else if d.HasTarget(i) {
			line += "=" + d.ClassNames[d.Classes[i]]
		}
		line += ":"
		for v, name := range g.VertexNames {
			line += " " + name
			for column := range g.Labels {
				line += "/" + g.Label(column, v)
			}
			if g.Attributes != nil {
				line += fmt.Sprint(g.Attributes.RawRowView(v))
			}
		}
		line += ";"
		for e := range g.Edges() {
			if line += fmt.Sprintf(" %d%s%d", e.From, map[bool]string{true: ">", false: "-"}[g.Directed()], e.To); e.Weight != 1 {
				line += fmt.Sprint("*", e.Weight)
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// folder reads files, given as a name, its text, the next name and so on.
func folder(options data.ReadOptions, namesAndTexts ...string) (*data.Dataset, error) {
	files := fstest.MapFS{}
	for at := 0; at < len(namesAndTexts); at += 2 {
		files[namesAndTexts[at]] = &fstest.MapFile{Data: []byte(namesAndTexts[at+1])}
	}
	return data.Read(context.Background(), files, options)
}

func zipped(text string) string {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return packed.String()
}

const threeGraphs = `ring=tóxico: a/C[0.5] b/O[-1.25] c/C[2]; 0-1*1.5 0-2*2 1-2
pair=safe: a/O[0.25] Ω x/C[1] z/C[3]; 0-1*0.5
lone=safe: a/C[4.5];`

func TestFilesThatOtherProgramsWrote(t *testing.T) {
	byFile := strings.NewReplacer("ring", "0", "pair", "1", "lone", "2").Replace(threeGraphs)
	for name, want := range map[string]string{
		"networkx": byFile, "igraph": byFile, "networkx.json": threeGraphs, "networkx.jsonl": threeGraphs,
		"pandas": threeGraphs, "pandas/edges.csv": threeGraphs,
		"networkx.g6":       "1: 0 1 2; 0-1 0-2 1-2\n2: 0 1 2; 0-1\n3: 0;",
		"networkx.edgelist": "networkx: a b c; 0-1*1.5 0-2*2 1-2", "igraph.edges": "igraph: a b c; 0-1*1.5 0-2*2 1-2",
		"geometric.jsonl": "1=0: 0[1 0.5] 1[0 2] 2[0 0]; 0-1\n2=1: 0[1 0.5] 1[0 2] 2[0 1]; 0-1",
	} {
		if got := spell(Must(data.Open(t.Context(), "testdata/"+name, data.ReadOptions{}))(t)); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, want)
		}
	}
}

const yEd = `<?xml version="1.0" encoding="UTF-8" standalone="no"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns" xmlns:y="http://www.yworks.com/xml/graphml">
  <key for="node" id="d6" yfiles.type="nodegraphics"/><key for="graphml" id="d7" yfiles.type="resources"/>
  <graph edgedefault="directed" id="G">
    <node id="n0"><data key="d6"><y:ShapeNode><y:Geometry x="1" y="2"/><y:NodeLabel>cat<y:LabelModel/></y:NodeLabel></y:ShapeNode></data></node>
    <node id="n1" yfiles.foldertype="group"><graph edgedefault="directed" id="n1:">
      <node id="n1::n0"><data key="d6"><y:ShapeNode><y:NodeLabel>dog</y:NodeLabel></y:ShapeNode></data></node>
    </graph></node>
    <edge id="e0" source="n0" target="n1::n0"/><edge id="e1" source="n0" target="n1::n0"/>
  </graph><data key="d7"><y:Resources/></data>
</graphml>`

const gephi = `<graphml><key attr.name="label" for="node" id="label"/><key attr.name="weight" for="edge" id="weight"/>
<key attr.name="x" for="node" id="x"/><key attr.name="y" for="node" id="y"/><key attr.name="size" for="node" id="size"/>
<graph edgedefault="undirected">
<node id="p"><data key="label">p</data><data key="x">1.5</data><data key="y">2</data><data key="size">10.0</data></node>
<node id="q"><data key="label">q</data><data key="x">-3.5</data><data key="y">7</data><data key="size">10.0</data></node>
<edge source="q" target="p"><data key="weight">2.0</data></edge></graph></graphml>`

func TestHabitsAndOddGraphs(t *testing.T) {
	for _, c := range []struct {
		files        []string
		options      data.ReadOptions
		want, notice string
	}{
		{files: []string{"y.graphml", yEd}, want: "G: n0/cat n1::n0/dog; 0>1", notice: "1 groups are dissolved"},
		{files: []string{"y.graphml", yEd}, options: data.ReadOptions{Undirected: true}, want: "G: n0/cat n1::n0/dog; 0-1", notice: "merged 1 repeated"},
		{files: []string{"g.graphml.gz", zipped(gephi)}, want: "g: p q; 0-1*2", notice: "not for vertex features: label, x, y, size"},
		{files: []string{"g.csv", "Source,Target,Type,Id,Weight\n1,2,Directed,0,1.0\n2,3,Undirected,1,3.0\n"}, want: "g: 1 2 3; 0>1 1>2*3 2>1*3", notice: "not used: Id"},
		{files: []string{"snap.txt.gz", zipped("# Nodes: 3 Edges: 4\n# FromNodeId\tToNodeId\n5\t9000000000\n9000000000\t5\n7\t7\n5\t7")}, want: "snap: 5 9000000000 7; 0>1 0>2 1>0", notice: "dropped 1 self-loops"},
		{files: []string{"l.edges", "1 1\n1 2\n"}, options: data.ReadOptions{KeepSelfLoops: true, Directed: true}, want: "l: 1 2; 0>0 0>1"},
		{files: []string{"e.csv", "graph,source,target,label\n7,a,b,-1\n2,a,,1\n7,b,c,\n"}, want: "7=-1: a b c; 0-1 1-2\n2=1: a;"},
		{files: []string{"e.csv", "graph,source,target,weight\n1,a,b,2\n1,b,a,3\n"}, want: "1: a b; 0>1*2 1>0*3", notice: "the edges are directed"},
		{files: []string{"e.csv", "graph,source,target,weight\n1,a,b,2\n1,a,b,3\n"}, want: "1: a b; 0-1*3", notice: "another weight"},
		{files: []string{"edges.tsv", "from\tto\n1\t2\n3\t4\n", "nodes.tsv", "node\tgraph\n1\tg\n2\tg\n3\th\n4\th\n5\th\n", "graphs.tsv", "name\tenergy\nh\t0.5\ng\t-2\n"},
			want: "g=-2: 1 2; 0-1\nh=0.5: 3 4 5; 0-1", notice: "energy, with values from -2 to 0.5"},
		{files: []string{"sick/a.edges", "1 2", "well/b.edges", "1 2", "__MACOSX/well/._b.edges", "\x00\x05", "well/.DS_Store", "\x00"}, want: "a=sick: 1 2; 0-1\nb=well: 1 2; 0-1"},
	} {
		d := Must(folder(c.options, c.files...))(t)
		if got := spell(d); got != c.want || !strings.Contains(told(d), c.notice) {
			t.Errorf("%s:\n%s\nwant\n%s\n%q", c.files[0], got, c.want, d.Notices)
		}
	}
}

func TestFaultsHaveAFileAndALine(t *testing.T) {
	const edges = "graph,source,target,weight\n1,a,b,1\n"
	for want, files := range map[string][]string{
		"e.csv:3: the weight -2 is negative":              {"e.csv", edges + "1,b,c,-2"},
		`e.csv:3: "NaN" in "weight" is not a finite`:      {"e.csv", edges + "1,b,c,NaN"},
		`e.csv:3: "inf" in "weight" is not a finite`:      {"e.csv", edges + "1,b,c,inf"},
		"e.csv:3: 2 values, but the header":               {"e.csv", edges + "1,b"},
		`e.csv:3: the comma of "1,234"`:                   {"e.csv", edges + `1,b,c,"1,234"`},
		"e.csv:3: this is not UTF-8":                      {"e.csv", edges + "1,b,caf\xe9,1"},
		`edges.csv:2: the edge joins graph "1" to vertex`: {"edges.csv", "source,target\na,b", "nodes.csv", "graph,node\n1,a\n2,b"},
		`nodes.csv:3: vertex "a" is listed twice`:         {"edges.csv", "source,target\na,a", "nodes.csv", "graph,node\n1,a\n2,a"},
		`nodes.csv:3: the value of "mass" is missing`:     {"edges.csv", edges, "nodes.csv", "graph,node,mass\n1,a,0.5\n1,b,"},
		"labels.csv:2: the table has rows for 1 of 2":     {"edges.csv", edges + "2,a,b,1", "labels.csv", "graph,label\n1,x"},
		`g.graphml:2: the edge ends at "b"`:               {"g.graphml", "<graphml><graph><node id='a'/>\n<edge source='a' target='b'/></graph></graphml>"},
		"g.graphml:1: the groups are nested too deep":     {"g.graphml", "<graphml>" + strings.Repeat("<graph><node>", 6000)},
		"g.graphml:2: hyperedges are not supported":       {"g.graphml", "<graphml><graph>\n<hyperedge/></graph></graphml>"},
		"g.graphml:1: XML syntax":                         {"g.graphml", "<graphml><graph>"},
		"g.json:2: invalid character 'N'":                 {"g.json", "{\"nodes\": [\n{\"id\": 1, \"x\": NaN}]}"},
		"g.json:1: the file is cut short":                 {"g.json", `[{"nodes": [{"id": 1}]}`},
		"g.jsonl:2: the file is cut short":                {"g.jsonl", `{"edges": [[0, 1]]}` + "\n" + `{"edges": [["a", "b`},
		"h.json:1: the file is cut short":                 {"h.json", `{"edges": [["a", "b`},
		"g.g6:2: this is not a graph":                     {"g.g6", "Bw\nBww"},
		"g.g6:1: the graph claims more vertices":          {"g.g6", "~~~~~~~~"},
		"l.txt:1: the line is too long":                   {"l.txt", strings.Repeat("1", 17<<20)},
		"e.csv.gz:3: unexpected EOF":                      {"e.csv.gz", zipped(edges)[:len(zipped(edges))-4]},
	} {
		if _, err := folder(data.ReadOptions{}, files...); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFromGonum(t *testing.T) {
	g := simple.NewWeightedDirectedGraph(0, 0)
	g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(70), simple.Node(-3), 2.5))
	g.AddNode(simple.Node(900))
	if got := spell(&data.Dataset{Graphs: []*data.Graph{Must(data.FromGonum(g))(t)}}); got != ": -3 70 900; 1>0*2.5" {
		t.Error(got)
	}
	g.SetWeightedEdge(g.NewWeightedEdge(simple.Node(70), simple.Node(900), -1))
	if _, err := data.FromGonum(g); err == nil {
		t.Error("a negative weight was taken")
	}
}

// told is all that is said of a dataset once it is read.
func told(d *data.Dataset) string {
	return d.Describe(d.Folds).String() + strings.Join(d.Notices, "\n")
}
