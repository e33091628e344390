package slurm

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/grwnn/grwnn/internal/sweep/store"
)

// State is where a job stands.
type State string

// The states. A job is Queued while a task of Slurm's waits or runs that has not reached it.
const (
	Done    State = "done"
	Running State = "running"
	Queued  State = "queued"
	Failed  State = "failed"
	Missing State = "missing"
)

// States lists them in the order in which they are shown.
var States = []State{Done, Running, Queued, Failed, Missing}

// Status is a job's state. A failed one has a Reason, and a Log if Slurm left one.
type Status struct {
	State       State
	Reason, Log string
}

// Statuses returns that of each job. It asks Slurm only if the jobs were submitted.
func Statuses(ctx context.Context, jobs []Job) ([]Status, error) {
	s, err := survey(ctx, jobs)
	return s.statuses, err
}

// standing is a list of jobs as it is now.
type standing struct {
	Submission
	jobs     []Job
	statuses []Status
	live     map[string][]string // each cluster's tasks, sorted
}

func survey(ctx context.Context, jobs []Job) (s standing, err error) {
	dir, err := folderOf(jobs)
	if err != nil {
		return s, err
	}
	records, err := store.Open()
	if err != nil {
		return s, err
	}
	if s.Submission, err = load(dir); err == nil && len(s.Arrays) > 0 {
		s.live, err = queue(ctx, s.Arrays)
	}
	s.jobs, s.statuses = jobs, make([]Status, len(jobs))
	for i := 0; i < len(jobs) && err == nil; i++ {
		s.statuses[i], err = s.status(i, records, dir)
	}
	return s, err
}

func (s standing) status(position int, records store.Store, logs string) (Status, error) {
	job := s.jobs[position]
	if job.Done || records.Has(job.Key) { // it may have ended since it was listed
		return Status{State: Done}, nil
	}
	running, failure, err := records.Attempted(job.Key)
	if running || err != nil {
		return Status{State: Running}, err
	}
	last := ""
	for _, a := range s.Arrays {
		if index := a.TaskOf(position); a.Final == job.Final && slices.Contains(a.Indices, index) {
			last = a.task(index)
			if s.isLive(a, index) {
				return Status{State: Queued}, nil
			}
		}
	}
	if failure == "" && (last == "" || job.Key == "") {
		return Status{State: Missing}, nil
	}
	if failure == "" {
		failure = "task " + last + " ended without it"
	}
	log := filepath.Join(logs, last+".log")
	if _, err := os.Stat(log); err != nil {
		log = ""
	}
	return Status{Failed, failure, log}, nil
}

func (s standing) isLive(a Array, index int) bool {
	_, found := slices.BinarySearch(s.live[a.Cluster], a.task(index))
	return found
}

// liveArrays returns the first stage's arrays that have tasks in the queue.
func (s standing) liveArrays() (arrays []Array) {
	for _, a := range s.Arrays {
		if !a.Final && slices.ContainsFunc(a.Indices, func(index int) bool { return s.isLive(a, index) }) {
			arrays = append(arrays, a)
		}
	}
	return arrays
}

// lacking returns the shards with a job of the array's stage that has failed or is missing, or if asked, that waits for a choice.
func (s standing) lacking(a Array, waiting bool) (indices []int) {
	for i, job := range s.jobs {
		if state := s.statuses[i].State; job.Final == a.Final && (state == Failed || state == Missing || waiting && job.Key == "") {
			indices = append(indices, a.TaskOf(i))
		}
	}
	slices.Sort(indices)
	return slices.Compact(indices)
}
