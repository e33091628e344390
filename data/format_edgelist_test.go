package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
)

// reading is some files with what they must give: graphs as spell writes them, and a part of a notice.
// With no such part there must be no notice, unless any is allowed.
type reading struct {
	files        []string
	options      data.ReadOptions
	want, notice string
}

const anyNotice = "?"

func one(name, text string) []string { return []string{name, text} }

func checkReadings(t *testing.T, readings map[string]reading) {
	t.Helper()
	for name, r := range readings {
		d, err := folder(r.options, r.files...)
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got := spell(d); got != r.want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, r.want)
		}
		notices := strings.Join(slices.Concat(d.Notices, d.Remarks), "\n")
		if r.notice != anyNotice && (!strings.Contains(told(d), r.notice) || r.notice == "" && notices != "") {
			t.Errorf("%s: the notices are %q, want %q", name, told(d), r.notice)
		}
	}
}

// checkRefusals takes files by a part of the error that they must give.
func checkRefusals(t *testing.T, options data.ReadOptions, refusals map[string][]string) {
	t.Helper()
	for want, files := range refusals {
		if _, err := folder(options, files...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestGraphsWithNearlyOneNameGetANotice(t *testing.T) {
	checkReadings(t, map[string]reading{"a full stop": {
		files: one("e.csv", "graph,source,target\nring,a,b\nring.,b,c\n"),
		want:  "ring: a b; 0-1\nring.: b c; 0-1", notice: `different graphs: "ring" and "ring."`,
	}})
}

func TestTheFirstLineOfAnEdgeList(t *testing.T) {
	ring := "12 12\n"
	for v := range 12 {
		ring += fmt.Sprintln(v+1, (v+1)%12+1)
	}
	checkReadings(t, map[string]reading{
		"a pair of names":      {files: one("l.txt", "gene_a gene_b\nTP53 MDM2\nMDM2 ATM\n"), want: "l: TP53 MDM2 ATM; 0-1 1-2", notice: "for a header"},
		"words above numbers":  {files: one("l.csv", "left,right\n7,8\n8,9\n"), want: "l: 7 8 9; 0-1 1-2", notice: "for a header"},
		"further columns":      {files: one("l.txt", "item1 item2 near score\na b 0 7\nb c 1 9\n"), options: data.ReadOptions{Weight: "score"}, want: "l: a b c; 0-1*7 1-2*9", notice: "not used: near"},
		"names of one kind":    {files: one("l.txt", "gene1 gene2\ngene3 gene4\ngene5 gene6\n"), want: "l: gene1 gene2 gene3 gene4 gene5 gene6; 0-1 2-3 4-5", notice: "taken for an edge"},
		"names of roles":       {files: one("l.txt", "regulator\ttarget_gene\nTP53\tMDM2\nMDM2\tATM\n"), want: "l: TP53 MDM2 ATM; 0-1 1-2", notice: "for a header"},
		"names that recur":     {files: one("l.txt", "gene1 gene2\ngene2 x\n"), want: "l: gene1 gene2 x; 0-1 1-2"},
		"counts":               {files: one("l.txt", "5 3\n0 1\n1 2\n2 4\n"), want: "l: 0 1 2 3 4; 0-1 1-2 2-4", notice: "numbers of vertices and edges"},
		"counts above weights": {files: one("l.txt", "3 2\n1 2 5\n2 3 6\n"), want: "l: 1 2 3; 0-1*5 1-2*6", notice: "numbers of vertices and edges"},
		"counts of a ring":     {files: one("l.txt", ring), want: "l: 1 2 3 4 5 6 7 8 9 10 11 12; 0-1 0-11 1-2 2-3 3-4 4-5 5-6 6-7 7-8 8-9 9-10 10-11", notice: "numbers of vertices"},
		"perhaps counts":       {files: one("l.txt", "3 2\n2 1\n1 3\n"), want: "l: 3 2 1; 0-1 0-2 1-2", notice: "taken for an edge"},
		"R":                    {files: one("l.txt", "\"from\" \"to\" \"weight\"\n\"4\" \"a b\" \"c\" 2\n\"9\" \"c\" \"d\" 3\n"), want: "l: a b c d; 0-1*2 1-2*3"},
		"R with tabs":          {files: one("l.tsv", "\"from\"\t\"to\"\n\"1\"\t5\t6\n\"2\"\t6\t7\n"), want: "l: 5 6 7; 0-1 1-2"},
		"graphs with spaces":   {files: one("l.txt", "graph source target\ng a b\nh a c\n"), want: "g: a b; 0-1\nh: a c; 0-1"},
		"a title above tabs":   {files: one("l.txt", "Liver network\n\ntf\tgene\nTP53\tMDM2\nMDM2\tATM\n"), want: "l: TP53 MDM2 ATM; 0-1 1-2", notice: "up to line 1"},
		"a title":              {files: one("l.csv", "sep=;\nMy edges of 3 May;\n1;2\n2;3\n"), want: "l: 1 2 3; 0-1 1-2", notice: "up to line 2"},
	})
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		"name a column of molecules with ReadOptions.SMILES": one("l.csv", "structure,active\nCCO,1\nCCN,0\n"),
		"may be a header or an edge":                         one("l.txt", "gene1 gene2\ngene3 gene4\ngene4 gene5\n"),
		"column 1 holds SMILES":                              one("l.csv", "CCO,5.1\nc1ccccc1,6.2\nCCN,4.0\n"),
		"column 2 holds SMILES":                              one("l.csv", "drug,structure\nethanol,CCO\nbenzene,c1ccccc1\n"),
		"3 values, and no header":                            one("l.csv", "g,a,b\n1,5,6\n2,5,7\n"),
		"l.txt:1: the graph claims 100000000":                one("l.txt", "100000000 1\n0 1 2\n"),
	})
}

func TestTheLinesOfAnEdgeList(t *testing.T) {
	checkReadings(t, map[string]reading{
		"hashtags":             {files: one("l.edgelist", "# a comment\n#x y {}\ny #z {}\n"), want: "l: #x y #z; 0-1 1-2", notice: "names start with #"},
		"a doubtful comment":   {files: one("l.edgelist", "#x y\ny z\n"), want: "l: y z; 0-1", notice: "1 lines that look like edges"},
		"comments after":       {files: one("l.txt", "a b 2 # heavy, it is\nb c 1\t#light\n"), want: "l: a b c; 0-1*2 1-2", notice: "third column"},
		"tuples":               {files: one("l.edgelist", "(1, 2) (1, 3) {'weight': 4}\n(1, 3) (2, 3) {'weight': 1}\n"), want: "l: (1, 2) (1, 3) (2, 3); 0-1*4 1-2"},
		"spaces in a .csv":     {files: one("l.csv", "5 6 0,5\n6 7 2,5\n"), want: "l: 5 6 7; 0-1*0.5 1-2*2.5", notice: "third column"},
		"spaces in names":      {files: one("l.txt", "New York,Boston\nBoston,Los Angeles\n"), want: "l: New York Boston Los Angeles; 0-1 1-2"},
		"one cell a line":      {files: one("l.csv", "\"5 6\",\n\"6 7\",\n"), want: "l: 5 6 7; 0-1 1-2"},
		"an unused entry":      {files: one("l.edgelist", "a b {'colour': 'red', 'weight': 2}\n"), want: "l: a b; 0-1*2", notice: "not used: colour"},
		"exponents":            {files: one("l.txt", "1.000e+00 2\n2.000e+00 3\n"), want: "l: 1.000e+00 2 3; 0-1 1-2"},
		"a word among numbers": {files: one("l.txt", "1 2\n2 3\n3 4\n4 NaN\n"), want: "l: 1 2 3 4 NaN; 0-1 1-2 2-3 3-4", notice: `"NaN" is taken for a name`},
	})
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		"names that have spaces":    one("l.edgelist", "New York Los Angeles {}\n"),
		`"1 2" would be one vertex`: one("l.txt", "1 2,x\n2 3,y\n"),
	})
}

