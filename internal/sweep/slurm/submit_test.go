package slurm

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	. "github.com/grwnn/grwnn/internal/testenv"
)

// remoteSlurm stands in for a cluster called far, on which a user may submit arrays of 3 tasks at most.
// It returns a function that reads the command lines that sbatch accepted.
func remoteSlurm(t *testing.T) (accepted func() []string) {
	dir := t.TempDir()
	log := filepath.Join(dir, "accepted")
	for name, script := range map[string]string{
		"scontrol": `[ "$1" = --clusters=far ] && echo "MaxArraySize = 1001"`,
		"squeue":   `[ "$1" = --clusters=far ] && printf 'CLUSTER: far\n7_0\n7_1\n'; exit 0`,
		"sbatch": `case "$*" in *--array=0-[3-9]*) echo "sbatch: error: AssocMaxSubmitJobLimit" >&2; exit 1;; esac
			echo "$*" >> ` + log + `; case "$*" in *grwnn-first*) echo "7;far";; *) echo "8;far";; esac`,
	} {
		Must(0, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))(t)
	}
	t.Setenv("PATH", dir)
	t.Setenv("GRWNN_CACHE", t.TempDir())
	return func() []string { return strings.Split(string(Must(os.ReadFile(log))(t)), "\n") }
}

func TestARemoteClusterWithALimitOnSubmittedJobs(t *testing.T) {
	accepted := remoteSlurm(t)
	var jobs []Job
	for i := range 8 {
		jobs = append(jobs, Job{Key: fmt.Sprint("key", i)})
	}
	jobs = append(jobs, Job{Final: true})
	arrays := Must(Submit(t.Context(), jobs, Request{Options: []string{"-M", "far,near", "--dependency", "afterok:5"}}))(t)
	want := []Array{
		{ID: "7", Cluster: "far", Shards: 2, Indices: []int{0, 1}},
		{ID: "8", Cluster: "far", Final: true, Shards: 9, Indices: []int{8}},
	}
	if !reflect.DeepEqual(arrays, want) {
		t.Errorf("got the arrays %+v, want %+v", arrays, want)
	}
	if final := accepted()[1]; !strings.Contains(final, "--clusters=far --dependency=afterok:5,afterany:7 ") {
		t.Errorf("the final array was submitted with %q, want the first's cluster and both dependencies", final)
	}
	for i, s := range Must(Statuses(t.Context(), jobs))(t)[:8] {
		if s.State != Queued {
			t.Errorf("job %d is %s, want %s", i, s.State, Queued)
		}
	}
}

func TestEveryWayOfAskingForAGPU(t *testing.T) {
	for options, want := range map[string]bool{
		"-G 1": true, "--gpus-per-task=1": true, "--gres gpu:a100:1": true, "--tres-per-task=cpu=4,gres/gpu=1": true,
		"--tres-per-task=cpu=4": false, "--partition=gpu": false,
	} {
		if got := WantsGPU(strings.Fields(options)); got != want {
			t.Errorf("%s: got %v, want %v", options, got, want)
		}
	}
	for variable, want := range map[string]bool{
		"SBATCH_GPUS=1": true, "SBATCH_GPUS_PER_NODE=2": true, "SBATCH_GRES=gpu:1": true, "SBATCH_TRES_PER_TASK=gres/gpu:1": true,
		"SBATCH_GPUS=": false, "SBATCH_GRES=tmp:1G": false,
	} {
		t.Run(variable, func(t *testing.T) {
			name, value, _ := strings.Cut(variable, "=")
			t.Setenv(name, value)
			if got := WantsGPU(nil); got != want {
				t.Errorf("got %v, want %v", got, want)
			}
		})
	}
}

func TestATaskWithAGPUHasRunsThatFillIt(t *testing.T) {
	accepted := remoteSlurm(t)
	var jobs []Job
	for i := range 70 {
		jobs = append(jobs, Job{Key: fmt.Sprint("key", i)})
	}
	Must(Submit(t.Context(), jobs, Request{Options: []string{"-M", "far", "--gpus=1"}, Concurrent: 2}))(t)
	if line := accepted()[0]; !strings.Contains(line, " --array=0-2%2 ") || !strings.Contains(line, " 3x32 ") {
		t.Errorf("sbatch got %q, want three tasks of 32 runs, two at a time", line)
	}
	var second Shard
	Must(0, second.Set("1/3x32"))(t)
	for position, status := range Must(Statuses(t.Context(), jobs))(t) {
		if want := 32 <= position && position < 64; second.Has(position) != want {
			t.Errorf("the second task has job %d: %v", position, !want)
		}
		if isInLiveTask := position < 64; (status.State == Queued) != isInLiveTask {
			t.Errorf("job %d is %s", position, status.State)
		}
	}
}
