package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

// labelled reads graphs whose classes go round a list.
func labelled(options data.ReadOptions, classes string) (*data.Dataset, error) {
	cells := strings.Split(classes, "|")
	return described(options, "outcome", func(i int) string { return cells[i%len(cells)] })
}

func TestTheClassesAreThoseThatAPersonMeans(t *testing.T) {
	for classes, want := range map[string]string{ // the positive one last
		"active|inactive":                 "inactive active",
		"Active|inactive|active|INACTIVE": "inactive Active",
		"active|inactive|NA|N/A":          "inactive active",
		"case|control":                    "control case",
		"ASD|ASD|ASD|healthy":             "healthy ASD",
		"soluble|soluble|insoluble":       "insoluble soluble",
		"alpha|beta|beta":                 "beta alpha",
		"1|1|1|0":                         "0 1",
		"True|True|False":                 "False True",
		"None|mild|severe":                "None mild severe",
		"0|1|2|>2":                        "0 1 2 >2",
		"<0.5|>0.5":                       "<0.5 >0.5",
		"a|b|c|d|A|B|C":                   "A B C a b c d",
	} {
		if got := strings.Join(Must(labelled(data.ReadOptions{}, classes))(t).ClassNames, " "); got != want {
			t.Errorf("%s: got %s, want %s", classes, got, want)
		}
	}
	if d := Must(labelled(data.ReadOptions{Positive: "Inactive"}, "active|inactive"))(t); d.ClassNames[1] != "inactive" {
		t.Errorf("the positive class is %q", d.ClassNames[1])
	}
}

func TestACensoredValueIsNoClass(t *testing.T) {
	_, err := described(data.ReadOptions{}, "IC50", func(i int) string { return []string{fmt.Sprint(17 * i), ">10000"}[i%4/3] })
	if want := `graphs.csv:5: ">10000" in "IC50" is a bound`; !strings.HasPrefix(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestTheTargetIsNeverAFeature(t *testing.T) {
	write := func(column string, withTable bool) []string {
		edges, vertices, table := "graph,source,target\n", "graph,vertex,mass,"+column+"\n", "graph,label\n"
		for i := range 12 {
			edges += fmt.Sprintf("%d,a,b\n", i)
			vertices += fmt.Sprintf("%d,a,0.5,%d\n%[1]d,b,%[1]d.5,%[2]d\n", i, i%2)
			table += fmt.Sprintf("%d,%s\n", i, []string{"no", "yes"}[i%2])
		}
		if !withTable {
			return []string{"edges.csv", edges, "vertices.csv", vertices}
		}
		return []string{"edges.csv", edges, "vertices.csv", vertices, "labels.csv", table}
	}
	for name, files := range map[string][]string{"its own name": write("label", true), "another name": write("status", true), "nowhere else": write("label", false)} {
		d := Must(folder(data.ReadOptions{}, files...))(t)
		columns := d.Graphs[0].Columns
		if features := slices.Concat(columns.Labels, columns.Attributes); !slices.Equal(features, []string{"mass"}) || !slices.Equal(d.Classes[:2], []int{0, 1}) {
			t.Errorf("%s: the features are %q, and the classes %v", name, features, d.Classes)
		}
	}
	checkRefusals(t, data.ReadOptions{Features: []string{"label"}}, map[string][]string{"cannot be a feature": write("label", true)})
}

func TestATargetForEachVertexIsRefused(t *testing.T) {
	const want = "y has a value for each vertex"
	checkRefusals(t, data.ReadOptions{}, map[string][]string{want: one("g.json", `{"edge_index": [[0, 1], [1, 2]], "y": [0, 1, 0]}`)})
	checkRefusals(t, data.ReadOptions{Target: "y"}, map[string][]string{want: {"edges.csv", "source,target\na,b\n", "nodes.csv", "id,y\na,0\nb,1\n"}})
}

func TestNamesJoinWhateverTheirLetterCase(t *testing.T) {
	const edges = "graph,source,target\ng2,a,b\ng1,a,c\n"
	checkReadings(t, map[string]reading{
		"another case":  {files: []string{"edges.csv", edges, "labels.csv", "sample,y\nG1,1.5\nG2,2.5\n"}, want: "g2=2.5: a b; 0-1\ng1=1.5: a c; 0-1", notice: "described by"},
		"numbers":       {files: []string{"edges.csv", strings.ReplaceAll(edges, "\ng", "\n"), "labels.csv", "sample,y\n1,1.5\n2,2.5\n"}, want: "2=2.5: a b; 0-1\n1=1.5: a c; 0-1", notice: "described by"},
		"no drawing":    {files: []string{"edges.csv", "source,target\na,b\n", "nodes.csv", "id,x,y,size\na,1,2,3\nb,4,5,6\n"}, want: "edges: a[1 2 3] b[4 5 6]; 0-1", notice: "x, y, size as numbers"},
		"one both ways": {files: one("e.csv", "source,target\na,b\nb,a\nb,c\n"), want: "e: a b c; 0>1 1>0 1>2", notice: "the edges are directed"},
		"all both ways": {files: one("e.csv", "source,target\na,b\nb,a\nb,c\nc,b\n"), want: "e: a b c; 0-1 1-2"},
	})
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		`"sample" names the rows`:    {"edges.csv", edges, "labels.csv", "sample,y\ns1,1.5\ns2,2.5\n"},
		"differ only in letter case": one("e.csv", edges+"G1,c,d\n"),
	})
}
