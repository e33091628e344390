package experiment

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/grwnn/grwnn/internal/sweep"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/sweep/worker"
)

// ErrNotRecorded marks runs that have no record and may not or cannot be computed.
var ErrNotRecorded = errors.New("not recorded")

// Runner turns runs into records. The zero value computes what is not recorded, in silence.
type Runner struct {
	// Fresh ignores all records and checkpoints. RecordedOnly computes nothing.
	Fresh, RecordedOnly bool
	// Progress is called after every epoch and every run, one call at a time, with a line for the
	// user and the fraction of the work that is done.
	Progress func(line string, done float64)

	withoutCurves bool        // built-in records are read without their Epochs, which take most of the time
	timedOn       string      // the machine, if the runs are for their times alone
	forRecords    bool        // the caller wants no results, only that they are stored
	handOver      func([]Job) // if it is not nil, it takes each study's jobs, for other machines to compute
}

func (r Runner) store() (store.Store, error) {
	if r.Fresh && r.RecordedOnly {
		return store.Store{}, errors.New("fresh and recorded exclude each other")
	}
	return store.Open()
}

// Do returns the record of each run. It computes the missing ones side by side, and stores each as
// it finishes, so they are kept even if ctx ends first.
func (r Runner) Do(ctx context.Context, subject *Subject, runs []Run) ([]Record, error) {
	found, err := r.carryOut(ctx, subject, study{runs: runs})
	return found.records, err
}

// carryOut computes what a study lacks, stage by stage, and returns its records.
func (r Runner) carryOut(ctx context.Context, subject *Subject, s study) (outcome, error) {
	kept, err := r.store()
	if err != nil {
		return outcome{}, err
	}
	kept.WithoutCurves = r.withoutCurves
	setup := subject.setup()
	setup.ValidationOnly, setup.TimedOn = s.validationOnly, r.timedOn
	known := &lookup{subject: subject, setup: setup, store: kept, fresh: r.Fresh, mustStore: r.forRecords}
	work := sweep.Sweep{Setup: setup, Records: known, Store: kept, Fresh: r.Fresh, Processes: worker.CanStart(), Progress: r.Progress}
	for {
		jobs, err := known.jobs(ctx, s)
		if err != nil {
			return outcome{}, err
		}
		if r.handOver != nil {
			r.handOver(jobs)
		}
		missing := readyRuns(jobs)
		if len(missing) == 0 {
			return known.outcome(s, jobs), nil
		}
		if r.RecordedOnly || r.handOver != nil || subject.Dataset == nil {
			return outcome{}, fmt.Errorf("%d of %d runs on %s are %w", len(missing), len(jobs), subject.id.Name, ErrNotRecorded)
		}
		if err := work.Compute(ctx, missing); err != nil {
			return outcome{}, err
		}
	}
}

// readyRuns returns the runs that can start. Jobs with one key are one run.
func readyRuns(jobs []Job) []sweep.Run {
	byKey := map[string]sweep.Run{}
	for _, j := range jobs {
		if j.ready() {
			byKey[j.Key] = j.forSweep()
		}
	}
	return slices.Collect(maps.Values(byKey))
}
