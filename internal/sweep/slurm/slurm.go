package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// slurm runs one of Slurm's commands, and returns its output.
func slurm(ctx context.Context, program string, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &complaint
	// A user's defaults for squeue would hide jobs.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "SQUEUE_") })
	output, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on the PATH: run this on a login node of a Slurm cluster", program)
	} else if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", program, err, strings.TrimSpace(complaint.String()))
	}
	return strings.TrimSpace(string(output)), nil
}

var arrayLimit = regexp.MustCompile(`(?i)(?:MaxArraySize\s*= |max_array_tasks=)(\d+)`)

// maxArraySize returns the most tasks that an array may have. It bounds their indices too.
func maxArraySize(ctx context.Context, cluster string) (int, error) {
	config, err := slurm(ctx, "scontrol", append(onCluster(cluster), "show", "config")...)
	if err != nil {
		return 0, err
	}
	var limits []int
	for _, match := range arrayLimit.FindAllStringSubmatch(config, -1) {
		limit, _ := strconv.Atoi(match[1]) // the pattern has matched
		limits = append(limits, limit)
	}
	if len(limits) == 0 || slices.Min(limits) == 0 {
		return 0, errors.New("this cluster allows no job arrays: submit workers with --shard yourself")
	}
	return slices.Min(limits), nil
}

// queue returns the user's tasks that wait or run on the arrays' clusters, by cluster and as JOB_INDEX.
func queue(ctx context.Context, arrays []Array) (map[string][]string, error) {
	tasks := map[string][]string{}
	for _, a := range arrays {
		if _, asked := tasks[a.Cluster]; asked {
			continue
		}
		options := append(onCluster(a.Cluster), "--all", "--array", "--noheader", "--format=%F_%K", fmt.Sprint("--user=", os.Getuid()))
		output, err := slurm(ctx, "squeue", options...)
		if err != nil {
			return nil, err
		}
		tasks[a.Cluster] = slices.Sorted(strings.FieldsSeq(output))
	}
	return tasks, nil
}

// ranges writes ascending indices as sbatch takes them, such as 0-3,7.
func ranges(indices []int) string {
	var spans []string
	for from := 0; from < len(indices); {
		to := from
		for to+1 < len(indices) && indices[to+1] == indices[to]+1 {
			to++
		}
		span := strconv.Itoa(indices[from])
		if to > from {
			span += "-" + strconv.Itoa(indices[to])
		}
		spans = append(spans, span)
		from = to + 1
	}
	return strings.Join(spans, ",")
}
