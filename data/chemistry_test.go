package data_test

import (
	"bytes"
	"encoding/gob"
	"fmt"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func molecules(t *testing.T, smiles string) *data.Dataset {
	return Must(folder(data.ReadOptions{}, "m.smi", strings.ReplaceAll(smiles, "; ", "\n")))(t)
}

// identical reports whether two of a dataset's graphs are twins.
func identical(d *data.Dataset, a, b int) bool {
	return d.Twins(data.Fold{Train: []int{a}, Test: []int{b}}) == 1
}

func TestStereochemistryDoesNotDependOnTheSpelling(t *testing.T) {
	t.Parallel()
	// Each row has two spellings of one molecule, and then another stereoisomer.
	rows := []string{
		`C[C@H](N)C(=O)O; N[C@@H](C)C(=O)O; N[C@H](C)C(=O)O`,
		`F/C=C/Cl; C(\F)=C/Cl; F/C=C\Cl`,
		`CC/C(C)=C(/F)Cl; C/C(CC)=C(\F)Cl; C/C(CC)=C(/F)Cl`,
		`C[C@H]1CC[C@@H](O)CC1; O[C@H]1CC[C@@H](C)CC1; C[C@H]1CC[C@H](O)CC1`,
		`C[C@H](N)CO |&1:1|; C[C@@H](N)CO |&1:1|; C[C@H](N)CO`,
	}
	d := molecules(t, strings.Join(rows, "; "))
	for i, row := range rows {
		if !identical(d, 3*i, 3*i+1) || identical(d, 3*i, 3*i+2) {
			t.Errorf("%s: the spellings agree: %v, and the isomers: %v", row, identical(d, 3*i, 3*i+1), identical(d, 3*i, 3*i+2))
		}
	}
	if l, mirrored := d.Graphs[0].Label(1, 1), d.Graphs[2].Label(1, 1); l != "S" || mirrored != "R" {
		t.Errorf("L-alanine is %s, and D-alanine %s", l, mirrored)
	}

	ogb := Must(folder(data.ReadOptions{Features: []string{"element", "chirality"}}, "m.smi", "C[C@H](N)C(=O)O\nN[C@@H](C)C(=O)O\n"))(t)
	if got := ogb.Graphs[0].Label(1, 1) + ogb.Graphs[1].Label(1, 1); got != "21" {
		t.Errorf("OGB's tags are %s", got)
	}
	var sent bytes.Buffer
	var received data.Dataset
	Must(0, gob.NewEncoder(&sent).Encode(d))(t)
	Must(0, gob.NewDecoder(&sent).Decode(&received))(t)
	for i, g := range Must(data.NewEncoding(ogb.Graphs).Conform(received.Graphs[:2]))(t) {
		if !reflect.DeepEqual(g.Labels, ogb.Graphs[i].Labels) {
			t.Errorf("for a model of OGB's tags, spelling %d has %v, want %v", i, g.Labels, ogb.Graphs[i].Labels)
		}
	}
}

func TestTheWaysToSaveMolecules(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		file, text, want string
		options          data.ReadOptions
	}{
		{file: "m.smi", text: "SMILES Name pIC50\nCCO a 1.5\nCCN b 2.5\n", want: "a b [1.5 2.5]"},
		{file: "m.smi", text: "smiles\tlogP\tname\nCCO\t1.5\tethyl alcohol\nCCN\t\tb\n", want: "ethyl alcohol b [1.5 NaN]"},
		{file: "m.smi", text: "SMILES Drug y\nCCO a 1.5\n", want: "a [1.5]"},
		{file: "m.smi", text: "SMILES logP\nCCO 1.5\nCCN 2\n", want: "1 2 [1.5 2]", options: data.ReadOptions{Target: "logP"}},
		{file: "m.smi", text: "CCO,a,1.5\nCCN,\"b, c\",2.5\n", want: "a b, c [1.5 2.5]"},
		{file: "m.smi", text: "C[C@H](N)[C@H](C)O |&1:1,3| first\nCCO ethyl  alcohol\n", want: "first ethyl alcohol []"},
		{file: "m.csv", text: "\"Molecule ChEMBL ID\";\"Smiles\";\"pChEMBL Value\"\n\"CHEMBL1\";\"CCO\";\"6.5\"\n", want: "CHEMBL1 [6.5]"},
		{file: "m.csv", text: "mol,CID,pIC50\nCCO,BACE_1,9.1\n", want: "BACE_1 [9.1]"},
		{file: "m.csv", text: "std_smiles,pEC50\nCCO,5.1\nCCN,6.2\n", want: "1 2 [5.1 6.2]"},
		{file: "m.csv", text: "structure,y\nCCO,5.1\nCCN,6.2\n", want: "1 2 [5.1 6.2]", options: data.ReadOptions{SMILES: "Structure"}},
		{file: "m.csv", text: "smiles\nCCN ethylamine\n", want: "there is text after a space"},
		{file: "m.smi", text: "SMILES Name y\nCCO ethyl alcohol 1\n", want: "m.smi:2: 4 values, but the header has 3"},
		{file: "m.smi", text: "CCO\n", want: `no column "mol"`, options: data.ReadOptions{SMILES: "mol"}},
		{file: "m.smi", text: "CCO\n", want: `no feature "nonsense"`, options: data.ReadOptions{Features: []string{"nonsense"}}},
		{file: "m.smi", text: "CCO\n", want: `no feature "charge" as numbers`, options: data.ReadOptions{Numeric: []string{"charge"}}},
	} {
		d, err := folder(c.options, c.file, c.text)
		got := fmt.Sprint(err)
		if err == nil {
			got = ""
			for _, g := range d.Graphs {
				got += g.Name + " "
			}
			got += fmt.Sprint(d.Values)
		}
		if got != c.want && (err == nil || !strings.Contains(got, c.want)) {
			t.Errorf("%q: got %s, want %s", c.text, got, c.want)
		}
	}
}

