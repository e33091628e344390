package experiment

import (
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep"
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

// lookup finds out which runs of a study are done.
type lookup struct {
	setup   sweep.Setup
	records *recordSet
	fresh   bool // nothing is read from the store
}

// jobs lists all runs of a study. Final runs have no key until every trial is done.
func (l lookup) jobs(ctx context.Context, s study) ([]Job, error) {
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

func (l lookup) newJob(run Run) Job {
	subject := l.records.subject
	return Job{Dataset: subject.id.Name, Run: run, subject: subject, validationOnly: l.setup.ValidationOnly}
}

// jobsOf gives each run its key, and reads its record if there is one.
func (l lookup) jobsOf(ctx context.Context, runs []Run) (jobs []Job, err error) {
	s := l.records.subject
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
		job.Done = l.records.get(job.Key) != nil
		if !job.Done && !l.fresh {
			if job.Done, err = l.records.Find(job.forSweep()); err != nil {
				return nil, fmt.Errorf("%w; a fresh run replaces it", err)
			}
		}
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// recordsOf takes jobs that are done.
func (l lookup) recordsOf(jobs []Job) []Record {
	return xslices.Map(jobs, func(j Job) Record { return *l.records.get(j.Key) })
}

// outcome takes a study's jobs, all done.
func (l lookup) outcome(s study, jobs []Job) outcome {
	all := l.recordsOf(jobs)
	if s.choose == nil {
		return outcome{study: s, records: all}
	}
	return outcome{study: s, trials: all[:len(s.runs)], records: all[len(s.runs):]}
}
