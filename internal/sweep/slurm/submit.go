package slurm

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/grwnn/grwnn/internal/cache"
)

// script is every task's. All that varies is an argument, so nothing needs quoting.
const script = `#!/bin/sh
cd "$1" || exit
export GRWNN_CACHE="$2" GRWNN_DATA="$3"
shard="$SLURM_ARRAY_TASK_ID/$4"
shift 4
exec "$@" --shard "$shard"
`

// Request is what to submit.
type Request struct {
	// Args make this program list the jobs, and with --shard do them.
	Args []string
	// Options are the user's for sbatch.
	Options []string
	// Tasks limits an array. Zero leaves that to the cluster.
	Tasks int
	// Concurrent limits the tasks of an array that run at once. Zero leaves that to the cluster too.
	Concurrent int
}

// runsOfAGPU is the number of consecutive runs that a task with a GPU gets. They are mostly folds and
// seeds of one model, which then train vmapped. One alone would leave the GPU nearly idle.
const runsOfAGPU = 32

// Submit queues the jobs that are neither done nor under way: first those that can start, and then,
// once those have ended, the final ones. It returns the new arrays.
func Submit(ctx context.Context, jobs []Job, r Request) (added []Array, err error) {
	shards, err := maxArraySize(ctx, firstCluster(r.Options))
	if err != nil {
		return nil, err
	}
	block, blocks := 0, len(jobs)
	if WantsGPU(r.Options) {
		block, blocks = runsOfAGPU, (len(jobs)+runsOfAGPU-1)/runsOfAGPU
	}
	shards = min(shards, blocks)
	if r.Tasks > 0 {
		shards = min(shards, r.Tasks)
	}
	dir, err := folderOf(jobs)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	defer lock.Close()
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	s, err := survey(ctx, jobs)
	if err != nil {
		return nil, err
	}
	s.Args = r.Args
	if s.Dir, err = os.Getwd(); err != nil {
		return nil, err
	}
	program, err := keepProgram()
	if err != nil {
		return nil, err
	}
	earlier := s.liveArrays()
	for _, final := range []bool{false, true} {
		// A final task that was queued earlier does not wait for a new array, and so may come too soon.
		lacking := func(shards int) Array {
			a := Array{Final: final, Shards: shards, Block: block}
			a.Indices = s.lacking(a, len(added) > 0)
			return a
		}
		a := lacking(shards)
		if len(a.Indices) == 0 {
			continue
		}
		options := r.Options
		if final {
			options = slices.Concat(options, waitingFor(earlier, options))
		}
		err := s.sbatch(ctx, &a, dir, program, options, r.Concurrent)
		// Every task counts against the user's limit of submitted jobs, so fewer must then share the runs.
		for err != nil && submitLimit.MatchString(err.Error()) && len(a.Indices) > 1 {
			a = lacking(len(a.Indices) / 2)
			err = s.sbatch(ctx, &a, dir, program, options, r.Concurrent)
		}
		if err != nil {
			return added, err
		}
		added, earlier, s.Arrays = append(added, a), append(earlier, a), append(s.Arrays, a)
		if err := s.save(dir); err != nil {
			return added, err
		}
	}
	return added, nil
}

var (
	submitLimit = regexp.MustCompile(`(Max|Grp)SubmitJob`)
	jobID       = regexp.MustCompile(`(?m)^(\d+)(?:;(.*))?$`)
)

// sbatch submits an array of the program's workers, and fills in its ID and its cluster.
func (s Submission) sbatch(ctx context.Context, a *Array, dir, program string, options []string, concurrent int) error {
	root, err := cache.Path()
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "task.sh")
	if err := cache.WriteFile(file, []byte(script)); err != nil {
		return err
	}
	tasks := ranges(a.Indices)
	if concurrent > 0 {
		tasks += fmt.Sprint("%", concurrent)
	}
	output, err := slurm(ctx, "sbatch", slices.Concat(
		[]string{"--job-name=grwnn-" + a.stage(), "--output=" + filepath.Join(strings.ReplaceAll(dir, "%", "%%"), "%A_%a.log")},
		options,
		[]string{"--parsable", "--array=" + tasks},
		[]string{file, s.Dir, root, os.Getenv("GRWNN_DATA"), divisor(a.Shards, a.Block), program},
		s.Args,
	)...)
	if err != nil {
		return err
	}
	match := jobID.FindStringSubmatch(output)
	if match == nil {
		return fmt.Errorf("sbatch named no job: %q", output)
	}
	a.ID, a.Cluster = match[1], match[2]
	return nil
}

// keepProgram copies this program into the cache. `go run` deletes its own, and an upgrade must not
// change what queued tasks run.
func keepProgram() (string, error) {
	own, err := os.Executable()
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(own)
	if err != nil {
		return "", err
	}
	kept, err := cache.Path("slurm", fmt.Sprintf("grwnn-%.6x", sha256.Sum256(content)))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(kept); errors.Is(err, os.ErrNotExist) {
		if err := cache.WriteFile(kept, content); err != nil {
			return "", err
		}
	}
	return kept, os.Chmod(kept, 0o755)
}
