package main

import (
	"encoding/csv"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/grwnn/grwnn/grwnn"
	. "github.com/grwnn/grwnn/internal/testenv"
)

func TestAChemistsJob(t *testing.T) {
	EmptyCache(t)
	t.Chdir(t.TempDir())
	text := "structure,amine,chloro\n"
	for size := range 10 {
		ring := "C1" + strings.Repeat("C", size+1) + "C1"
		text += fmt.Sprintf("N%s,1,0\nN%[1]sCl,1,1\nC%[1]sCl,0,1\nC%[1]s,0,\nO%[1]s,,0\n", ring)
	}
	save(t, "assays.csv", text)
	const flags = " --smiles structure --target amine,chloro --group scaffold --ensemble 2 --hidden-graphs 8 --hidden-vertices 3 --epochs 60 "
	o := object(t, "roc_auc_mean log_loss_mean settings", "cv assays.csv --folds 1"+flags)
	second := o["targets"].([]any)[1].(map[string]any)
	equal(t, "the second target's name", second["name"], "chloro")
	equal(t, "its ROC-AUC", second["roc_auc_mean"], 1.0)
	if got, constant := o["log_loss_mean"].(float64), o["log_loss_constant"].(float64); got > constant {
		t.Errorf("the log loss is %v, want at most the constant answer's %v", got, constant)
	}
	stdout, stderr := succeed(t, "train assays.csv --out m.grwnn"+flags)
	contains(t, stdout+stderr, "the preset auto and λ = 0.8", "mean test ROC-AUC", "\nchloro ", "(10 scaffolds)", "member 10 of 10")

	save(t, "new.smi", "NC1CCCC1 ../amine\nC1CC broken\nCC1CCCC1Cl ../AMINE\nC[Se]C selenide\n")
	stdout, stderr = succeed(t, "predict m.grwnn new.smi")
	cells, _ := rows(t, stdout)
	contains(t, stderr+cells["selenide notices"], "the preset auto and λ = 0.8", "the element Se (Se2)")
	hasCells(t, stdout, map[string]string{
		"../amine amine_prediction":  "1",
		"../amine chloro_prediction": "0",
		"../AMINE chloro_prediction": "1",
		"../amine smiles":            "NC1CCCC1",
		"broken smiles":              "C1CC",
	})
	if cells["../amine amine_spread"] == "" {
		t.Errorf("the ensemble gives no spread in\n%s", stdout)
	}

	const explain = "explain m.grwnn new.smi --target amine --out pictures --format svg"
	stdout, _ = succeed(t, explain)
	contains(t, stdout, "graph,target,vertex,contribution,prediction,margin,base,", "\nbroken,amine,,,,,,unreadable,")
	number := func(text string) float64 { return Must(strconv.ParseFloat(text, 64))(t) }
	atoms := Must(csv.NewReader(strings.NewReader(stdout)).ReadAll())(t)[1:7]
	sum, p := number(atoms[0][6]), number(cells["../amine amine_probability_1"])
	for _, atom := range atoms {
		sum += number(atom[3])
	}
	Near(t, "the base and the atoms' contributions", []float64{sum}, []float64{math.Log(p / (1 - p))}, 5e-3)
	pictures := Must(filepath.Glob("pictures/*.svg"))(t)
	equal(t, "the pictures", pictures, []string{"pictures/AMINE_amine.2.svg", "pictures/amine_amine.svg", "pictures/selenide_amine.svg"})
	succeed(t, explain)
	save(t, "pictures/selenide_amine.svg", "her own")
	refuses(t, explain, "would be lost")
	contains(t, string(Must(os.ReadFile("pictures/selenide_amine.svg"))(t)), "her own")
}

// writePaths writes paths of 2 to 11 vertices, each four times and numbered in two ways, with a label for each graph.
func writePaths(t *testing.T, dir string, label func(g int) string) {
	edges, labels := "graph,source,target\n", "graph,label\n"
	for g := range 40 {
		length := 1 + g%10
		for v := range length {
			v = (v + g/20) % length
			edges += fmt.Sprintf("g%d,%d,%d\n", g, v, v+1)
		}
		labels += fmt.Sprintf("g%d,%s\n", g, label(g))
	}
	Must(0, os.MkdirAll(dir, 0o755))(t)
	save(t, dir+"/edges.csv", edges)
	save(t, dir+"/labels.csv", labels)
}

func parity(even, odd string) func(int) string {
	return func(g int) string { return []string{even, odd}[g%2] }
}

