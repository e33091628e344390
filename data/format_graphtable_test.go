package data_test

import (
	"testing"

	"github.com/grwnn/grwnn/data"
)

func TestWhatDescribesTheGraphs(t *testing.T) {
	const edges = "graph,source,target,label\n1,a,b,single\n1,b,c,double\n2,a,b,single\n"
	checkReadings(t, map[string]reading{
		"the table before the edges": {files: []string{"edges.csv", edges, "labels.csv", "graph,toxic\n1,no\n2,yes\n"}, want: "1=no: a b c; 0-1 1-2\n2=yes: a b; 0-1", notice: "edges are not used: label"},
		"the table before the file":  {files: []string{"g.json", `{"edges": [[0, 1]], "label": "drawing"}`, "labels.csv", "graph,class\ng,x\n"}, want: "g=x: 0 1; 0-1", notice: `own "label" is not used`},
		"with no target":             {files: one("edges.csv", edges), options: data.ReadOptions{NoTarget: true}, want: "1: a b c; 0-1 1-2\n2: a b; 0-1", notice: "edges are not used: label"},
		"two forms of an accent":     {files: one("e.csv", "graph,source,target,y\n1,a,b,sûr\n1,b,c,su\u0302r\n"), want: "1=sûr: a b c; 0-1 1-2", notice: anyNotice},
		"two letter cases":           {files: one("e.csv", "graph,source,target,y\n1,a,b,sick\n1,b,c,SICK\n"), want: "1=sick: a b c; 0-1 1-2", notice: anyNotice},
		"row by row":                 {files: []string{"g.g6", "A_\nBg\n", "labels.csv", "y,note\n2,p\n1,q\n"}, want: "1=2: 0 1; 0-1\n2=1: 0 1 2; 0-1 1-2", notice: "row by row"},
		"any column of names":        {files: []string{"a.edges", "1 2", "b.edges", "1 3", "labels.csv", "y,scan\n0,b\n1,a\n"}, want: "a=1: 1 2; 0-1\nb=0: 1 3; 0-1", notice: "described by"},
		"names as typed":             {files: []string{"edges.csv", "graph,source,target\n2.0,1.0,1.5\n", "labels.csv", "graph,y\n2,a\n"}, want: "2.0=a: 1.0 1.5; 0-1", notice: anyNotice},
		"one name in two forms":      {files: one("e.csv", "graph,source,target\n7,a,b\n7.0,b,c\n"), want: "7: a b c; 0-1 1-2", notice: `"7.0" is taken to be the same as "7"`},
	})
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		`edges.csv:3: "label" of graph "1" is "double" here`: one("edges.csv", edges),
		"it has 1 rows under its header, for 2 graphs":       {"g.g6", "A_\nBg\n", "labels.csv", "y\n1\n"},
		"only to the graphs of a single file":                {"a.edges", "1 2", "b.edges", "1 2", "labels.csv", "y\n0\n1\n"},
	})
}

func TestNothingIsDroppedInSilence(t *testing.T) {
	tables := []string{"edges.csv", "source,target,type\na,b,friend\n", "nodes.csv", "id,kind,mass\na,C,1.5\nb,O,2.5\n"}
	const read = "edges: a/C b/O; 0-1"
	checkReadings(t, map[string]reading{
		"a column of edges":    {files: tables, options: data.ReadOptions{Features: []string{"kind"}, NoTarget: true}, want: read, notice: "edges are not used: type"},
		"a column of vertices": {files: tables, options: data.ReadOptions{Features: []string{"kind"}}, want: read, notice: "vertices are not used: mass"},
		"an option":            {files: tables, options: data.ReadOptions{Features: []string{"kind"}, Numeric: []string{"mass"}}, want: read, notice: `"mass" is not among ReadOptions.Features`},
		"a target's option":    {files: one("l.edges", "1 2"), options: data.ReadOptions{Positive: "yes"}, want: "l: 1 2; 0-1", notice: "not used: ReadOptions.Positive"},
		"a table":              {files: []string{"a.graphml", gephi, "nodes.csv", "id,kind\np,C\n"}, want: "a: p q; 0-1*2", notice: "tables are not used: nodes.csv"},
		"GraphML's edges": {
			files: one("g.graphml", `<graphml><key id="k" for="edge" attr.name="kind"/><graph><node id="a"/><node id="b"/><edge source="a" target="b"><data key="k">x</data></edge></graph></graphml>`),
			want:  "g: a b; 0-1", notice: "edges are not used: kind",
		},
	})
}

func TestTrueIsOneValueInEverySpelling(t *testing.T) {
	checkReadings(t, map[string]reading{
		"GraphML": {
			files: one("g.graphml", `<graphml><key id="k" for="node" attr.name="hub" attr.type="boolean"><default>false</default></key><graph>
				<node id="a"/><node id="b"><data key="k">True</data></node><node id="c"><data key="k">1</data></node><node id="d"><data key="k">0</data></node></graph></graphml>`),
			want: "g: a/false b/True c/True d/false;", notice: anyNotice,
		},
	})
}

func TestAWorkbookNamesThePackageThatReadsIt(t *testing.T) {
	checkRefusals(t, data.ReadOptions{}, map[string][]string{`import _ "github.com/grwnn/grwnn/data/xlsx"`: one("b.xlsx", "")})
}
