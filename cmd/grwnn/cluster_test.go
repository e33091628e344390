package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// search is the paper's protocol on two folds, with a grid of two: 4 trials and 6 final trainings.
const search = " table1 --level paper --datasets MUTAG --models grwnn --folds 2 --width 8" + tiny

func counts(status map[string]any) string {
	return fmt.Sprintf("%v done, %v under way, %v failed, %v missing", status["done"], status["running"].(float64)+status["queued"].(float64), status["failed"], status["missing"])
}

// numbers returns the files of numbers that a reproduction of Table 1 wrote.
func numbers(t *testing.T, dir string) (text string) {
	for _, name := range Must(filepath.Glob(filepath.Join(dir, "*.csv")))(t) {
		text += string(Must(os.ReadFile(name))(t))
	}
	if !strings.Contains(text, "MUTAG,grwnn,paper,1,") {
		t.Fatal("no fold's score in", text)
	}
	return text
}

// locally computes the search in one process with a new cache.
func locally(t *testing.T) string {
	Offline(t)
	out := t.TempDir()
	succeed(t, "reproduce"+search+"--out", out)
	return numbers(t, out)
}

func TestShardsOnTwoMachinesMergeIntoTheLocalResult(t *testing.T) {
	want := locally(t)
	var caches [2]string
	for i := range caches {
		EmptyCache(t)
		caches[i] = os.Getenv("GRWNN_CACHE")
	}
	for _, states := range []string{"2 done, 0 under way, 0 failed, 8 missing", "7 done, 0 under way, 0 failed, 3 missing"} {
		for i, dir := range caches {
			t.Setenv("GRWNN_CACHE", dir)
			succeed(t, fmt.Sprintf("reproduce%s--shard %d/2", search, i+1))
			if got := counts(object(t, "", "runs status"+search)); got != states {
				t.Fatalf("machine %d has %s, want %s", i, got, states)
			}
		}
		succeed(t, "runs merge", caches[0])
		t.Setenv("GRWNN_CACHE", caches[0])
		succeed(t, "runs merge", filepath.Join(caches[1], "records"))
	}
	out := t.TempDir()
	stdout, _ := succeed(t, "reproduce"+search+"--out", out)
	lacks(t, stdout, "just now")
	equal(t, "the shards' numbers", numbers(t, out), want)

	// A damaged record is named and left out, and one in the cache is mended.
	files := Must(filepath.Glob(filepath.Join(caches[1], "records", "*")))(t)
	Must(0, os.Truncate(files[0], 50))(t)
	Must(0, os.Truncate(filepath.Join(caches[0], "records", filepath.Base(files[1])), 50))(t)
	stdout = refuses(t, "runs merge", files[0], caches[1])
	contains(t, stdout, "1 records added, 8 were here")
}

func TestAFailedRunIsShownWithItsReason(t *testing.T) {
	Offline(t)
	const impossible = " table1 --models grwnn --folds 1 --choose-by rmse" + tiny
	refuses(t, "reproduce"+impossible+"--shard 0/1", "rmse")
	stdout, _ := succeed(t, "runs status"+impossible)
	contains(t, stdout, "Failed: grwnn on MUTAG, fold 0: ", "rmse")
}

func TestWhatCannotBeSharedIsRefused(t *testing.T) {
	Offline(t)
	t.Chdir(t.TempDir())
	t.Setenv("PATH", "")
	for line, want := range map[string]string{
		"reproduce --shard 3/2":          "must be I/N",
		"reproduce --shard 0/0":          "must be I/N",
		"reproduce --slurm --shard 0/2":  "exclude each other",
		"reproduce -- --time=1":          "need --slurm",
		"reproduce --slurm -- --array=1": "set by this command",
		"reproduce table5 --slurm":       "times one machine",
		"reproduce --shard 0/2 --fresh":  "neither fresh",
		"reproduce --slurm":              "ENZYMES is not in GRWNN_DATA",
		"reproduce table1 --slurm":       "scontrol is not on the PATH",
		"runs merge .":                   "holds no records",
		"runs stats":                     "unknown command",
	} {
		refuses(t, line, want)
	}
}
