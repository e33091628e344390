// Package step takes the steps of a training: it packs a batch, computes the gradient of its loss, and
// updates the weights.
//
// There are four ways to do that, and all give the same numbers up to rounding. Each is a [Mode] with a file
// of its own, and [Choose] picks one before the training starts:
//
//   - wholebatch.go runs each batch as one program. It is the plainest, so read it first.
//   - microbatches.go splits a batch among the cores of a CPU. The paper's GRWNN trains so.
//   - stages.go does that for a model with a norm over the batch, such as the preset auto.
//   - vmapped.go runs the batches of many trainings in one program on a GPU.
//
// All of them build their programs from gradient.go and update.go. docs/training-step.md has a picture.
package step

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/batch/allowed"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/xla/backend"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// Mode is a way to take steps.
type Mode interface {
	// steps updates the state by one batch after another. It returns their time, without compiling.
	steps(ctx context.Context, n *Network, state *State, epoch Epoch) (time.Duration, error)
}

// Plan is how a model runs on a collection of graphs.
type Plan struct {
	Mode    Mode
	Packer  *batch.Packer
	Devices *device.Set
}

const (
	// microBatchBytes is the size of a tensor of which a step's few fit into a core's share of the cache.
	microBatchBytes = 5 << 18
	// leastStagedValues is the size of a batch's tensor below which a second core does not repay two stages.
	// A norm over the vertices takes two more, and a call of a program costs about 60 µs.
	leastStagedValues = 1 << 16
)

// Choose returns the fastest plan that a model allows, given a packer of whole batches. The group may be nil.
func Choose(m Model, paths allowed.Paths, whole *batch.Packer, b *backend.Backend, group *Group) Plan {
	staged := paths.Split == allowed.Together
	tooSmallForStages := staged && whole.MeanRows()*paths.RowValues < leastStagedValues*(1+paths.RowNorms)
	switch {
	case group != nil:
		return Plan{group, whole, b.Devices}
	case b.Devices.AreGPUs(), paths.Split == allowed.Whole:
		return Plan{WholeBatch{}, whole, b.Devices}
	case tooSmallForStages: // its operations are also too small to hand from core to core
		return Plan{WholeBatch{}, whole, b.Cores}
	}
	// Every micro-batch returns a whole gradient, so it must be larger than that.
	values := max(microBatchBytes/4, 4*Size(m))
	split := whole.InMicroBatches(max(256, values/paths.RowValues))
	if staged {
		return Plan{Stages{}, split, b.Cores}
	}
	return Plan{MicroBatches{}, split, b.Cores}
}

// ForPredicting is Choose for a model that only scores graphs. The plan has no Mode.
func ForPredicting(paths allowed.Paths, whole *batch.Packer, b *backend.Backend) Plan {
	if !paths.ScoresApart || b.Devices.AreGPUs() {
		return Plan{nil, whole, b.Devices}
	}
	// A micro-batch iterates until its slowest pair of graphs has ended, so here smaller ones are quicker.
	rows := max(256, microBatchBytes/16/paths.RowValues)
	return Plan{nil, whole.InStandardMicroBatches(rows), b.Cores}
}

// Network is a model on a collection of graphs, ready to run. It is for one goroutine.
type Network struct {
	Model  Model
	Head   task.Head
	Lambda float64
	Mode   Mode
	Packer *batch.Packer
	device.Runner

	staged map[int]*stagedPrograms // for each padded size, under Stages
}

// Network returns a model that runs by the plan.
func (p Plan) Network(m Model, head task.Head, lambda float64) Network {
	return Network{m, head, lambda, p.Mode, p.Packer, device.Runner{Devices: p.Devices}, map[int]*stagedPrograms{}}
}

// Epoch is the work of one pass over the training graphs.
type Epoch struct {
	// Batches lists the graphs of each step.
	Batches [][]int
	Targets *task.Targets
	Rate    float64
	// Random seeds the dropout.
	Random *rand.Rand
}

// Train takes an epoch's steps, and returns what they measured. The network must occupy a device.
func (n *Network) Train(ctx context.Context, state *State, epoch Epoch) (history.Epoch, error) {
	took, err := n.Mode.steps(ctx, n, state, epoch)
	if err != nil {
		return history.Epoch{}, err
	}
	measured := means(state.takeTotals(), len(slices.Concat(epoch.Batches...)))
	measured.LearningRate, measured.Seconds = epoch.Rate, took.Seconds()
	return measured, nil
}

// stopwatch returns a function that gives the time since this call, without compiling.
func (n *Network) stopwatch() func() time.Duration {
	start, compiledBefore := time.Now(), n.Compiling
	return func() time.Duration { return time.Since(start) - (n.Compiling - compiledBefore) }
}

// programKey is all that a network's programs depend on, apart from the shapes of their inputs.
type programKey struct {
	model  Model
	head   task.Head
	format batch.Format
}

func (n *Network) programKey() programKey { return programKey{n.Model, n.Head, n.Packer.Format} }