func TestOnlyWhatTheUserMustActOnGetsANotice(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	writePaths(t, "p", func(g int) string { return map[bool]string{true: "active", false: "inactive"}[g < 4] })
	stdout, stderr := succeed(t, "cv p --model wl")
	contains(t, stdout, "wl with the preset paper", "by identical graphs", `PR-AUC for "active"`)
	contains(t, stderr, `0 of 4 in the class "active"`)
	if notices := strings.Count(stderr, "Notice:"); notices != 1 {
		t.Errorf("%d notices in\n%s", notices, stderr)
	}
	_, stderr = succeed(t, "train p --model wl --seed 3 --weight= --patience 0")
	contains(t, stderr, "--seed is not used", "--patience is not used")

	labels := "graph,label,fold\n"
	for g := range 40 {
		labels += fmt.Sprintf("g%d,%d,%d\n", g, g%2, g/10)
	}
	save(t, "p/labels.csv", labels)
	_, stderr = succeed(t, "cv p --model wl")
	contains(t, stderr, "40 of the 40 test graphs have an identical twin in another fold", "--group graph")
}

func TestARecordOfOtherClassNamesIsNotUsedForNamedWeights(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	writePaths(t, "ab", parity("a", "b"))
	writePaths(t, "bc", parity("b", "c"))
	for weights, want := range map[string]string{"b=50": "computed just now", "balanced": "recorded earlier"} {
		succeed(t, "cv ab --folds 1 --class-weights "+weights+tiny)
		contains(t, object(t, "", "cv bc --folds 1 --class-weights "+weights+tiny)["caption"].(string), want)
	}
}

func TestAShippedRecordIsNotPassedOffAsCalibrated(t *testing.T) {
	if _, err := os.Stat(filepath.Join(os.Getenv("GRWNN_DATA"), "splits", "MUTAG_splits.json")); err != nil {
		t.Skip("GRWNN_DATA lacks MUTAG's published folds")
	}
	EmptyCache(t)
	stdout, stderr := succeed(t, "cv MUTAG --json")
	contains(t, stdout+stderr, "recorded earlier", "10 of the 10 trainings are not calibrated")
	lacks(t, stdout, "log_loss")
}

// onEpoch is a standard error that acts when the training reports its progress.
type onEpoch struct {
	strings.Builder
	act func()
}

func (w *onEpoch) Write(text []byte) (int, error) {
	if strings.Contains(string(text), "epoch 1 of") {
		w.act()
	}
	return w.Builder.Write(text)
}

func TestTrainLosesNeitherAFileNorItsResult(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	writePaths(t, "p", parity("a", "b"))
	before := Must(os.ReadFile("p/labels.csv"))(t)
	refuses(t, "train p/edges.csv --out models/", "name a file")
	refuses(t, "train p/edges.csv --out p/edges.csv", "not a saved model")
	refuses(t, "train p/edges.csv --out p/labels.csv", "not a saved model")
	refuses(t, "train p/edges.csv --out "+strings.Repeat("long", 100), "cannot save")
	if !slices.Equal(Must(os.ReadFile("p/labels.csv"))(t), before) {
		t.Error("an input was replaced")
	}
	succeed(t, "train p --model wl --out m.grwnn")
	succeed(t, "train p --model wl --out m.grwnn")

	var stdout strings.Builder
	stderr := &onEpoch{act: func() { Must(0, os.MkdirAll("late.grwnn", 0o755))(t) }}
	status := run(t.Context(), strings.Fields("train p --out late.grwnn"+tiny), &stdout, stderr)
	rescued := regexp.MustCompile(`the model is in (.+) instead`).FindStringSubmatch(stderr.String())
	equal(t, "the status", status, 1)
	contains(t, stdout.String(), "test accuracy")
	if rescued == nil {
		t.Fatalf("the message does not say where the model is:\n%s", stderr)
	}
	equal(t, "the rescued model's epochs", len(Must(grwnn.Load(rescued[1]))(t).Report.Epochs), 2)
}

func TestTrainNamesItsScoresAndItsFailures(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	writePaths(t, "values", func(g int) string { return fmt.Sprint(g, ".5") })
	stdout, _ := succeed(t, "train values --fold 0"+tiny)
	contains(t, stdout, "validation R²", "test R²")
	for _, command := range []string{"train", "cv --folds 2"} {
		text, _ := succeed(t, command+" values"+tiny)
		asJSON, _ := succeed(t, command+" values --json"+tiny)
		lacks(t, text+asJSON, "accuracy")
		contains(t, asJSON, "r2")
	}

	writePaths(t, "huge", parity("a", "b"))
	vertices := "graph,vertex,mass\n"
	for g := range 40 {
		for v := range 2 + g%10 {
			vertices += fmt.Sprintf("g%d,%d,%de37\n", g, v, v-5)
		}
	}
	save(t, "huge/vertices.csv", vertices)
	refuses(t, "train huge --model gin --layers 1 --batch 64 --epochs 2", ": scale the features")
}
