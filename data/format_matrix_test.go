package data_test

import (
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
)

func TestAdjacencyMatrices(t *testing.T) {
	const (
		matrix  = "0,2.5,0,1\n2.5,0,3,0\n0,3,0,0\n1,0,0,0\n"
		named   = ",a,b,u,v\na,0,2.5,0,1\nb,2.5,0,3,0\nu,0,3,0,0\nv,1,0,0,0\n"
		edges   = "; 0-1*2.5 0-3 1-2*3"
		counted = "m: 0 1 2 3" + edges
		told    = "taken for an adjacency matrix"
	)
	replace := func(text string, pairs ...string) string { return strings.NewReplacer(pairs...).Replace(text) }
	checkReadings(t, map[string]reading{
		"commas":                      {files: one("m.csv", matrix), want: counted, notice: told},
		"NumPy":                       {files: one("m.txt", "# saved\n"+replace(matrix, ",", " ", "2.5", "2.500000000000000000e+00")), want: counted, notice: told},
		"decimal commas":              {files: one("m.csv", "Subject 7;;;\n"+replace(matrix, ",", ";", ".", ",")), want: counted, notice: told},
		"pandas":                      {files: one("m.csv", named), want: "m: a b u v" + edges, notice: told},
		"R":                           {files: one("m.txt", replace(named[1:], ",", " ", "a", `"left a"`)), want: "m: left a b u v" + edges, notice: told},
		"a header alone":              {files: one("m.tsv", replace("p,q,r,s\n"+matrix, ",", "\t")), want: "m: p q r s" + edges, notice: told},
		"numbered":                    {files: one("m.csv", "0,1,2,3\n"+matrix), want: counted, notice: told},
		"an atlas":                    {files: one("m.csv", replace(named, "a", "10", "b", "11", "u", "49", "v", "50")), want: "m: 10 11 49 50" + edges, notice: told},
		"a triangle":                  {files: one("m.csv", "0,2.5,0,1\n0,0,3,0\n0,0,0,0\n0,0,0,0\n"), want: counted, notice: "read as undirected"},
		"not symmetric":               {files: one("m.csv", "0,1,0\n3,0,2\n0,0,0\n"), want: "m: 0 1 2; 0>1 1>0*3 1>2*2", notice: "the edges are directed"},
		"a blank diagonal":            {files: one("m.csv", ",2.5,0,1\n2.5,,3,0\n0,3,,0\n1,0,0,\n"), want: counted, notice: told},
		"the same from a spreadsheet": {files: one("m.csv", "\"\",\"2.5\",0,1,\n,,,,\n2.5,\"\",3,0,\n0,3,,0,\n1,0,0,\"\",\n,,,,\n"), want: counted, notice: told},
		"the same with names":         {files: one("m.tsv", replace(",a,b,u,v\na,,2.5,0,1\nb,2.5,,3,0\nu,0,3,,0\nv,1,0,0,\n", ",", "\t")), want: "m: a b u v" + edges, notice: told},
		"no negative entries":         {files: one("m.csv", replace(matrix, "3", "-3")), options: data.ReadOptions{Negative: "drop"}, want: "m: 0 1 2 3; 0-1*2.5 0-3", notice: "negative weight"},
		"no signs":                    {files: one("m.csv", replace(matrix, "3", "-3")), options: data.ReadOptions{Negative: "absolute"}, want: counted, notice: told},
		"no weights":                  {files: one("m.csv", matrix), options: data.ReadOptions{Weight: "none"}, want: "m: 0 1 2 3; 0-1 0-3 1-2", notice: told},
		"the same regions": {
			files: []string{"m.csv", named, "n.csv", named}, notice: "vertex name as categories",
			want: "m: a/a b/b u/u v/v" + edges + "\nn: a/a b/b u/u v/v" + edges,
		},
		"other regions":   {files: []string{"m.csv", named, "n.csv", replace(named, "a", "c")}, want: "m: a b u v" + edges + "\nn: c b u v" + edges, notice: "the degree"},
		"directed":        {files: one("m.csv", "0,1,0\n0,0,2\n0,0,0\n"), options: data.ReadOptions{Directed: true}, want: "m: 0 1 2; 0>1 1>2*2", notice: told},
		"two rows":        {files: one("m.txt", "0 4\n4 0\n"), want: "m: 0 1; 0-1*4", notice: told},
		"three edges":     {files: one("m.txt", "0 1 2\n1 2 3\n2 0 4\n"), want: "m: 0 1 2; 0-1*2 0-2*4 1-2*3", notice: "third column"},
		"four edges":      {files: one("m.csv", "graph,source,target,weight\n1,1,2,3\n1,2,3,1\n2,1,2,1\n2,2,3,1\n"), want: "1: 1 2 3; 0-1*3 1-2\n2: 1 2 3; 0-1 1-2"},
		"a diagonal":      {files: one("m.csv", "inf"+matrix[1:]), want: counted, notice: "dropped 1 self-loops"},
		"a kept diagonal": {files: one("m.csv", "7"+matrix[1:]), options: data.ReadOptions{KeepSelfLoops: true}, want: "m: 0 1 2 3; 0-0*7 0-1*2.5 0-3 1-2*3", notice: told},
		"regions":         {files: []string{"m.csv", matrix, "m_nodes.csv", "id,type\n1,x\n2,y\n3,x\n4,x\n"}, want: "m: 1/x 2/y 3/x 4/x" + edges, notice: told},
		"regions by name": {files: []string{"m.csv", named, "m_nodes.csv", "id,type\nv,x\nu,y\nb,x\na,x\n"}, want: "m: v/x u/y b/x a/x; 0-3 1-2*3 2-3*2.5", notice: told},
		"a cohort": {
			files: []string{"sub-1_ses-1.csv", matrix, "sub-1_ses-2.csv", matrix, "sub-2.csv", matrix, "participants.tsv", "participant_id\tlabel\nsub-2\till\nsub-1\twell\n"},
			want:  replace("sub-1_ses-1=well:_\nsub-1_ses-2=well:_\nsub-2=ill:_", ":_", counted[1:]), notice: "described by participants.tsv",
		},
	})
	checkRefusals(t, data.ReadOptions{Features: []string{"vertex name"}}, map[string][]string{"whose rows have names": one("m.csv", matrix)})
	wide := strings.Repeat("0,", 8192) + "0\n"
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		"m.csv:2: the weight -3 is negative":    one("m.csv", replace(matrix, "3", "-3")),
		`m.csv:2: "NaN" in "the adjacency`:      one("m.csv", replace(matrix, "3", "NaN")),
		"m.csv:1: 3 values, but the matrix has": one("m.csv", matrix[2:]),
		`m.csv:1: "O" is not a number`:          one("m.csv", "O"+matrix[1:]),
		"nor are the lines a square matrix":     one("m.csv", matrix+"1,0,0,0\n"),
		"in different orders":                   one("m.csv", ",b,a,c,d\na,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\nd,0,0,1,0\n"),
		"8193 rows is above the limit of 8192":  one("m.csv", wide+strings.Repeat("0,0\n", 8191)+wide),
	})
}

