package experiment

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/sweep"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/internal/sweep/worker"
)

// lookup finds out which runs of a study are done, and keeps the records of the others. It is a [sweep.Records].
type lookup struct {
	subject *Subject
	setup   sweep.Setup
	store   store.Store
	fresh   bool // nothing is read from the store
	// mustStore makes it an error if a record cannot be stored. Otherwise that only costs the next call's time.
	mustStore    bool
	tellUnstored sync.Once
	// byKey has each *Record that was read or made so far.
	byKey sync.Map
}

// jobs lists all runs of a study. Final runs have no key until every trial is done.
func (l *lookup) jobs(ctx context.Context, s study) ([]Job, error) {
	first, err := l.jobsOf(ctx, s.runs)
	if err != nil || s.choose == nil {
		return first, err
	}
	waiting := l.newJob(Run{Settings: grwnn.Settings{Model: first[0].Settings.Model}})
	finals := slices.Repeat([]Job{waiting}, s.finals)
	if !slices.ContainsFunc(first, Job.ready) {
		finals, err = l.jobsOf(ctx, s.choose(l.recordsOf(first)))
	}
	for i := range finals {
		finals[i].Final = true
	}
	return append(first, finals...), err
}

func (l *lookup) newJob(run Run) Job {
	return Job{Dataset: l.subject.id.Name, Run: run, subject: l.subject, validationOnly: l.setup.ValidationOnly}
}

// jobsOf gives each run its key, and reads its record if there is one.
func (l *lookup) jobsOf(ctx context.Context, runs []Run) (jobs []Job, err error) {
	s := l.subject
	for _, run := range runs {
		if run.Fold < 0 || run.Fold >= s.foldCount {
			return nil, fmt.Errorf("there is no fold %d: %s has folds 0 to %d", run.Fold, s.id.Name, s.foldCount-1)
		}
		if run, err = s.resolve(run); err != nil {
			return nil, err
		}
		job := l.newJob(run)
		if job.Key, err = l.setup.Key(ctx, run.Fold, run.Settings); err != nil {
			return nil, err
		}
		_, job.Done = l.byKey.Load(job.Key)
		if !job.Done && !l.fresh {
			if job.Done, err = l.Find(job.forSweep()); err != nil {
				return nil, fmt.Errorf("%w; a fresh run replaces it", err)
			}
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// recordsOf takes jobs that are done.
func (l *lookup) recordsOf(jobs []Job) []Record {
	return xslices.Map(jobs, func(j Job) Record {
		r, _ := l.byKey.Load(j.Key)
		return *r.(*Record)
	})
}

// outcome takes a study's jobs, all done.
func (l *lookup) outcome(s study, jobs []Job) outcome {
	all := l.recordsOf(jobs)
	if s.choose == nil {
		return outcome{study: s, records: all}
	}
	return outcome{study: s, trials: all[:len(s.runs)], records: all[len(s.runs):]}
}

// Find reads a run's record from the store.
func (l *lookup) Find(run sweep.Run) (found bool, err error) {
	r := &Record{}
	found, err = l.store.Get(l.subject.recordFile(run.Settings.Model), run.Key, r)
	if found {
		r.Settings = model.FromFile(r.Settings)
		if len(r.Epochs) > 0 { // an older record has it only there
			r.Validation = r.Chosen().Validation
		}
		l.byKey.Store(run.Key, r)
	}
	return found, err
}

// Keep makes and stores a run's record, and rounds its numbers as they will be for every later reader.
func (l *lookup) Keep(run sweep.Run, trained worker.Trained, sideBySide int) error {
	r := &Record{
		Data: l.subject.id, Run: Run{run.Fold, run.Settings}, Revision: run.Settings.Family().Revision, Report: trained.Report,
		Validation: trained.Report.Chosen().Validation, SideBySide: sideBySide, Finished: time.Now().UTC().Truncate(time.Second), New: true,
	}
	if trained.Settings != run.Settings {
		r.Selected = &trained.Settings
	}
	if err := l.store.Put(run.Key, r); err != nil {
		if l.mustStore {
			return err
		}
		l.tellUnstored.Do(func() {
			fmt.Fprintln(os.Stderr, "Notice: the runs cannot be kept, so they will be trained again next time:", err)
		})
	}
	l.byKey.Store(run.Key, r)
	return store.Round(r)
}
