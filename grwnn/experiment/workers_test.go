package experiment

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

// twoCores returns MUTAG, where two runs can have a processor each.
func twoCores(t *testing.T) *Subject {
	Offline(t)
	if backend.Cores < 2 || Must(backend.Open(t.Context()))(t).Label != backend.CPU {
		t.Skip("this needs XLA on two cores")
	}
	return Must(Load(t.Context(), "MUTAG", data.ReadOptions{}))(t)
}

func TestOnlyLongSweepsOfTheCommandGetProcesses(t *testing.T) {
	subject, allowed := twoCores(t), worker.Allow(t.Context())
	long, short := grwnn.Settings{Epochs: 1000}, grwnn.Settings{Epochs: 40}
	huge := grwnn.Settings{HiddenGraphs: 4096, HiddenVertices: 256, Batch: 188} // a step of 280 GB
	for name, c := range map[string]struct {
		ctx      context.Context
		settings []grwnn.Settings
		want     workers
	}{
		"long":         {allowed, []grwnn.Settings{long, long}, workers{2, true, 0}},
		"two rates":    {allowed, []grwnn.Settings{long, {Epochs: 1000, LearningRate: 0.1}}, workers{2, true, 0}},
		"two models":   {allowed, []grwnn.Settings{long, {Epochs: 1000, HiddenGraphs: 65}}, workers{2, false, 0}},
		"short":        {allowed, []grwnn.Settings{short, short}, workers{2, false, 0}},
		"kernels":      {allowed, []grwnn.Settings{{Model: "wl"}, {Model: "wl"}}, workers{2, false, 0}},
		"one run":      {allowed, []grwnn.Settings{{Epochs: 5000}}, workers{1, false, 0}},
		"too large":    {allowed, []grwnn.Settings{huge, huge}, workers{1, false, 0}},
		"in a library": {t.Context(), []grwnn.Settings{long, long}, workers{2, false, 0}},
	} {
		records := map[string]*Record{}
		for fold, s := range c.settings {
			records[fmt.Sprint(fold)] = &Record{Run: Must(subject.resolve(Run{fold, s}))(t)}
		}
		if got := Must(planWorkers(c.ctx, subject, records))(t); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestProcessesMakeTheSameRecords(t *testing.T) {
	subject, done := twoCores(t), 0.0
	runs := repeated(grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 5000, StopAfter: 1, LearningRate: 0.1}, 2, 1)
	runner := Runner{Fresh: true, Progress: func(_ string, share float64) { done = share }}
	apart := Must(runner.Do(worker.Allow(t.Context()), subject, runs))(t)
	if done != 1 {
		t.Errorf("the progress ended at %v", done)
	}
	for i, here := range Must(runner.Do(t.Context(), subject, runs))(t) {
		if a := apart[i]; a.Fold != i || a.Selected != nil || a.Best != here.Best || a.Test.Loss != here.Test.Loss {
			t.Errorf("run %d is %+v in a process, and %+v here", i, a, here)
		}
		if pinned := runtime.GOOS == "linux" && backend.Cores == runtime.NumCPU(); pinned && apart[i].Hardware == here.Hardware {
			t.Errorf("run %d had all of %s", i, here.Hardware)
		}
	}
}

func TestRunsSideBySideFitTheCardsOrTheHost(t *testing.T) {
	for _, c := range []struct {
		room        backend.Room
		cores, want int
	}{
		{backend.Room{Bytes: 512e9}, 64, 64},
		{backend.Room{Bytes: 4e9}, 64, 2},
		{backend.Room{}, 64, 1},
		{backend.Room{Cards: 1, Bytes: 12e9}, 64, 6},
		{backend.Room{Cards: 2, Bytes: 3e9}, 64, 2},
		{backend.Room{Cards: 4, Bytes: 60e9}, 2, 4},
	} {
		if got := sideBySide(c.room, c.cores, 1e9); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestOnACardASweepsRunsShareAProgram(t *testing.T) {
	subject, runner := twoCores(t), Runner{Fresh: true}
	runs := repeated(grwnn.Settings{Model: "rwnn2", Epochs: 3}, 5, 1)
	alone := Must(runner.Do(t.Context(), subject, runs))(t)
	stepRoom = func() backend.Room { return backend.Room{Cards: 1, Bytes: 12e9} }
	t.Cleanup(func() { stepRoom = backend.StepRoom })
	abreast := Must(runner.Do(t.Context(), subject, runs))(t)
	for i, record := range abreast {
		if record.SideBySide != len(runs) || record.Epochs[0].Seconds != abreast[0].Epochs[0].Seconds {
			t.Errorf("run %d was one of %d, and took a time of its own", i, record.SideBySide)
		}
		Near(t, "the test loss", []float64{record.Test.Loss}, []float64{alone[i].Test.Loss}, 1e-3)
	}
}

func TestACardThatDoesNotStartGetsNoCohort(t *testing.T) {
	subject := twoCores(t)
	stepRoom = func() backend.Room { // the card is seen once, before the backend is open
		stepRoom = backend.StepRoom
		return backend.Room{Cards: 1, Bytes: 12e9}
	}
	records := map[string]*Record{}
	for fold := range 5 {
		records[fmt.Sprint(fold)] = &Record{Run: Must(subject.resolve(Run{Fold: fold}))(t)}
	}
	if got := Must(planWorkers(t.Context(), subject, records))(t); got.cohorts != 0 {
		t.Errorf("got %+v", got)
	}
}
