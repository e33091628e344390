//go:build slurm

package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

const slurmConf = `ClusterName=test
SlurmctldHost=%[2]s(127.0.0.1)
SlurmctldPort=%[3]d
SlurmdPort=%[4]d
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=%[5]s
SlurmdUser=%[5]s
AuthInfo=socket=%[1]s/munge
StateSaveLocation=%[1]s
SlurmdSpoolDir=%[1]s
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
MaxArraySize=3
NodeName=node NodeHostname=%[2]s NodeAddr=127.0.0.1 CPUs=1
PartitionName=other Nodes=node
`

func freePort(t *testing.T) int {
	listener := Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}

// startSlurm starts a cluster of its own, which runs one task at a time and has no default partition.
func startSlurm(t *testing.T) {
	t.Setenv("PATH", os.Getenv("PATH")+":/usr/sbin")
	for _, program := range []string{"munged", "slurmctld", "slurmd", "sbatch"} {
		if _, err := exec.LookPath(program); err != nil && os.Getenv("CI") == "" {
			t.Skipf("%s is not installed; on Debian: apt-get install munge slurmctld slurmd slurm-client", program)
		}
	}
	dir := Must(os.MkdirTemp("", "slurm"))(t) // a socket's path must be short
	t.Cleanup(func() { os.RemoveAll(dir) })
	host, _, _ := strings.Cut(Must(os.Hostname())(t), ".")
	save(t, dir+"/slurm.conf", fmt.Sprintf(slurmConf, dir, host, freePort(t), freePort(t), Must(user.Current())(t).Username))
	Must(0, os.WriteFile(dir+"/key", []byte(rand.Text()+rand.Text()), 0o600))(t)
	t.Setenv("SLURM_CONF", dir+"/slurm.conf")
	daemon := func(program string, args ...string) {
		ctx, stop := context.WithCancel(context.Background())
		var log strings.Builder
		cmd := exec.CommandContext(ctx, program, args...)
		cmd.Stderr, cmd.WaitDelay, cmd.Cancel = &log, 10*time.Second, func() error { return cmd.Process.Signal(syscall.SIGTERM) }
		Must(0, cmd.Start())(t)
		t.Cleanup(func() {
			stop()
			if _ = cmd.Wait(); t.Failed() {
				t.Log(program, log.String())
			}
		})
	}
	daemon("munged", "--foreground", "--force", "--socket", dir+"/munge", "--key-file", dir+"/key", "--pid-file", dir+"/munged.pid", "--seed-file", dir+"/seed")
	await(t, "munge listens", func() bool { _, err := os.Stat(dir + "/munge"); return err == nil })
	daemon("slurmctld", "-D")
	daemon("slurmd", "-D", "-N", "node")
	await(t, "the node is up", func() bool {
		state, _ := exec.CommandContext(t.Context(), "sinfo", "--noheader", "--format=%t").Output()
		return string(state) == "idle\n"
	})
}

func TestSlurmWithAKilledTaskGivesTheLocalResult(t *testing.T) {
	startSlurm(t)
	program := filepath.Join(t.TempDir(), "grwnn")
	call(t, "go", "build", "-o", program, ".")
	var want string
	t.Run("locally", func(t *testing.T) { want = locally(t) })

	work := filepath.Join(t.TempDir(), "it's 100% $mine")
	Must(0, os.Mkdir(work, 0o755))(t)
	t.Chdir(work)
	t.Setenv("GRWNN_CACHE", "cache")
	t.Setenv("GRWNN_DATA", "")
	// Pip, which prefers the name in lower case, fails only in a task. MUTAG's folds are to be had nowhere.
	t.Setenv("https_proxy", cmp.Or(os.Getenv("https_proxy"), os.Getenv("HTTPS_PROXY")))
	t.Setenv("HTTPS_PROXY", "http://127.0.0.1:1")
	submit := func(options string) (output string, ids []string) {
		output = call(t, program, strings.Fields("reproduce"+search+"--slurm -- --partition other --export=ALL,PIP_NO_INDEX=1 "+options)...)
		for _, match := range regexp.MustCompile(`array (\d+)`).FindAllStringSubmatch(output, -1) {
			ids = append(ids, match[1])
		}
		return output, ids
	}
	expect := func(want string) (status map[string]any) {
		t.Helper()
		Must(0, json.Unmarshal([]byte(call(t, program, "runs", "status", "--json")), &status))(t)
		if counts(status) != want {
			t.Fatalf("%v, want %s", status, want)
		}
		return status
	}
	drain := func(names string) {
		await(t, "no task is left of "+names, func() bool { return call(t, "squeue", "--noheader", "--name", names) == "" })
	}

	output, ids := submit("--hold")
	if _, fetched := backend.CPUPlugin.Find(); !fetched {
		t.Fatal("the plugin was not fetched before the submission")
	}
	if len(ids) != 2 || strings.Count(output, "3 tasks") != 2 {
		t.Fatalf("got %q, want two arrays of 3 tasks", output)
	}
	expect("0 done, 10 under way, 0 failed, 0 missing")
	finalsWaitFor := call(t, "squeue", "--noheader", "--format=%E", "--jobs", ids[1])
	contains(t, finalsWaitFor, "afterany:"+ids[0])
	if output, again := submit(""); len(again) > 0 {
		t.Fatalf("got %q, want nothing submitted again", output)
	}

	call(t, "scontrol", "release", ids[0]+"_1")
	await(t, "task 1 trains", func() bool { return len(Must(filepath.Glob("cache/attempts/*.txt"))(t)) > 0 })
	call(t, "scancel", "--signal=KILL", "--full", ids[0]+"_1")
	call(t, "scontrol", "release", ids[0]+"_[0,2]")
	drain("grwnn-first")
	call(t, "scancel", ids[1])
	drain("grwnn-final")
	failure := expect("3 done, 0 under way, 1 failed, 6 missing")["failures"].([]any)[0].(map[string]any)
	equal(t, "the failed task's log", filepath.Base(failure["log"].(string)), ids[0]+"_1.log")

	if output, ids = submit(""); len(ids) != 2 || !strings.Contains(output, "with 1 task for the runs") {
		t.Fatalf("got %q, want two arrays, the first of 1 task", output)
	}
	drain("grwnn-first,grwnn-final")
	expect("10 done, 0 under way, 0 failed, 0 missing")
	_, ids = submit("")
	equal(t, "the arrays once all is done", len(ids), 0)
	equal(t, "Slurm's numbers", numbers(t, "out"), want)
}
