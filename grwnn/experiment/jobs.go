package experiment

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/grwnn/grwnn/internal/sweep"
)

// Job is a run that an experiment needs. Jobs let several machines divide an experiment.
type Job struct {
	Dataset string
	Run
	// Key names its record. It is empty, and of Run only the model is known, while the job waits for a choice.
	Key string
	// Final marks a training whose settings the other jobs choose.
	Final bool
	// Done is true if it has a record.
	Done bool

	subject        *Subject
	validationOnly bool
}

// ready tells whether the job is neither done nor waiting for a choice.
func (j Job) ready() bool { return !j.Done && j.Key != "" }

func (j Job) forSweep() sweep.Run { return sweep.Run{Key: j.Key, Fold: j.Fold, Settings: j.Settings} }

// Jobs lists the runs that work would ask of the plan, and trains none. Their number and order do
// not depend on which are done. Datasets that lack records are read, and downloaded if need be.
func Jobs(plan Plan, work func(Plan) error) (jobs []Job, err error) {
	if plan.Fresh || plan.RecordedOnly {
		return nil, errors.New("jobs are what the records lack, so neither fresh nor recorded goes with them")
	}
	plan.handOver = func(more []Job) { jobs = append(jobs, more...) }
	if err := work(plan); err != nil && !errors.Is(err, ErrNotRecorded) {
		return nil, err
	}
	return jobs, nil
}

// Check returns an error if the job is not done and its dataset is not to be had.
func (j Job) Check() error {
	if !j.Done && (j.subject == nil || j.subject.Dataset == nil) {
		return fmt.Errorf("%s is not in GRWNN_DATA and could not be downloaded", j.Dataset)
	}
	return nil
}

// Compute does those jobs that are neither done nor waiting. A failure on one dataset does not keep
// it from the others.
func (r Runner) Compute(ctx context.Context, jobs []Job) (err error) {
	r.forRecords = true
	left := slices.DeleteFunc(slices.Clone(jobs), func(j Job) bool { return !j.ready() })
	for len(left) > 0 && ctx.Err() == nil {
		first := left[0]
		likeFirst := func(j Job) bool { return j.subject == first.subject && j.validationOnly == first.validationOnly }
		together := study{validationOnly: first.validationOnly}
		for _, j := range left {
			if likeFirst(j) {
				together.runs = append(together.runs, j.Run)
			}
		}
		left = slices.DeleteFunc(left, likeFirst)
		failure := first.Check()
		if failure == nil {
			_, failure = r.carryOut(ctx, first.subject, together)
		}
		err = errors.Join(err, failure)
	}
	return errors.Join(err, ctx.Err())
}
