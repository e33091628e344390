package sweep

import (
	"os"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	. "github.com/grwnn/grwnn/internal/testenv"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

func TestMain(m *testing.M) {
	worker.Main()
	os.Exit(m.Run())
}

// result is what a run hands to Records.
type result struct {
	worker.Trained
	sideBySide int
}

// byFold is Records in memory, for one run on each fold.
type byFold struct {
	sync.Mutex
	results map[int]result
}

func (*byFold) Find(Run) (bool, error) { return false, nil }

func (r *byFold) Keep(run Run, trained worker.Trained, sideBySide int) error {
	r.Lock()
	defer r.Unlock()
	r.results[run.Fold] = result{trained, sideBySide}
	return nil
}

func sweepOn(t testing.TB, d *data.Dataset) Sweep {
	setup := Setup{Dataset: d, Folds: Must(catalog.Folds(t.Context(), d))(t)}
	return Sweep{Setup: setup, Store: Must(store.Open())(t), Fresh: true}
}

// twoCores returns a sweep on MUTAG, where two runs can have a processor each.
func twoCores(t *testing.T) Sweep {
	Offline(t)
	if backend.Cores < 2 || Must(backend.Open(t.Context()))(t).Label != backend.CPU {
		t.Skip("this needs XLA on two cores")
	}
	return sweepOn(t, catalog.MUTAG())
}

// runsOf gives each of the settings a fold of its own.
func runsOf(t testing.TB, s Sweep, all ...grwnn.Settings) (runs []Run) {
	for fold, settings := range all {
		resolved := Must(settings.Resolve(s.Dataset))(t)
		runs = append(runs, Run{Key: Must(s.Key(t.Context(), fold, resolved))(t), Fold: fold, Settings: resolved})
	}
	return runs
}

func compute(t testing.TB, s Sweep, runs ...Run) map[int]result {
	records := &byFold{results: map[int]result{}}
	s.Records = records
	Must(0, s.Compute(t.Context(), runs))(t)
	if len(records.results) != len(runs) {
		t.Fatalf("got %d results, want %d", len(records.results), len(runs))
	}
	return records.results
}

func TestOnlyLongSweepsOfTheCommandGetProcesses(t *testing.T) {
	s := twoCores(t)
	long, short := grwnn.Settings{Epochs: 1000}, grwnn.Settings{Epochs: 40}
	huge := grwnn.Settings{HiddenGraphs: 4096, HiddenVertices: 256, Batch: 188} // a step of 280 GB
	for name, c := range map[string]struct {
		settings   []grwnn.Settings
		inALibrary bool
		want       workers
	}{
		"long":         {settings: []grwnn.Settings{long, long}, want: workers{count: 2, processes: true}},
		"two rates":    {settings: []grwnn.Settings{long, {Epochs: 1000, LearningRate: 0.1}}, want: workers{count: 2, processes: true}},
		"two models":   {settings: []grwnn.Settings{long, {Epochs: 1000, HiddenGraphs: 65}}, want: workers{count: 2}},
		"short":        {settings: []grwnn.Settings{short, short}, want: workers{count: 2}},
		"kernels":      {settings: []grwnn.Settings{{Model: "wl"}, {Model: "wl"}}, want: workers{count: 2}},
		"one run":      {settings: []grwnn.Settings{{Epochs: 5000}}, want: workers{count: 1}},
		"too large":    {settings: []grwnn.Settings{huge, huge}, want: workers{count: 1}},
		"in a library": {settings: []grwnn.Settings{long, long}, inALibrary: true, want: workers{count: 2}},
	} {
		s.Processes = !c.inALibrary
		if got := Must(s.planWorkers(t.Context(), runsOf(t, s, c.settings...)))(t); got != c.want {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
	}
}

func TestProcessesGiveTheSameResults(t *testing.T) {
	s := twoCores(t)
	settings := grwnn.Settings{HiddenGraphs: 4, HiddenVertices: 3, Epochs: 5000, StopAfter: 1, LearningRate: 0.1}
	runs := runsOf(t, s, settings, settings)
	here := compute(t, s, runs...)

	done := 0.0
	s.Processes = true
	s.Progress = func(_ string, fraction float64) { done = fraction }
	apart := compute(t, s, runs...)
	if done != 1 {
		t.Errorf("the progress ended at %v, want 1", done)
	}
	pinned := runtime.GOOS == "linux" && backend.Cores == runtime.NumCPU()
	for fold, run := range runs {
		if got := apart[fold].Settings; got != run.Settings {
			t.Errorf("fold %d has the settings %+v, want %+v", fold, got, run.Settings)
		}
		got, want := apart[fold].Report, here[fold].Report
		if got.Best != want.Best || got.Test.Loss != want.Test.Loss {
			t.Errorf("fold %d has the loss %v at epoch %d, want %v at %d", fold, got.Test.Loss, got.Best, want.Test.Loss, want.Best)
		}
		if pinned && got.Hardware == want.Hardware {
			t.Errorf("fold %d had all of %s, want its own cores", fold, got.Hardware)
		}
	}
}

func TestRunsSideBySideFitTheGPUsOrTheHost(t *testing.T) {
	for name, c := range map[string]struct {
		budget      backend.Budget
		cores, want int
	}{
		"ample memory":          {backend.Budget{Bytes: 512e9}, 64, 64},
		"little memory":         {backend.Budget{Bytes: 4e9}, 64, 2},
		"unknown memory":        {backend.Budget{}, 64, 1},
		"one GPU":               {backend.Budget{GPUs: 1, Bytes: 12e9}, 64, 6},
		"two small GPUs":        {backend.Budget{GPUs: 2, Bytes: 3e9}, 64, 2},
		"fewer cores than GPUs": {backend.Budget{GPUs: 4, Bytes: 60e9}, 2, 4},
	} {
		if got := sideBySide(c.budget, c.cores, 1e9); got != c.want {
			t.Errorf("%s: got %d runs, want %d", name, got, c.want)
		}
	}
}

func oneGPU() backend.Budget { return backend.Budget{GPUs: 1, Bytes: 12e9} }

func TestOnAGPUTheRunsAreVmapped(t *testing.T) {
	s := twoCores(t)
	runs := runsOf(t, s, slices.Repeat([]grwnn.Settings{{Model: "rwnn2", Epochs: 3}}, 5)...)
	alone := compute(t, s, runs...)
	stepBudget = oneGPU
	t.Cleanup(func() { stepBudget = backend.StepBudget })
	vmapped := compute(t, s, runs...)
	for fold, r := range vmapped {
		if r.sideBySide != len(runs) {
			t.Errorf("fold %d was one of %d, want %d", fold, r.sideBySide, len(runs))
		}
		if got, want := r.Report.Epochs[0].Seconds, vmapped[0].Report.Epochs[0].Seconds; got != want {
			t.Errorf("fold %d took %v seconds, want the group's %v", fold, got, want)
		}
		Near(t, "the test loss", []float64{r.Report.Test.Loss}, []float64{alone[fold].Report.Test.Loss}, 1e-3)
	}
}

func TestAGPUThatDoesNotStartGetsNoGroup(t *testing.T) {
	s := twoCores(t)
	stepBudget = func() backend.Budget { // the GPU is seen once, before the backend is open
		stepBudget = backend.StepBudget
		return oneGPU()
	}
	if got := Must(s.planWorkers(t.Context(), runsOf(t, s, make([]grwnn.Settings, 5)...)))(t); got.gpus != 0 {
		t.Errorf("got %+v, want no GPU", got)
	}
}
