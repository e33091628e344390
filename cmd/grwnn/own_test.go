package main

import (
	"encoding/csv"
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func save(t *testing.T, name, text string) { Must(0, os.WriteFile(name, []byte(text), 0o644))(t) }

// rows reads CSV, and keys each cell by its row's first and its column's name.
func rows(t *testing.T, text string) (cells map[string]string, order []string) {
	cells = map[string]string{}
	all := Must(csv.NewReader(strings.NewReader(text)).ReadAll())(t)
	for _, row := range all[1:] {
		order = append(order, row[0])
		for i, cell := range row {
			cells[row[0]+" "+all[0][i]] = cell
		}
	}
	return cells, order
}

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
	if len(o["folds"].([]any)) != 5 || o["accuracy_mean"] != 1.0 || o["accuracy_constant"] != 0.5 || !strings.Contains(o["folds_origin"].(string), "by clinic") {
		t.Error(o)
	}
	if o := object(t, "test_mae", "train edges.csv --group none --target dose"+small); o["test_rmse"].(float64) > 0.2 || o["constant_rmse"] != 0.5 {
		t.Error(o)
	}
	if stdout, _ := succeed(t, "reproduce figure1b --datasets edges.csv --group none --target dose"+small); !strings.Contains(stdout, "validation R²") {
		t.Error(stdout)
	}
	Must(os.Stat("out/figure1b-edges.png"))(t)

	succeed(t, "train edges.csv --group none --target state --out m.grwnn --preset paper"+small)
	succeed(t, "train edges.csv --group none --target state --out auto.grwnn"+small)
	save(t, "new_edges.csv", "graph,source,target,weight\np,1,2,1\nheavy,1,2,1000\nq,1,2,1\nodd,1,2,1\n")
	save(t, "new_nodes.csv", "Role,age,node,graph\ny,1,1,p\nx,1,2,p\nx,1,1,heavy\nx,1,2,heavy\nx,1,1,q\nx,1,2,q\nz,1,1,odd\nx,1,2,odd\n")
	stdout, _ := succeed(t, "predict m.grwnn new_edges.csv")
	cells, _ := rows(t, stdout)
	for key, want := range map[string]string{
		"p prediction": "<b>, tense", "q prediction": "'=calm", "q notices": "", "heavy prediction": "", "heavy outcome": "diverged", "odd notices": "training never saw role z",
	} {
		if got, has := cells[key]; got != want || !has || !strings.HasPrefix(cells["heavy safe_lambda"], "0.000") {
			t.Errorf("%s is not %q in\n%s", key, want, stdout)
		}
	}
	stdout, _ = succeed(t, "predict auto.grwnn new_edges.csv")
	if cells, _ = rows(t, stdout); cells["heavy outcome"] != "converged" || cells["p prediction"] != "<b>, tense" || cells["q prediction"] != "'=calm" {
		t.Error(stdout)
	}
	save(t, "new_nodes.csv", "age,node,graph\n1,1,p\n1,2,p\n")
	save(t, "new_edges.csv", "graph,source,target\np,1,2\n")
	if _, stderr, status := invoke(t.Context(), "predict m.grwnn new_edges.csv"); status != 1 || !strings.Contains(stderr, `no feature "role"`) {
		t.Error(stderr)
	}
	if got := object(t, "", "kernel edges.csv --lambda 0.1 --labels --normalise")["kernel"].([]any)[0].([]any); got[1].(float64) >= 0.9 {
		t.Error(got)
	} else {
		Near(t, "equal graphs", []float64{got[0].(float64), got[2].(float64)}, []float64{1, 1}, 1e-12)
	}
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
	cells, order := rows(t, stdout)
	if got := fmt.Sprint(order, cells["ethanol prediction"], cells["butane prediction"], cells["middle outcome"]); got != "[first ethanol middle butane last]alcoholalkaneunreadable" || !strings.Contains(stderr, "new.csv:4:") {
		t.Error(stdout, stderr)
	}
}
