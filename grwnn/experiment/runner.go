package experiment

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/revision"
	"github.com/grwnn/grwnn/internal/store"
	"github.com/grwnn/grwnn/notebooks/results"
)

// ErrNotRecorded marks runs that have no record and may not or cannot be computed.
var ErrNotRecorded = errors.New("not recorded")

// Runner turns runs into records. The zero value computes what is not recorded, in silence.
type Runner struct {
	// Fresh ignores all records and checkpoints. RecordedOnly computes nothing.
	Fresh, RecordedOnly bool
	// Progress is called after every epoch and every run, one call at a time, with a line for the
	// user and the share of the work that is done.
	Progress func(line string, done float64)

	timedOn string // the machine, if the runs are for their times alone
	listed  *[]Job // if it is not nil, runs are listed here, and not computed
}

func (r Runner) store() (store.Store, error) {
	if r.Fresh && r.RecordedOnly {
		return store.Store{}, errors.New("fresh and recorded exclude each other")
	}
	return store.Open(results.Files)
}

// Do returns the record of each run. It computes the missing ones side by side, and stores each as
// it finishes, so they are kept even if ctx ends first.
func (r Runner) Do(ctx context.Context, subject *Subject, runs []Run) ([]Record, error) {
	kept, err := r.store()
	if err != nil {
		return nil, err
	}
	s := sweep{subject: subject, store: kept, progress: r.Progress, timed: r.timedOn != "", fresh: r.Fresh}
	keys, found, missing := make([]string, len(runs)), map[string]*Record{}, map[string]*Record{}
	for i, run := range runs {
		if run.Fold < 0 || run.Fold >= subject.foldCount {
			return nil, fmt.Errorf("there is no fold %d: %s has folds 0 to %d", run.Fold, subject.id.Name, subject.foldCount-1)
		}
		if run, err = subject.resolve(run); err != nil {
			return nil, err
		}
		if keys[i], err = subject.key(run, r.timedOn); err != nil {
			return nil, err
		}
		record, have := &Record{}, false
		if !r.Fresh {
			if have, err = s.store.Get(keys[i], record); err != nil {
				return nil, fmt.Errorf("%w; a fresh run replaces it", err)
			}
		}
		r.list(Job{Dataset: subject.id.Name, Run: run, Key: keys[i], Done: have, subject: subject})
		if found[keys[i]] = record; !have {
			*record = Record{Data: subject.id, Run: run, Revision: revision.Of(run.Settings.Model, run.Settings.Preset), New: true}
			missing[keys[i]] = record
		}
	}
	if len(missing) > 0 {
		if r.RecordedOnly || r.listed != nil || subject.Dataset == nil {
			return nil, fmt.Errorf("%d of %d runs on %s are %w", len(missing), len(found), subject.id.Name, ErrNotRecorded)
		}
		if err := s.compute(ctx, missing); err != nil {
			return nil, err
		}
	}
	records := make([]Record, len(runs))
	for i, key := range keys {
		records[i] = *found[key]
	}
	return records, nil
}

// inStages does the trials, and then the count runs that choose makes of their records.
func (r Runner) inStages(ctx context.Context, subject *Subject, trials []Run, count int, choose func([]Record) []Run) (finals []Record, err error) {
	tried, err := r.Do(ctx, subject, trials)
	if err == nil {
		finals, err = r.Do(ctx, subject, choose(tried))
	} else {
		for range count {
			r.list(Job{Dataset: subject.id.Name, Run: Run{Settings: grwnn.Settings{Model: cmp.Or(trials[0].Settings.Model, "grwnn")}}, subject: subject})
		}
	}
	for i := 1; r.listed != nil && i <= min(count, len(*r.listed)); i++ {
		(*r.listed)[len(*r.listed)-i].Final = true
	}
	return finals, err
}
