package sweep

import (
	"context"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// workers is how a sweep's runs divide the machine.
type workers struct {
	count int
	// processes gives each a process of its own.
	processes bool
	// gpus is the number of GPUs on which their runs are vmapped, or zero.
	gpus int
}

// vmapGroups returns a group for each GPU. Worker i is a member of the one at i modulo their number.
func (w workers) vmapGroups() (groups []*step.Group) {
	for gpu := range w.gpus {
		members := (w.count - gpu + w.gpus - 1) / w.gpus
		groups = append(groups, step.NewGroup(gpu, members))
	}
	return groups
}

// start returns the trainer of worker i.
func (w workers) start(d *data.Dataset, i int, groups []*step.Group) (worker.Trainer, error) {
	switch {
	case w.processes:
		return worker.Start(d, i, w.count)
	case w.gpus > 0:
		return worker.Here{Dataset: d, Group: groups[i%w.gpus]}, nil
	}
	return worker.Here{Dataset: d}, nil
}

const (
	// mostVmapped bounds the runs of one program on a GPU.
	mostVmapped = 32
	// compileCost is about twice the time of compiling a model, in units of epochCost times vertices.
	compileCost = 1e9
	// processBytes is the memory of a worker without its dataset, and the others are what that takes.
	processBytes, vertexBytes, edgeBytes = 300e6, 100, 24
)

// stepBudget is a variable so that tests can stand in for a GPU.
var stepBudget = backend.StepBudget

// demand is what some runs ask of the machine.
type demand struct {
	vertices     float64
	datasetBytes float64
	stepBytes    float64 // of the largest step
	work         float64 // in the units of compileCost
	programs     int     // the number of models to compile

	anyNetwork, anyRegistered, allVmappable bool
}

func demandOf(graphs []*data.Graph, runs []Run) demand {
	d := demand{allVmappable: true}
	for _, g := range graphs {
		d.vertices += float64(g.Order())
		d.datasetBytes += float64(vertexBytes*g.Order() + edgeBytes*g.Size())
	}
	programs := map[grwnn.Settings]bool{}
	for _, run := range runs {
		s := run.Settings
		family := s.Family()
		d.anyNetwork = d.anyNetwork || !family.IsKernel()
		d.anyRegistered = d.anyRegistered || family.Registered
		d.allVmappable = d.allVmappable && family.Vmappable
		d.work += d.vertices * epochCost(s) * float64(s.Epochs*max(1, s.Ensemble))

		// A step holds about ten tensors of n·c·N values of four bytes, and a large batch has twice the mean n.
		rows := 2 * d.vertices * min(1, float64(max(1, s.Batch))/float64(len(graphs)))
		columns := max(1, s.HiddenGraphs*s.HiddenVertices, 2*s.Layers*s.Width)
		d.stepBytes = max(d.stepBytes, 10*4*rows*float64(columns))

		s.Seed, s.Lambda, s.LearningRate, s.ChooseBy = 0, 0, 0, "" // no program depends on these
		programs[s] = true
	}
	d.programs = len(programs)
	return d
}

// sideBySide returns the number of runs whose steps fit into half of the memory budget, at one for each core.
// Every GPU gets a run, even if there are fewer cores.
func sideBySide(budget backend.Budget, cores int, stepBytes float64) int {
	each := max(1, int(min(float64(cores), budget.Bytes/2/stepBytes)))
	return max(budget.GPUs, min(cores, each*max(1, budget.GPUs)))
}

// planWorkers takes as many workers as can run side by side. On a CPU they are processes if those fit
// too, and if each trains each model for long enough to repay compiling it. On a GPU they are as
// many as fit, whatever the cores, if their runs can be vmapped.
func (s Sweep) planWorkers(ctx context.Context, runs []Run) (workers, error) {
	need := demandOf(s.Dataset.Graphs, runs)
	host := backend.Budget{Bytes: backend.HostMemory()}
	budget := host
	if need.anyNetwork {
		budget = stepBudget()
	}
	if budget.GPUs > 0 { // a GPU that does not start leaves the CPU, with its own budget
		if _, err := backend.Open(ctx); err != nil {
			return workers{}, err
		}
		budget = stepBudget()
	}
	if need.allVmappable && budget.GPUs > 0 && len(runs) > 1 {
		featureBytes := 4 * need.vertices * float64(data.NewEncoding(s.Dataset.Graphs).Width())
		resident := need.datasetBytes + featureBytes // each run has its own
		onGPUs := sideBySide(budget, mostVmapped*budget.GPUs, need.stepBytes+resident)
		onHost := sideBySide(host, len(runs), 2*resident)
		count := min(onGPUs, onHost)
		return workers{count: count, gpus: min(count, budget.GPUs)}, nil
	}

	w := workers{count: max(1, min(len(runs), sideBySide(budget, backend.Cores, need.stepBytes)))}
	possible := s.Processes && !need.anyRegistered // a child process would not know such a model
	worthwhile := w.count > 1 && need.work >= compileCost*float64(w.count*need.programs)
	fits := sideBySide(host, backend.Cores, need.stepBytes+processBytes+need.datasetBytes) >= w.count
	if !possible || !worthwhile || !fits {
		return w, nil
	}
	b, err := backend.Open(ctx)
	w.processes = err == nil && b.Label == backend.CPU
	return w, err
}
