// Package sweep trains many runs side by side, and gives each the key under which its record is kept.
//
// [Setup.Key] names a run. [Sweep.Compute] decides how many workers the machine has memory for, and each worker takes
// runs from one queue. Package store keeps the records, worker trains here or in a child process, and slurm
// spreads a sweep over a cluster.
package sweep

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/sweep/worker"
)

// Run is one training. Its settings are resolved.
type Run struct {
	Key      string
	Fold     int
	Settings grwnn.Settings
}

// Records is where a sweep's results go. Its methods are called from several goroutines.
type Records interface {
	// Find looks for a record that another process has made since the sweep began.
	Find(run Run) (found bool, err error)
	// Keep makes the record of a run, which was one of so many side by side.
	Keep(run Run, trained worker.Trained, sideBySide int) error
}

// Sweep trains runs on one dataset.
type Sweep struct {
	Setup
	Records Records
	// Store has the locks that keep two processes from training one run.
	Store store.Store
	// Fresh ignores records and checkpoints.
	Fresh bool
	// Processes allows workers in child processes. It needs [worker.CanStart].
	Processes bool
	// Progress, if it is not nil, is called after every epoch and every run, one call at a time.
	Progress func(line string, done float64)
}

// Compute trains the runs, and hands each to Records as it finishes.
func (s Sweep) Compute(ctx context.Context, runs []Run) error {
	progress := newProgress(s.Dataset.Name, runs, s.Progress)
	workers, err := s.planWorkers(ctx, runs)
	if err != nil {
		return err
	}
	if s.Fresh {
		ctx = grwnn.Afresh(ctx)
	}
	q := queue{Sweep: s, runs: make(chan Run, len(runs)), progress: progress, workers: workers.count}
	for _, run := range slices.SortedFunc(slices.Values(runs), costliestFirst) {
		q.runs <- run
	}
	close(q.runs)

	all, ctx := errgroup.WithContext(ctx)
	groups := workers.vmapGroups()
	for i := range workers.count {
		all.Go(func() error {
			trainer, err := workers.start(s.Dataset, i, groups)
			if err != nil {
				return err
			}
			defer trainer.Close()
			return q.work(ctx, trainer)
		})
	}
	return all.Wait()
}

// costliestFirst orders runs so that no core waits for one long run at the end. A larger λ takes more iterations.
func costliestFirst(a, b Run) int {
	return cmp.Or(
		cmp.Compare(cost(b.Settings), cost(a.Settings)),
		cmp.Compare(b.Settings.Lambda, a.Settings.Lambda),
		cmp.Compare(a.Fold, b.Fold),
		cmp.Compare(a.Key, b.Key),
	)
}

// queue is a sweep under way.
type queue struct {
	Sweep
	runs     chan Run
	progress *progress
	workers  int
}

// work trains runs until none is left.
func (q queue) work(ctx context.Context, trainer worker.Trainer) error {
	for run := range q.runs {
		resume := sync.OnceFunc(trainer.Pause()) // another process may hold this run's lock for long
		err := q.Store.Attempt(ctx, run.Key, func() error {
			resume()
			return q.train(ctx, trainer, run)
		})
		resume()
		if err != nil {
			return err
		}
	}
	return nil
}

func (q queue) train(ctx context.Context, trainer worker.Trainer, run Run) error {
	watch, finish := q.progress.follow(run.Settings)
	if !q.Fresh {
		if found, err := q.Records.Find(run); found || err != nil {
			finish()
			return err
		}
	}
	trained, err := trainer.Train(ctx, q.fold(run.Fold), run.Settings, watch)
	if err != nil {
		return err
	}
	if err := q.Records.Keep(run, trained, q.workers); err != nil {
		return err
	}
	finish()
	return nil
}

// fold returns a fold without the graphs that are not to be scored.
func (s Setup) fold(number int) data.Fold {
	fold := s.Folds.All[number]
	if s.TimedOn != "" {
		fold.Validation, fold.Test = nil, nil
	}
	if s.ValidationOnly {
		fold.Test = nil
	}
	return fold
}
