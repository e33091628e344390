package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestFromOwnTablesToPredictions(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	edges, nodes, labels := "graph,source,target\n", "graph,node,role\n", "graph,clinic,state,dose\n"
	for g := range 40 {
		edges += fmt.Sprintf("g%d,a,b\n", g)
		nodes += fmt.Sprintf("g%d,a,x\ng%[1]d,b,%s\n", g, []string{"x", "y"}[g%2])
		labels += fmt.Sprintf("g%d,c%d,%s,%d.5\n", g, g/8, []string{"=calm", `"<b>, tense"`}[g%2], g%2)
	}
	save(t, "edges.csv", edges)
	save(t, "nodes.csv", nodes)
	save(t, "labels.csv", labels)
	const small = " --hidden-graphs 4 --hidden-vertices 3 --epochs 30 --learning-rate 0.02 "

	o := object(t, "roc_auc_mean pr_auc_constant balanced_accuracy_std", "cv edges.csv --target state --group clinic,none"+small)
	equal(t, "the number of folds", len(o["folds"].([]any)), 5)
	equal(t, "the accuracy", o["accuracy_mean"], 1.0)
	equal(t, "a constant answer's accuracy", o["accuracy_constant"], 0.5)
	contains(t, o["folds_origin"].(string), "by clinic")

	o = object(t, "test_mae", "train edges.csv --group none --target dose"+small)
	if got := o["test_rmse"].(float64); got > 0.2 {
		t.Errorf("the RMSE is %v, want at most 0.2", got)
	}
	equal(t, "a constant answer's RMSE", o["constant_rmse"], 0.5)

	stdout, _ := succeed(t, "reproduce figure1b --datasets edges.csv --group none --target dose"+small)
	contains(t, stdout, "validation R²")
	Must(os.Stat("out/figure1b-edges.png"))(t)

	succeed(t, "train edges.csv --group none --target state --out m.grwnn --preset paper"+small)
	succeed(t, "train edges.csv --group none --target state --out auto.grwnn"+small)
	save(t, "new_edges.csv", "graph,source,target,weight\np,1,2,1\nheavy,1,2,1000\nq,1,2,1\nodd,1,2,1\n")
	save(t, "new_nodes.csv", "Role,age,node,graph\ny,1,1,p\nx,1,2,p\nx,1,1,heavy\nx,1,2,heavy\nx,1,1,q\nx,1,2,q\nz,1,1,odd\nx,1,2,odd\n")
	stdout, _ = succeed(t, "predict m.grwnn new_edges.csv")
	hasCells(t, stdout, map[string]string{
		"p prediction":     "<b>, tense",
		"q prediction":     "'=calm",
		"q notices":        "",
		"heavy prediction": "",
		"heavy outcome":    "diverged",
		"odd notices":      "training never saw role z",
	})
	cells, _ := rows(t, stdout)
	startsWith(t, cells["heavy safe_lambda"], "0.000")

	stdout, _ = succeed(t, "predict auto.grwnn new_edges.csv")
	hasCells(t, stdout, map[string]string{"heavy outcome": "converged", "p prediction": "<b>, tense", "q prediction": "'=calm"})

	save(t, "new_nodes.csv", "age,node,graph\n1,1,p\n1,2,p\n")
	save(t, "new_edges.csv", "graph,source,target\np,1,2\n")
	refuses(t, "predict m.grwnn new_edges.csv", `no feature "role"`)

	first := object(t, "", "kernel edges.csv --lambda 0.1 --labels --normalise")["kernel"].([]any)[0].([]any)
	if got := first[1].(float64); got >= 0.9 {
		t.Errorf("the kernel of different graphs is %v, want below 0.9", got)
	}
	Near(t, "the kernel of equal graphs", []float64{first[0].(float64), first[2].(float64)}, []float64{1, 1}, 1e-12)
}

func TestAMoleculeThatDoesNotParseKeepsItsRow(t *testing.T) {
	EmptyCache(t)
	t.Chdir(t.TempDir())
	text := "smiles,label\n"
	for n := range 10 {
		text += strings.Repeat("C", n+1) + ",alkane\n" + strings.Repeat("C", n+1) + "O,alcohol\n"
	}
	save(t, "known.csv", text)
	save(t, "new.csv", "name,smiles\nfirst,C1CC\nethanol,CCO\nmiddle,xx\nbutane,CCCC\nlast,)\n")
	succeed(t, "train known.csv --out m.grwnn --hidden-graphs 4 --hidden-vertices 3 --epochs 60 --learning-rate 0.02")
	stdout, stderr := succeed(t, "predict m.grwnn new.csv")
	_, order := rows(t, stdout)
	equal(t, "the rows", order, []string{"first", "ethanol", "middle", "butane", "last"})
	hasCells(t, stdout, map[string]string{"ethanol prediction": "alcohol", "butane prediction": "alkane", "middle outcome": "unreadable"})
	contains(t, stderr, "new.csv:4:")
}
