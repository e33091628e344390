package slurm

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	ownOption   = regexp.MustCompile(`^(-a|--array(=|$)|--wrap(=|$))`)
	gpuOption   = regexp.MustCompile(`(^| )(-G|--gpus|--(gres|tres-per-\w+)[= ]\S*gpu)`)
	gpuVariable = regexp.MustCompile(`^SBATCH_(GPUS\w*=.|(GRES|TRES_PER_\w+)=.*gpu)`)
)

// CheckOptions refuses the options of sbatch that Submit must decide.
func CheckOptions(options []string) error {
	if at := slices.IndexFunc(options, ownOption.MatchString); at >= 0 {
		return fmt.Errorf("sbatch's option %s is set by this command; --tasks and --concurrent limit an array", options[at])
	}
	return nil
}

// WantsGPU reports whether sbatch will ask for a GPU, by these options or by the environment.
func WantsGPU(options []string) bool {
	return gpuOption.MatchString(strings.Join(options, " ")) || slices.ContainsFunc(os.Environ(), gpuVariable.MatchString)
}

// valueOf returns the last value that sbatch's option has, by its short or its long name, or "".
func valueOf(options []string, short, long string) (value string) {
	for i, option := range options {
		switch {
		case (option == short || option == long) && i+1 < len(options):
			value = options[i+1]
		case strings.HasPrefix(option, long+"="):
			value = option[len(long)+1:]
		case strings.HasPrefix(option, short):
			value = option[len(short):]
		}
	}
	return value
}

// firstCluster returns the first of the clusters that the user names, or "" for the local one.
func firstCluster(options []string) string {
	named := cmp.Or(valueOf(options, "-M", "--clusters"), valueOf(options, "-M", "--cluster"), os.Getenv("SBATCH_CLUSTERS"))
	first, _, _ := strings.Cut(named, ",")
	if first == "all" {
		return ""
	}
	return first
}

// onCluster returns the option that sends one of Slurm's commands to a cluster. The local one needs none.
func onCluster(name string) []string {
	if name == "" {
		return nil
	}
	return []string{"--clusters=" + name}
}

// waitingFor returns the options with which an array waits for earlier ones to end, and for what the user's
// own --dependency names. Any end counts, since a failure must not hold up the other cells for ever.
func waitingFor(earlier []Array, options []string) []string {
	if len(earlier) == 0 {
		return nil
	}
	cluster, dependency := earlier[len(earlier)-1].Cluster, "afterany"
	for _, a := range earlier {
		if a.Cluster == cluster { // a job knows those of its own cluster only
			dependency += ":" + a.ID
		}
	}
	// Slurm cannot mix "?", for "or", with a comma. The earlier arrays have waited for such a list already.
	if own := valueOf(options, "-d", "--dependency"); own != "" && !strings.Contains(own, "?") {
		dependency = own + "," + dependency
	}
	return append(onCluster(cluster), "--dependency="+dependency)
}