func TestAFolderOfSDFFilesIsTheJoinedFile(t *testing.T) {
	t.Parallel()
	records := strings.SplitAfter(string(Must(os.ReadFile("testdata/rdkit.sdf"))(t)), "$$$$\n")
	var files []string
	joined := ""
	for i := range 642 { // with a process for each, this would take minutes
		files, joined = append(files, fmt.Sprintf("%03d.sdf", i), records[i%2]), joined+records[i%2]
	}
	apart, together := Must(folder(data.ReadOptions{}, files...))(t), Must(folder(data.ReadOptions{}, "all.sdf", joined))(t)
	if apart.Digest() != together.Digest() || len(apart.Classes) != 642 || apart.Graphs[641].Name != "641" {
		t.Error(len(apart.Graphs), apart.Notices)
	}
}

func TestUnknownAtomsAndBondsAreNamedInAChemistsWords(t *testing.T) {
	t.Parallel()
	d := molecules(t, "CCO; CCC; CC(C)O; CCO.[Na+]; CC#C; C[C@H](O)CC")
	seen := data.NewEncoding(d.Graphs[:3])
	for i, want := range []string{
		"the element Na (Na4); an atom with 0 neighbours including hydrogens (Na4); a formal charge of +1 (Na4); an atom with 0 hydrogens (Na4); " +
			"an unhybridised atom such as a bare ion or a metal (Na4)",
		"an atom with 0 hydrogens (C2); an sp atom (C2); a triple bond (C2–C3)",
		"an (S) stereocentre (C2)",
	} {
		if got := strings.Join(seen.Unknown(d.Graphs[3+i]), "; "); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
	}
}

func TestDepictDrawsBenzeneAsARegularHexagon(t *testing.T) {
	t.Parallel()
	all := Must(data.Depict(t.Context(), catalog.MUTAG().Graphs[0], molecules(t, "c1ccccc1").Graphs[0]))(t)
	var distances []float64
	for _, p := range all[1] {
		distances = append(distances, math.Hypot(p[0]-all[1][0][0], p[1]-all[1][0][1])/1.5)
	}
	if Near(t, "distances in bonds", distances, []float64{0, 1, math.Sqrt(3), 2, math.Sqrt(3), 1}, 1e-3); all[0] != nil {
		t.Error("a graph that is no molecule has positions")
	}
}

// groups spells which graphs are together, as in "aab".
func groups(d *data.Dataset) (letters string) {
	for _, group := range d.Groups {
		letters += string(rune('a' + slices.Index(d.Groups, group)))
	}
	return letters
}

