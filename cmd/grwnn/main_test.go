package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

func invoke(ctx context.Context, line string, more ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	status = run(ctx, append(strings.Fields(line), more...), &out, &errs)
	return out.String(), errs.String(), status
}

func succeed(t *testing.T, line string, more ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, status := invoke(t.Context(), line, more...)
	if status != 0 {
		t.Fatalf("grwnn %s: %s", line, stderr)
	}
	return stdout, stderr
}

// object runs a command with --json, and checks that it has the keys.
func object(t *testing.T, keys, line string, more ...string) (o map[string]any) {
	t.Helper()
	stdout, _ := succeed(t, line, append(more, "--json")...)
	Must(0, json.Unmarshal([]byte(stdout), &o))(t)
	for key := range strings.FieldsSeq(keys) {
		if o[key] == nil {
			t.Errorf("grwnn %s: no %s in %s", line, key, stdout)
		}
	}
	return o
}

// triangle writes a dataset of one triangle, with its edges listed one way round.
func triangle(t *testing.T) string {
	dir := t.TempDir()
	for name, text := range map[string]string{"A": "1,2\n2,3\n3,1\n", "graph_indicator": "1\n1\n1\n", "node_labels": "1\n2\n3\n"} {
		Must(0, os.WriteFile(filepath.Join(dir, "T_"+name+".txt"), []byte(text), 0o644))(t)
	}
	return dir
}

const tiny = " --hidden-graphs 4 --hidden-vertices 3 --epochs 2 --batch 200 "

func TestInfoKernelAndDoctor(t *testing.T) {
	Offline(t)
	if o := object(t, "graphs vertices classes features max_degree spectral_radius", "info mutag"); o["edges"] != 3721.0 {
		t.Error(o)
	}
	for flags, want := range map[string]float64{"": 9 / (1 - 0.4), "--labels": 3 / (1 - 0.2), "--directed": 9 / (1 - 0.1)} {
		got := object(t, "backend", "kernel --lambda 1/10 "+flags, triangle(t))["kernel"].([]any)[0].([]any)[0].(float64)
		Near(t, flags, []float64{got}, []float64{want}, 1e-12)
	}
	if stdout, _ := succeed(t, "kernel --lambda 0.01 MUTAG", triangle(t)); !strings.HasPrefix(stdout, "graph,1\n1,") || strings.Count(stdout, "\n") != 189 {
		t.Errorf("%.100s", stdout)
	}
	if o := object(t, "findings", "doctor --check --models grwnn"); !strings.HasPrefix(o["backend"].(string), "xla:") || strings.Count(fmt.Sprint(o), "of the exact ones") != 3 {
		t.Error(o)
	}
}

func TestTrainPredictEmbedAndCV(t *testing.T) {
	Offline(t)
	model := filepath.Join(t.TempDir(), "new folder", "m.grwnn")
	trained := object(t, "backend seconds_per_epoch compile_seconds train_loss test_accuracy", "train MUTAG --fold 1"+tiny+"--out", model)
	if got := object(t, "backend", "predict", model, "MUTAG")["predictions"].([]any); len(got) != 188 || got[0] != "1" && got[0] != "-1" {
		t.Error(got)
	}
	if stdout, _ := succeed(t, "embed", model, "MUTAG"); !strings.HasPrefix(stdout, "graph,k0,k1,k2,k3,outcome,safe_lambda,notices\n1,") {
		t.Errorf("%.100s", stdout)
	}
	folds := object(t, "accuracy_mean accuracy_std backend", "cv MUTAG --level quick"+tiny)["folds"].([]any)
	Near(t, "fold 1 of 3", []float64{folds[1].(float64), float64(len(folds))}, []float64{trained["test_accuracy"].(float64), 3}, 1e-6)
	measured := object(t, "results", "bench MUTAG"+tiny)["results"].([]any)[0].(map[string]any)
	for _, key := range []string{"seconds_per_epoch", "compile_seconds", "first_epoch_seconds", "mean_iterations", "peak_bytes"} {
		if value, _ := measured[key].(float64); value <= 0 {
			t.Errorf("bench gives no %s: %v", key, measured)
		}
	}
	if stdout, _ := succeed(t, "bench MUTAG --markdown"+tiny); !strings.Contains(stdout, "| --- |\n| MUTAG | ") || !strings.Contains(stdout, "grwnn bench MUTAG") {
		t.Error(stdout)
	}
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
		if len(Must(os.ReadDir(dir))(t)) != 7*len(want) || !strings.Contains(stdout, "recorded earlier") {
			t.Errorf("%s: %v\n%s", line, Must(os.ReadDir(dir))(t), stdout)
		}
		for _, name := range want {
			for _, extension := range []string{".svg", ".png", ".pdf", ".csv", ".md", ".tex"} {
				Must(os.Stat(filepath.Join(dir, name+extension)))(t)
			}
		}
		if live := strings.Contains(line, "figure1b"); live != strings.Contains(stderr, "MUTAG stands in") || live != strings.Contains(stdout, "computed just now") {
			t.Errorf("%s: %s%s", line, stdout, stderr)
		}
	}
}

func TestMistakesGetAMessage(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	for line, want := range map[string]string{
		"frobnicate": "unknown command", "info": "usage: grwnn info SOURCE", "info MUTAG --nope": "unknown flag", "info nowhere": "neither a file",
		"info ENZYMES": "GRWNN_DATA", "kernel MUTAG": "lambda", "kernel MUTAG --lambda 1/5": "must be below 0.1386",
		"train MUTAG --lambda 0": "positive number", "train MUTAG --lambda 1/0": "positive number", "train MUTAG --epochs 0": "above zero",
		"train MUTAG --fold 10": "no fold 10", "train MUTAG --dropout 2": "dropout is 2", "train MUTAG --out .": "cannot save",
		"cv MUTAG --level full": "quick, standard or paper", "cv MUTAG --folds 11": "no fold 10", "reproduce table9": "no exhibit",
		"reproduce --recorded --level paper --seed 7": "not recorded", "predict nothing MUTAG": "no such file", "lab extra": "after --",
	} {
		if stdout, stderr, status := invoke(t.Context(), line); status != 1 || stdout != "" || !strings.Contains(stderr, want) {
			t.Errorf("grwnn %s: status %d, %q, want %q", line, status, stderr, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, stderr, status := invoke(ctx, "cv MUTAG"); status != 130 || !strings.Contains(stderr, "Interrupted") {
		t.Error(status, stderr)
	}
}
