package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/gomlx/compute/support/xslices"
	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/data/catalog"
	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/internal/sweep/slurm"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// spread is the flags that take a reproduction to other machines.
type spread struct {
	cmd     *cobra.Command
	slurm   bool
	shard   slurm.Shard
	request slurm.Request
}

// spreadFlags takes the program's arguments, which the workers get too.
func spreadFlags(cmd *cobra.Command, args []string) *spread {
	s := &spread{cmd: cmd, request: slurm.Request{Args: args}}
	cmd.Flags().BoolVar(&s.slurm, "slurm", false, "submit the missing runs to Slurm; options for sbatch go after --")
	cmd.Flags().Var((*count)(&s.request.Tasks), "tasks", "the most tasks in an array, which then share the runs (default: as many as the cluster takes)")
	cmd.Flags().Var((*count)(&s.request.Concurrent), "concurrent", "the most tasks of an array that run at once (default: as many as the cluster starts)")
	cmd.Flags().Var(&s.shard, "shard", "compute only every N-th run, from the I-th, and write no files; I counts from 0 or from 1")
	return s
}

// take checks the flags, and returns the command's arguments less those for sbatch.
func (s *spread) take(names []string) ([]string, error) {
	r := &s.request
	if dash := s.cmd.ArgsLenAtDash(); dash >= 0 {
		names, r.Options = names[:dash], names[dash:]
		r.Args = r.Args[:len(r.Args)-len(r.Options)-1]
	}
	r.Args = slices.DeleteFunc(slices.Clone(r.Args), func(arg string) bool { return arg == "--slurm" || strings.HasPrefix(arg, "--slurm=") })
	switch worker := s.shard.Count > 0; {
	case s.slurm && worker:
		return nil, errors.New("--slurm and --shard exclude each other")
	case !s.slurm && (len(r.Options) > 0 || r.Tasks+r.Concurrent > 0 && !worker):
		return nil, errors.New("--tasks, --concurrent and options after -- need --slurm")
	}
	return names, slurm.CheckOptions(r.Options)
}

// jobs lists the runs of all exhibits, in an order that is the same for every worker.
func (r reproduction) jobs() (all []experiment.Job, err error) {
	if slices.Contains(r.tables, "table5") {
		return nil, errors.New("table5 times one machine, so its runs cannot be shared: give it a command of its own")
	}
	hasNoRuns := func(name string) bool { return name == "table2" || name == "table3" || name == "table4" }
	all, err = r.jobsOf(slices.DeleteFunc(slices.Clone(r.tables), hasNoRuns), nil)
	if err != nil || len(r.figures) == 0 {
		return all, err
	}
	if len(r.plan.Datasets) == 0 {
		jobs, err := r.paperFigureJobs()
		return append(all, jobs...), err
	}
	for _, source := range r.plan.Datasets {
		subject, err := r.read.subject(source)
		if err != nil {
			return nil, err
		}
		jobs, err := r.jobsOf(r.figures, subject)
		if err != nil {
			return nil, err
		}
		all = append(all, jobs...)
	}
	return all, nil
}

// paperFigureJobs reads the dataset only if a record is missing. No other stands in for it.
func (r reproduction) paperFigureJobs() ([]experiment.Job, error) {
	subject, err := experiment.Recorded(paperDataset)
	if err != nil {
		return nil, err
	}
	jobs, err := r.jobsOf(r.figures, subject)
	if err != nil || !slices.ContainsFunc(jobs, unfinished) {
		return jobs, err
	}
	if subject, err = r.read.subject(paperDataset); errors.Is(err, catalog.ErrUnavailable) {
		return jobs, nil
	} else if err != nil {
		return nil, err
	}
	return r.jobsOf(r.figures, subject)
}

// jobsOf lists the runs of figures on a subject, or with no subject those of tables.
func (r reproduction) jobsOf(names []string, subject *experiment.Subject) (all []experiment.Job, err error) {
	for _, name := range names {
		jobs, err := experiment.Jobs(r.plan, func(plan experiment.Plan) error {
			_, err := r.exhibit(name, subject, plan)
			return err
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		all = append(all, jobs...)
	}
	return all, nil
}

func unfinished(j experiment.Job) bool { return !j.Done }

func forCluster(jobs []experiment.Job) []slurm.Job {
	return xslices.Map(jobs, func(j experiment.Job) slurm.Job { return slurm.Job{Key: j.Key, Final: j.Final, Done: j.Done} })
}

// work computes a shard, and then what that has made ready in it.
func (r reproduction) work(shard slurm.Shard) error {
	for {
		all, err := r.jobs()
		if err != nil {
			return err
		}
		var ready []experiment.Job
		done, waiting := 0, 0
		for position, j := range all {
			switch {
			case !shard.Has(position):
			case j.Done:
				done++
			case j.Key == "":
				waiting++
			default:
				ready = append(ready, j)
			}
		}
		if err := r.plan.Compute(r.cmd.Context(), ready); err != nil {
			return err
		}
		if len(ready) > 0 && waiting > 0 {
			continue
		}
		r.cmd.Printf("Shard %s: %d of its %d runs are done.\n", &shard, done+len(ready), done+len(ready)+waiting)
		if waiting > 0 {
			r.cmd.Println("The others are final trainings. Run it again once all shards have ended.")
		}
		return nil
	}
}

// submit gives Slurm what is missing. Finished means that every run has its record.
func (r reproduction) submit(request slurm.Request) (finished bool, err error) {
	jobs, err := r.jobs()
	if err != nil || !slices.ContainsFunc(jobs, unfinished) {
		return err == nil, err
	}
	for _, j := range jobs {
		if err := j.Check(); err != nil {
			return false, fmt.Errorf("%w, so nothing was submitted; --datasets leaves it out", err)
		}
	}
	if err := backend.Fetch(r.cmd.Context(), slurm.WantsGPU(request.Options), r.cmd.ErrOrStderr()); err != nil {
		return false, err
	}
	arrays, err := slurm.Submit(r.cmd.Context(), forCluster(jobs), request)
	for _, a := range arrays {
		stage := map[bool]string{false: "the runs that can start", true: "the final trainings"}[a.Final]
		r.cmd.Printf("Submitted array %s, with %s for %s. A task has up to %s.\n",
			a.ID, english.Plural(len(a.Indices), "task", ""), stage, english.Plural(mostInATask(jobs, a), "run", ""))
	}
	if err != nil {
		return false, err
	}
	if len(arrays) == 0 {
		r.cmd.Println("Every run that is not done is running or queued.")
	}
	r.cmd.Println("`grwnn runs status` shows how far they are. Repeat this command to submit what has failed, and at the end to write the files.")
	return false, nil
}

// mostInATask counts the unfinished runs of an array's fullest task, for which --time must suffice.
func mostInATask(jobs []experiment.Job, a slurm.Array) int {
	runs := make([]int, a.Shards)
	for position, j := range jobs {
		if !j.Done && j.Final == a.Final {
			runs[a.TaskOf(position)]++
		}
	}
	return slices.Max(runs)
}