func TestGroupsByScaffoldAndByGraph(t *testing.T) {
	t.Parallel()
	const table = "smiles,y,lab,fold\nCc1ccccc1,0,p,0\nc1ccccc1C,1,q,1\nOc1ccccc1,0,r,0\nCCO,1,r,1\nCCN,0,s,0\n" +
		"C1CCC2CCCCC2C1,1,t,1\nC1CCC(C1)C1CCCC1,0,u,0\nC1CC[C@H]2CCCC[C@@H]2C1,1,v,1\n"
	for group, want := range map[string]string{"scaffold": "aaadefgf", "graph": "aacdefgf", "lab,scaffold": "aaaaefgf"} {
		d := Must(folder(data.ReadOptions{Group: group}, "m.csv", table))(t)
		if groups(d) != want || d.Folds != nil || !strings.Contains(told(d), `"fold" would divide a group`) {
			t.Errorf("by %s: %s, want %s; %q", group, groups(d), want, d.Notices)
		}
	}
	if _, err := folder(data.ReadOptions{Group: "graph", Split: "fold"}, "m.csv", table); !strings.Contains(fmt.Sprint(err), "m.csv:3: the column \"fold\" divides") {
		t.Error(err)
	}
	if _, err := folder(data.ReadOptions{Group: "scaffold"}, "e.csv", "graph,source,target,y\na,1,2,0\n"); !strings.Contains(fmt.Sprint(err), "only for molecules") {
		t.Error(err)
	}
}

func TestTwinsInTheCatalogueCanBeKeptTogether(t *testing.T) {
	Offline(t)
	d := Must(catalog.Open(t.Context(), "MUTAG", data.ReadOptions{}))(t)
	apart := d.Twins(Must(data.StratifiedFolds(d, 10, 0))(t).All...)
	d = Must(catalog.Open(t.Context(), "MUTAG", data.ReadOptions{Group: "graph"}))(t)
	if together := d.Twins(Must(catalog.Folds(t.Context(), d))(t).All...); apart == 0 || together != 0 {
		t.Error(apart, together)
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(d.Groups))); len(distinct) != 175 { // as networkx's VF2++ finds
		t.Error(len(distinct))
	}
}

func TestSeveralTargetsWithBlanks(t *testing.T) {
	edges, table := "graph,source,target,weight\n", "graph,rare,size,\"a,b\",dose\n"
	for i := range 60 {
		rare := map[bool]string{true: "1", false: []string{"0", "0", ""}[i%3]}[i < 5]
		edges += fmt.Sprintf("g%d,1,2,%d\n", i, i+1)
		table += fmt.Sprintf("g%d,%s,%s,x,%d.5\n", i, rare, []string{"s", "m", "l", ""}[i%4], i)
	}
	d := Must(folder(data.ReadOptions{Target: "size, Rare"}, "edges.csv", edges, "labels.csv", table))(t)
	if got := fmt.Sprint(d.Task(), d.Targets[0].ClassNames, d.Targets[1].Name, d.Targets[1].Classes[4:7], d.HasTarget(7), d.HasTarget(11)); got != "classification[l m s]rare[1 -1 0] true false" {
		t.Error(got)
	}
	for _, fold := range Must(data.StratifiedFolds(d, 5, 0))(t).All {
		if actives := len(slices.DeleteFunc(fold.Test, func(i int) bool { return i >= 5 })); actives != 1 {
			t.Errorf("fold %d tests %d of the 5 actives", fold.Number, actives)
		}
	}
	before := d.Digest()
	d.Targets[1].Classes[5] = 0
	if d.Digest() == before {
		t.Error("the digest does not cover the targets")
	}
	for target, want := range map[string]string{"a,b": "<nil>", "rare,dose": "one model has one task", "rare,rare": "named twice", "rare,nil": `no column "nil"`} {
		if _, err := folder(data.ReadOptions{Target: target}, "edges.csv", edges, "labels.csv", table); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", target, err)
		}
	}
}

func BenchmarkTwins(b *testing.B) {
	if os.Getenv("GRWNN_DATA") == "" {
		b.Skip("GRWNN_DATA is not set")
	}
	for _, name := range []string{"NCI1", "IMDB-MULTI", "REDDIT-BINARY", "COLLAB", "ogbg-molhiv"} {
		b.Run(name, func(b *testing.B) {
			d := Must(catalog.Open(b.Context(), name, data.ReadOptions{}))(b)
			folds := Must(catalog.Folds(b.Context(), d))(b)
			for b.Loop() {
				b.ReportMetric(float64(d.Twins(folds.All...)), "twins")
			}
		})
	}
}
