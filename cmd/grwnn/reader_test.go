package main

import (
	"fmt"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// paths writes 24 paths of two edges, whose class shows only in the column of their edges.
func paths(column string, values [2]string) string {
	text := "graph,source,target,class," + column + "\n"
	for i := range 24 {
		for _, edge := range []string{"a,b", "b,c"} {
			text += fmt.Sprintf("%d,%s,%s,%s\n", i, edge, []string{"no", "yes"}[i%2], values[i%2])
		}
	}
	return text
}

func TestEdgeLabelsReachASavedModel(t *testing.T) {
	EmptyCache(t)
	t.Chdir(t.TempDir())
	save(t, "train.csv", paths("bond", [2]string{"double", "single"}))
	succeed(t, "train train.csv --group none --edge-label bond --model gine --layers 1 --width 8 --dropout 0 --epochs 60 --learning-rate 0.03 --out m.json")
	// Alone in its file, "single" is label 0, which the model knows as "double".
	save(t, "new.json", `{"edges": [[0, 1, {"bond": "single"}], [1, 2, {"bond": "single"}]]}`)
	save(t, "renamed.csv", "source,target,order\na,b,double\nb,c,double\n")
	for source, want := range map[string]string{"new.json": "yes", "renamed.csv --edge-label order": "no"} {
		equal[any](t, source, object(t, "", "predict m.json "+source)["predictions"], []any{want})
	}
}

func TestRenamedWeightsAreNotDropped(t *testing.T) {
	EmptyCache(t)
	t.Chdir(t.TempDir())
	save(t, "train.csv", paths("weight", [2]string{"0.5", "2"}))
	save(t, "renamed.csv", paths("strength", [2]string{"0.5", "2"}))
	refuses(t, "train train.csv --group none --model wl", "--weight none")
	succeed(t, "train train.csv --group none --model wl --weight none")
	succeed(t, "train train.csv --group none --model rw --out m.json")
	refuses(t, "predict m.json renamed.csv", "strength is not read")
	got, _ := succeed(t, "predict m.json renamed.csv --weight strength")
	want, _ := succeed(t, "predict m.json train.csv")
	equal(t, "the predictions from the renamed column", got, want)
}

func TestTheKernelSaysWhatItLeavesOut(t *testing.T) {
	t.Chdir(t.TempDir())
	save(t, "a.json", `{"nodes": [{"kind": "C", "mass": 1.5}], "name": "=1+1"}`)
	save(t, "b.json", `{"nodes": [{"kind": "N"}]}`)
	for line, want := range map[string]string{
		"a.json":                     "categories are not used",
		"a.json --labels":            "numbers are not used",
		"a.json b.json --labels":     "every value is 0",
		"b.json --target y":          "not used: --target",
		"b.json --graph-table t.csv": "not used: --graph-table",
		"MUTAG --features colour":    "--features, --categorical and --numeric are not used",
	} {
		_, stderr := succeed(t, "kernel --lambda 0.01 "+line)
		contains(t, stderr, want)
	}
	stdout, _ := succeed(t, "kernel --lambda 0.01 a.json")
	equal(t, "a matrix whose graph is named like a formula", stdout, "graph,'=1+1\n'=1+1,1\n")
}

func TestTheCommandReadsWorkbooks(t *testing.T) {
	info := object(t, "", "info ../../data/xlsx/testdata/pandas.xlsx")
	equal(t, "the graphs", info["graphs"], 3.0)
	equal(t, "the edges", info["edges"], 4.0)
}
