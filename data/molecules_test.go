package data_test

import (
	"archive/zip"
	"bufio"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestSMILESAndSDFGiveTheSameGraphs(t *testing.T) {
	table := Must(folder(data.ReadOptions{}, "m.csv", "Name;SMILES;Label\nethanol;CCO;safe\nbroken;C1CC;safe\nblank;;safe\nbenzene;c1ccccc1;toxic\n"))(t)
	if got := spell(table); !strings.HasPrefix(got, "ethanol=safe: C1/C/none/4/5/3/0/2/0/0 C2/C/none/4/5/2/0/2/0/0 O3/O/none/2/5/1/0/2/0/0; 0-1 1-2\nbenzene=toxic: C1/C/none/3/5/1/0/1/1/1 ") {
		t.Error(got)
	}
	if s := table.Skipped; len(s) != 2 || s[0].Name != "broken" || s[1].Before != 1 || !strings.HasPrefix(table.Notices[0], `m.csv:3: molecule "broken"`) {
		t.Error(s, table.Notices)
	}
	if got := fmt.Sprint(table.Graphs[1].EdgeLabels); got != "[[3 3 3 3 3 3] [0 0 0 0 0 0] [1 1 1 1 1 1]]" {
		t.Error(got)
	}
	records := string(Must(os.ReadFile("testdata/rdkit.sdf"))(t))
	for _, text := range []string{records, strings.ReplaceAll(records, "\n", "\r\n"), strings.Replace(records, "$$$$\n", "$$$$\nbroken\n\n\nnot atoms\n$$$$\n", 1)} {
		if d := Must(folder(data.ReadOptions{}, "m.sdf", text))(t); spell(d) != spell(table) || d.Digest() != table.Digest() || len(d.Skipped) != strings.Count(text, "broken") {
			t.Error(spell(d), d.Skipped)
		}
	}
}

// FuzzMolecules has the code that cuts files into molecules for RDKit.
func FuzzMolecules(f *testing.F) {
	f.Add(uint8(0), sample(f, "rdkit.sdf"))
	f.Add(uint8(1), "CCO ethanol\n# salt\n[Na+].[Cl-]\n")
	f.Add(uint8(2), "smiles,y\nC,1.5\n?,2\n")
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		d, err := folder(data.ReadOptions{}, []string{"m.sdf", "m.smi", "m.csv"}[format%3], text)
		sound(t, d, err)
	})
}

// molhivBothWays reads every nth of molhiv's SMILES, and counts how they differ from its own graphs.
func molhivBothWays(t testing.TB, n int) (counts map[string]int) {
	name := filepath.Join(os.Getenv("GRWNN_DATA"), "ogb", "hiv.zip")
	archive, err := zip.OpenReader(name)
	if err != nil {
		t.Skip("GRWNN_DATA has no ogb/hiv.zip")
	}
	defer archive.Close()
	var text strings.Builder
	for row, lines := -1, bufio.NewScanner(Must(gzip.NewReader(Must(archive.Open("hiv/mapping/mol.csv.gz"))(t)))(t)); lines.Scan(); row++ {
		if row < 0 || row%n == 0 {
			text.WriteString(lines.Text() + "\n")
		}
	}
	own, parsed := Must(data.Open(t.Context(), name, data.ReadOptions{}))(t), Must(folder(data.ReadOptions{}, "mol.csv", text.String()))(t)
	counts = map[string]int{"unreadable": len(parsed.Skipped)}
	for i, g := range Must(data.NewEncoding(own.Graphs[:1]).Conform(parsed.Graphs))(t) {
		row := i + len(slices.DeleteFunc(slices.Clone(parsed.Skipped), func(s data.Skipped) bool { return s.Before > i }))
		switch want := own.Graphs[n*row]; {
		case parsed.Classes[i] != own.Classes[n*row] || g.Order() != want.Order() || !slices.Equal(slices.Collect(g.Edges()), slices.Collect(want.Edges())):
			counts["other-graph"]++
		case !reflect.DeepEqual(g.Labels, want.Labels) || !reflect.DeepEqual(g.EdgeLabels, want.EdgeLabels):
			counts["other-labels"]++
		default:
			counts["same"]++
		}
	}
	return counts
}

func TestSMILESGiveMolhivsOwnGraphs(t *testing.T) {
	if counts := molhivBothWays(t, 20); counts["other-graph"] != 0 || counts["same"] < 2030 { // of 2057
		t.Error(counts)
	}
}

func BenchmarkAllOfMolhivFromSMILES(b *testing.B) {
	for b.Loop() {
		for name, count := range molhivBothWays(b, 1) {
			b.ReportMetric(float64(count), name)
		}
	}
}