func TestTheLoopsOfDigraph6(t *testing.T) {
	const code = "&Bo@\n" // the rows 110, 000 and 000, and then padding with a stray bit
	checkReadings(t, map[string]reading{
		"kept":    {files: one("l.d6", "&BoG\n"), options: data.ReadOptions{KeepSelfLoops: true}, want: "l: 0 1 2; 0>0 0>1 2>2"},
		"dropped": {files: one("l.d6", "&BoG\n"), want: "l: 0 1 2; 0>1", notice: "dropped 2 self-loops"},
		"padding": {files: one("l.d6", code), want: "l: 0 1 2; 0>1", notice: "dropped 1 self-loops"},
	})
}

func TestFormatsThatAreNotReadAreNamed(t *testing.T) {
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		"GML, which is not read: convert": one("g.gml", "graph []"),
		"this is GML":                     one("g.txt", "graph [\n node [ id 0 ]\n]"),
		"this is GEXF":                    one("g.xml", "<gexf><graph/></gexf>"),
		"this is Matrix Market":           one("g.txt", "%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 0.5\n"),
		"this is a MATLAB file":           one("g.mat", ""),
		"this is sparse6":                 one("g.g6", ":Bd"),
		"this is a tar archive":           one("g.tar.gz", ""),
		"DGCNN":                           one("g.txt", "2\n3 1\n0 2 1 2\n1 1 0\n1 1 0\n1 0\n0 0\n"),
		"this is Cytoscape's SIF":         one("g.sif", "a pp b"),
		"Cytoscape":                       one("g.json", `{"elements": {"nodes": [], "edges": []}}`),
	})
	checkReadings(t, map[string]reading{
		"beside others": {files: []string{"a.edges", "1 2", "b.gexf", "", "c.gexf", ""}, want: "a: 1 2; 0-1", notice: "b.gexf and 1 more: this is GEXF"},
	})
}
