package data_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/grwnn/grwnn/data"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestTablesAsPeopleSaveThem(t *testing.T) {
	clean := []string{
		"edges.csv", "graph,source,target,weight\nring,a,b,1.5\nring,b,c,1\nring,a,c,2\npair,a,Ω x,0.5\n",
		"vertices.csv", "graph,vertex,kind,charge\nring,a,C,0.5\nring,b,O,-1.25\nring,c,C,2\npair,a,O,0.25\npair,Ω x,C,1\npair,z,C,3\nlone,a,C,4.5\n",
		"labels.csv", "graph,label\nlone,safe\nring,tóxico\npair,safe\n",
	}
	replace := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for habit, save := range map[string]func(string) string{
		"clean": replace(), "CRLF": replace("\n", "\r\n"), "CR": replace("\n", "\r"), "tabs": replace(",", "\t"), "spaces": replace(",", " , "),
		"decimal commas": replace(",", ";", ".", ","), "blank rows": replace("\n", "\n\n,,\n"), "no last newline": strings.TrimSpace,
		"headers": replace("graph,", "Graph ID,", "source", " SOURCE", "weight", "Weight", "label", "Label "),
		"BOM":     func(text string) string { return "\ufeff" + text },
		"title":   func(text string) string { return "Export of 3 May, by hand\n\n" + text },
		"UTF-16": func(text string) string {
			return Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text))(t)
		},
	} {
		files := slices.Clone(clean)
		for at := 1; at < len(files); at += 2 {
			files[at] = save(files[at])
		}
		if d, err := folder(data.ReadOptions{}, files...); err != nil || spell(d) != threeGraphs {
			t.Errorf("%s: %v, %v", habit, d, err)
		}
	}
}

func TestSpellingsOfOneName(t *testing.T) {
	d := Must(folder(data.ReadOptions{}, "Zoe\u0308.edges", "1 2", "b.edges", "1 2", "c.edges", "1 2", "labels.csv", "file,label\nZoë.edges,sûr\nb,su\u0302r\nc,Sûr."))(t)
	if !slices.Equal(d.Classes, []int{0, 0, 0}) || !slices.Contains(d.Remarks, `"sûr" and "Sûr." are one value of "label"`) {
		t.Error(d.Classes, d.Notices)
	}
}

func TestAStrayWordDoesNotTurnNumbersIntoClasses(t *testing.T) {
	for _, ending := range []string{"", ".5"} {
		_, err := described(data.ReadOptions{}, "age", func(i int) string { return strings.Replace(fmt.Sprint(i, ending), "37", "#DIV/0!", 1) })
		if err == nil || !strings.HasPrefix(err.Error(), `graphs.csv:39: "#DIV/0!`) {
			t.Error(err)
		}
	}
}

// described reads 40 different graphs, with further columns whose cells are given by row.
func described(options data.ReadOptions, header string, row func(i int) string) (*data.Dataset, error) {
	edges, graphs := "graph,source,target,weight\n", "graph,"+header+"\n"
	for i := range 40 {
		edges, graphs = edges+fmt.Sprintf("%d,a,b,%d\n", i, i+1), graphs+fmt.Sprintf("%d,%s\n", i, row(i))
	}
	return folder(options, "edges.csv", edges, "graphs.csv", graphs)
}

func TestNoFoldDividesAGroup(t *testing.T) {
	d := Must(described(data.ReadOptions{}, "Patient ID,label", func(i int) string { return fmt.Sprint("p", i%13, ",", i%2) }))(t)
	tested := 0
	for _, fold := range Must(data.StratifiedFolds(d, 5, 0))(t).All {
		side := map[int]int{}
		for at, part := range [][]int{fold.Train, fold.Validation, fold.Test} {
			for _, i := range part {
				if other, met := side[i%13]; met && other != at {
					t.Errorf("fold %d divides patient %d", fold.Number, i%13)
				}
				side[i%13] = at
			}
		}
		if tested += len(fold.Test); len(fold.Validation) == 0 {
			t.Error("no validation graphs")
		}
	}
	if tested != 40 {
		t.Error(tested, "graphs are tested")
	}
}

func TestTheUsersSplitDecides(t *testing.T) {
	part := func(i int) string { return []string{"Train", "train", "val", "TEST"}[i%4] }
	d := Must(described(data.ReadOptions{Split: "use", Target: "sick", Positive: "no"}, "use,age,sick", func(i int) string {
		return fmt.Sprint(part(i), ",", i, ",", []string{"no", "yes", "yes"}[i%3])
	}))(t)
	if f := d.Folds.All; len(f) != 1 || len(f[0].Train) != 20 || f[0].Validation[1] != 6 || f[0].Test[1] != 7 || d.ClassNames[1] != "no" || d.Classes[0] != 1 {
		t.Errorf("%+v", d)
	}
	d = Must(described(data.ReadOptions{}, "fold,y", func(i int) string { return fmt.Sprint(i/10, ",", i, ".5") }))(t)
	if f := d.Folds.All; len(f) != 4 || f[2].Test[0] != 20 || d.Values[3] != 3.5 {
		t.Errorf("%+v", d)
	}
	_, err := described(data.ReadOptions{}, "split,patient,label", func(i int) string { return fmt.Sprint(part(i), ",", i/3, ",", i%2) })
	if err == nil || !strings.HasPrefix(err.Error(), `graphs.csv:4: the column "split" divides the group "0"`) {
		t.Error(err)
	}
}

func TestRareAndUnknownClassesGetFolds(t *testing.T) {
	d := Must(described(data.ReadOptions{}, "label", func(i int) string { return []string{"", "rare", "rare", "common"}[min(i, 3)] }))(t)
	for _, fold := range Must(data.StratifiedFolds(d, 10, 0))(t).All {
		if all := slices.Concat(fold.Train, fold.Validation, fold.Test); len(all) != 39 || slices.Contains(all, 0) || fold.Check(40) != nil {
			t.Errorf("%+v", fold)
		}
	}
}
