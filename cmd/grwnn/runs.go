package main

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/grwnn/grwnn/grwnn/experiment"
	"github.com/grwnn/grwnn/internal/sweep/slurm"
	"github.com/grwnn/grwnn/internal/sweep/store"
	"github.com/grwnn/grwnn/plots"
)

func runsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "runs", Short: "Show what an exhibit still lacks, or join the records of several machines",
		Args: cobra.NoArgs, RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(statusCommand(), mergeCommand())
	return cmd
}

func statusCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "status [EXHIBIT…]", Short: "Count the runs that are done, running, queued, failed and missing",
		Long: "Count the runs that are done, running, queued, failed and missing. It takes the exhibits and the flags of\n" +
			"`grwnn reproduce`. With none, it shows what was last submitted to Slurm.",
	}
	output, r := jsonFlag(cmd), exhibitFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		if flags := cmd.Flags().NFlag(); len(names) == 0 && (flags == 0 || flags == 1 && cmd.Flags().Changed("json")) {
			var err error
			if names, err = adoptLatest(cmd); err != nil {
				return err
			}
		}
		if err := r.choose(names); err != nil {
			return err
		}
		jobs, err := r.jobs()
		if err != nil {
			return err
		}
		statuses, err := slurm.Statuses(cmd.Context(), forCluster(jobs))
		if err != nil {
			return err
		}
		return output(statusResult(jobs, statuses))
	}
	return cmd
}

// adoptLatest gives the command the flags and the folder of the last submission, and returns its exhibits.
func adoptLatest(cmd *cobra.Command) ([]string, error) {
	latest, err := slurm.Latest()
	if err != nil || latest.Args == nil {
		return nil, err
	}
	notice(cmd, "these are the runs of `grwnn "+strings.Join(latest.Args, " ")+"`, in "+latest.Dir)
	cmd.Flags().ParseErrorsAllowlist.UnknownFlags = true // those of reproduce alone
	if err := errors.Join(os.Chdir(latest.Dir), cmd.Flags().Parse(latest.Args)); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(cmd.Flags().Args(), func(arg string) bool { return arg == "reproduce" }), nil
}

func statusResult(jobs []experiment.Job, statuses []slurm.Status) (map[string]any, string) {
	const shownFailures = 10
	type cell struct{ dataset, model string }
	var cells []cell
	all, text, failures := cell{"all", ""}, "", []map[string]any{}
	counts := map[cell]map[slurm.State]int{all: {}}
	for i, j := range jobs {
		c, s := cell{j.Dataset, j.Settings.Model}, statuses[i]
		if counts[c] == nil {
			cells, counts[c] = append(cells, c), map[slurm.State]int{}
		}
		counts[c][s.State]++
		counts[all][s.State]++
		if s.State != slurm.Failed {
			continue
		}
		failures = append(failures, map[string]any{"dataset": j.Dataset, "fold": j.Fold, "settings": j.Settings, "reason": s.Reason, "log": s.Log})
		if len(failures) <= shownFailures {
			text += strings.TrimSpace(fmt.Sprintf("Failed: %s on %s, fold %d: %s. %s", c.model, c.dataset, j.Fold, s.Reason, s.Log)) + "\n"
		}
	}
	if len(failures) > shownFailures {
		text += "--json lists all failures.\n"
	}
	object, table := map[string]any{"failures": failures}, plots.Table{Header: []string{"dataset", "model"}}
	for _, state := range slurm.States {
		object[string(state)], table.Header = counts[all][state], append(table.Header, string(state))
	}
	for _, c := range append(cells, all) {
		row := []any{c.dataset, c.model}
		for _, state := range slurm.States {
			row = append(row, counts[c][state])
		}
		table.Add(row...)
	}
	return object, table.String() + text
}

func mergeCommand() *cobra.Command {
	return &cobra.Command{
		Use: "merge DIR…", Short: "Copy the records of other machines into the cache", Args: arguments(1, math.MaxInt),
		Long: "Copy the records of other machines into the cache. DIR is another cache, or its folder of records.\n" +
			"A record that is here already stays as it is, and DIR is not changed.",
		RunE: func(cmd *cobra.Command, dirs []string) error {
			records, err := store.Open()
			if err != nil {
				return err
			}
			for _, dir := range dirs {
				added, known, failure := records.Merge(dir)
				if err = errors.Join(err, failure); added+known > 0 {
					cmd.Printf("%s: %d records added, %d were here already.\n", dir, added, known)
				}
			}
			return err
		},
	}
}