func TestAMatrixHasTheSameNamesInRowsAndColumns(t *testing.T) {
	const header, rows = ",a,b,c,d\n", "a,0,1,0,0\nb,1,0,0,0\nc,0,0,0,1\n"
	checkRefusals(t, data.ReadOptions{}, map[string][]string{
		`m.csv:1: the matrix has 3 rows and 4 columns, but must be square: "d" has a column and no row`:   one("m.csv", header+rows),
		`m.csv:1: the matrix has 5 rows and 4 columns, but must be square: "z" has a row and no column`:   one("m.csv", header+rows+"d,0,0,1,0\nz,0,0,0,0\n"),
		`m.csv:2: the matrix has its rows and its columns in different orders: "a" is row 1 and column 2`: one("m.csv", ",b,a,c,d\n"+rows+"z,0,0,1,0\n"),
	})
	checkReadings(t, map[string]reading{
		"one other name": {files: one("m.csv", header+rows+"z,0,0,1,0\n"), want: "m: a b c z; 0-1 2-3", notice: `row 4 is called "z" and its column "d"`},
	})
	for name, header := range map[string]string{"names that R has changed": ",a,b,c,X1.d\n", "made-up names": ",V1,V2,V3,V4\n", "numbers": ",0,1,2,3\n"} {
		d, err := folder(data.ReadOptions{}, "m.csv", header+rows+"1-d,0,0,1,0\n")
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if len(d.Notices) > 0 {
			t.Errorf("%s: got the notices %q, want none", name, d.Notices)
		}
	}
}

func FuzzMatrix(f *testing.F) {
	fuzzFile(f, "m.csv", "0,1,0,0\n1,0,2.5,0\n0,2.5,0,1\n0,0,1,0\n", ",a,b\na,0,1\nb,1,0\n", "title\n\"a\" \"b\" \"c\"\n\"a\" 1 0,5 0\n\"b\" 0 1 0\n\"c\" 0 0 inf\n")
}
