package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// triangle writes a dataset of one triangle, with its edges listed one way round.
func triangle(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range map[string]string{"A": "1,2\n2,3\n3,1\n", "graph_indicator": "1\n1\n1\n", "node_labels": "1\n2\n3\n"} {
		Must(0, os.WriteFile(filepath.Join(dir, "T_"+name+".txt"), []byte(text), 0o644))(t)
	}
	return dir
}

func TestInfoKernelAndDoctor(t *testing.T) {
	Offline(t)
	info := object(t, "graphs vertices classes features max_degree spectral_radius", "info mutag")
	equal(t, "MUTAG's edges", info["edges"], 3721.0)
	for flags, want := range map[string]float64{"": 9 / (1 - 0.4), "--labels": 3 / (1 - 0.2), "--directed": 9 / (1 - 0.1)} {
		got := object(t, "backend", "kernel --lambda 1/10 "+flags, triangle(t))["kernel"].([]any)[0].([]any)[0].(float64)
		Near(t, flags, []float64{got}, []float64{want}, 1e-12)
	}
	stdout, _ := succeed(t, "kernel --lambda 0.01 MUTAG", triangle(t))
	startsWith(t, stdout, "graph,1\n1,")
	equal(t, "the matrix's lines", strings.Count(stdout, "\n"), 189)

	doctor := object(t, "findings", "doctor --check --models grwnn")
	startsWith(t, doctor["backend"].(string), "xla:")
	equal(t, "the checks against the exact kernel", strings.Count(fmt.Sprint(doctor), "of the exact ones"), 3)
}

func TestTrainPredictEmbedAndCV(t *testing.T) {
	Offline(t)
	model := filepath.Join(t.TempDir(), "new folder", "m.grwnn")
	trained := object(t, "backend seconds_per_epoch compile_seconds train_loss test_accuracy", "train MUTAG --fold 1"+tiny+"--out", model)
	predictions := object(t, "backend", "predict", model, "MUTAG")["predictions"].([]any)
	equal(t, "the number of predictions", len(predictions), 188)
	if got := predictions[0]; got != "1" && got != "-1" {
		t.Errorf("the first prediction is %v, want 1 or -1", got)
	}
	stdout, _ := succeed(t, "embed", model, "MUTAG")
	startsWith(t, stdout, "graph,k0,k1,k2,k3,outcome,safe_lambda,notices\n1,")

	folds := object(t, "accuracy_mean accuracy_std backend", "cv MUTAG --level quick"+tiny)["folds"].([]any)
	equal(t, "the number of folds", len(folds), 3)
	Near(t, "the accuracy of fold 1", []float64{folds[1].(float64)}, []float64{trained["test_accuracy"].(float64)}, 1e-6)

	measured := object(t, "results", "bench MUTAG"+tiny)["results"].([]any)[0].(map[string]any)
	for _, key := range []string{"seconds_per_epoch", "compile_seconds", "first_epoch_seconds", "mean_iterations", "peak_bytes"} {
		if value, _ := measured[key].(float64); value <= 0 {
			t.Errorf("bench gives no %s: %v", key, measured)
		}
	}
	stdout, _ = succeed(t, "bench MUTAG --markdown"+tiny)
	contains(t, stdout, "| --- |\n| MUTAG | ", "grwnn bench MUTAG")

	refuses(t, "train MUTAG --lambda 50"+tiny, "--lambda 0.12 converges")
	refuses(t, "cv MUTAG --lambda 50 --folds 1"+tiny, "--lambda 0.12 converges")
	succeed(t, "train MUTAG --lambda 0.12"+tiny)
}

func TestReproduceOffline(t *testing.T) {
	Offline(t)
	for line, want := range map[string][]string{
		"reproduce --recorded": {"figure1b", "figure2"}, "reproduce figure2 --level standard": {"figure2"},
		"reproduce figure1b" + tiny: {"figure1b", "figure1b-MUTAG"},
	} {
		dir := t.TempDir()
		stdout, stderr := succeed(t, line, "--out", dir)
		equal(t, line+": the number of files", len(Must(os.ReadDir(dir))(t)), 7*len(want))
		contains(t, stdout, "recorded earlier")
		for _, name := range want {
			for _, extension := range []string{".svg", ".png", ".pdf", ".csv", ".md", ".tex"} {
				Must(os.Stat(filepath.Join(dir, name+extension)))(t)
			}
		}
		trains := strings.Contains(line, "figure1b")
		equal(t, line+": whether MUTAG stands in", strings.Contains(stderr, "MUTAG stands in"), trains)
		equal(t, line+": whether runs were computed", strings.Contains(stdout, "computed just now"), trains)
	}
}

func TestMistakesGetAMessage(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"train MUTAG --dropout -1":                    "0 or a positive number",
		"train MUTAG --model rwnn2 --lambda 0.1":      "rwnn2 has no setting lambda",
		"frobnicate":                                  "unknown command",
		"info":                                        "usage: grwnn info SOURCE",
		"info MUTAG --nope":                           "unknown flag",
		"info nowhere":                                "neither a file",
		"info ENZYMES":                                "GRWNN_DATA",
		"kernel MUTAG":                                "lambda",
		"kernel MUTAG --lambda 1/5":                   "must be below 0.1386",
		"train MUTAG --lambda 0":                      "positive number",
		"train MUTAG --lambda 1/0":                    "positive number",
		"train MUTAG --epochs 0":                      "above zero",
		"train MUTAG --fold 10":                       "no fold 10",
		"train MUTAG --dropout 2":                     "dropout is 2",
		"train MUTAG --out .":                         "cannot save",
		"cv MUTAG --level full":                       "quick, standard or paper",
		"cv MUTAG --folds 11":                         "no fold 10",
		"reproduce table9":                            "no exhibit",
		"reproduce --recorded --level paper --seed 7": "not recorded",
		"predict nothing MUTAG":                       "no such file",
		"lab extra":                                   "after --",
	} {
		stdout := refuses(t, line, want)
		equal(t, line+": the standard output", stdout, "")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, stderr, status := invoke(ctx, "cv MUTAG")
	equal(t, "the status after an interrupt", status, 130)
	contains(t, stderr, "Interrupted")
}
