package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/sweep/store"
)

// study lists the runs behind one result, such as a cell of a table.
type study struct {
	runs []Run
	// If choose is set, the runs are trials. From their records it makes the final runs, which are
	// always finals in number.
	choose func(trials []Record) []Run
	finals int
	// validationOnly leaves the test graphs unscored, because the runs inform a choice.
	validationOnly bool

	// level and folds say how much of the protocol it is.
	level Level
	folds int
	// full is the model's settings at level Paper, where an exhibit tells how they were cut down.
	full grwnn.Settings
}

// outcome is the records of a study.
type outcome struct {
	study
	trials, records []Record
}

// ledger holds the records that a study has so far, by key.
type ledger struct {
	subject *Subject
	store   store.Store
	fresh   bool // nothing is read from the store
	timedOn string
	records map[string]*Record
}

// jobs lists all runs of a study. Final runs have no key until every trial is done.
func (l *ledger) jobs(ctx context.Context, s study) ([]Job, error) {
	first, err := l.lookUp(ctx, s.runs)
	if err != nil || s.choose == nil {
		return first, err
	}
	waiting := Job{Dataset: l.subject.id.Name, Run: Run{Settings: grwnn.Settings{Model: first[0].Settings.Model}}, subject: l.subject}
	finals := slices.Repeat([]Job{waiting}, s.finals)
	if len(l.missing(first)) == 0 {
		finals, err = l.lookUp(ctx, s.choose(l.recordsOf(first)))
	}
	for i := range finals {
		finals[i].Final = true
	}
	return append(first, finals...), err
}

// lookUp gives each run its key, and reads its record if there is one.
func (l *ledger) lookUp(ctx context.Context, runs []Run) (jobs []Job, err error) {
	s := l.subject
	for _, run := range runs {
		if run.Fold < 0 || run.Fold >= s.foldCount {
			return nil, fmt.Errorf("there is no fold %d: %s has folds 0 to %d", run.Fold, s.id.Name, s.foldCount-1)
		}
		job := Job{Dataset: s.id.Name, subject: s}
		if job.Run, err = s.resolve(run); err != nil {
			return nil, err
		}
		if job.Key, err = s.key(ctx, job.Run, l.timedOn); err != nil {
			return nil, err
		}
		if err := l.read(job); err != nil {
			return nil, fmt.Errorf("%w; a fresh run replaces it", err)
		}
		job.Done = l.records[job.Key] != nil
		jobs = append(jobs, job)
	}
	return jobs, nil
}

func (l *ledger) read(job Job) error {
	if l.fresh || l.records[job.Key] != nil {
		return nil
	}
	record := &Record{}
	found, err := l.store.Get(l.subject.shelf(job.Settings.Model), job.Key, record)
	if found {
		record.Settings = grwnn.Settings(model.FromFile(model.Settings(record.Settings)))
		l.records[job.Key] = record
	}
	return err
}

// missing returns an unfinished record for each job that can start, by key.
func (l *ledger) missing(jobs []Job) map[string]*Record {
	missing := map[string]*Record{}
	for _, j := range jobs {
		if !j.Done && j.Key != "" {
			missing[j.Key] = &Record{Data: l.subject.id, Run: j.Run, Revision: family(j.Settings).Revision, New: true}
		}
	}
	return missing
}

// recordsOf takes jobs that are done.
func (l *ledger) recordsOf(jobs []Job) []Record {
	records := make([]Record, len(jobs))
	for i, j := range jobs {
		records[i] = *l.records[j.Key]
	}
	return records
}

// outcome takes a study's jobs, all done.
func (l *ledger) outcome(s study, jobs []Job) outcome {
	all := l.recordsOf(jobs)
	if s.choose == nil {
		return outcome{study: s, records: all}
	}
	return outcome{study: s, trials: all[:len(s.runs)], records: all[len(s.runs):]}
}
