package main

import (
	"fmt"
	"strings"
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
	for source, want := range map[string]string{"new.json": "[yes]", "renamed.csv --edge-label order": "[no]"} {
		if got := fmt.Sprint(object(t, "", "predict m.json "+source)["predictions"]); got != want {
			t.Errorf("%s: %s, want %s", source, got, want)
		}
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
	if _, stderr, status := invoke(t.Context(), "predict m.json renamed.csv"); status == 0 || !strings.Contains(stderr, "strength is not read") {
		t.Error(status, stderr)
	}
	got, _ := succeed(t, "predict m.json renamed.csv --weight strength")
	if want, _ := succeed(t, "predict m.json train.csv"); got != want {
		t.Errorf("%s\nwant\n%s", got, want)
	}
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
		if _, stderr := succeed(t, "kernel --lambda 0.01 "+line); !strings.Contains(stderr, want) {
			t.Errorf("%s: %s", line, stderr)
		}
	}
	if stdout, _ := succeed(t, "kernel --lambda 0.01 a.json"); stdout != "graph,'=1+1\n'=1+1,1\n" {
		t.Errorf("%q", stdout)
	}
}

func TestTheCommandReadsWorkbooks(t *testing.T) {
	if o := object(t, "", "info ../../data/xlsx/testdata/pandas.xlsx"); o["graphs"] != 3.0 || o["edges"] != 4.0 {
		t.Error(o)
	}
}
