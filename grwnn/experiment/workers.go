package experiment

import (
	"context"

	"github.com/pbnjay/memory"

	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/worker"
)

// workers is how a sweep's runs share the machine.
type workers struct {
	count int
	// apart gives each a process of its own.
	apart bool
}

const (
	// compileCost is about twice the time of compiling a model, in units of epochCost times vertices.
	compileCost = 1e9
	// processBytes is the memory of a worker without its dataset, and the others are what that takes.
	processBytes, vertexBytes, edgeBytes = 300e6, 100, 24
)

// planWorkers gives each core a worker, as far as they fit into half of the machine's memory. They are
// processes if those fit too, and if each trains each model for long enough to repay compiling it.
func planWorkers(ctx context.Context, subject *Subject, records map[string]*Record) (workers, error) {
	var vertices, edges, work, stepBytes float64
	registered := false // a worker process would not know such a model
	graphs, models := subject.Dataset.Graphs, map[grwnn.Settings]bool{}
	for _, g := range graphs {
		vertices, edges = vertices+float64(g.Order()), edges+float64(g.Size())
	}
	for _, record := range records {
		s := record.Settings
		registered = registered || family(s).Registered
		work += vertices * epochCost(s) * float64(s.Epochs*max(1, s.Ensemble))
		// A step holds about ten tensors of n·c·N values, and a large batch has twice the mean n.
		rows := 2 * vertices * min(1, float64(max(1, s.Batch))/float64(len(graphs)))
		stepBytes = max(stepBytes, 10*4*rows*float64(max(1, s.HiddenGraphs*s.HiddenVertices, 2*s.Layers*s.Width)))
		s.Seed, s.Lambda, s.LearningRate, s.ChooseBy = 0, 0, 0, "" // no program depends on these
		models[s] = true
	}
	fitting := func(bytes float64) int { return int(float64(memory.TotalMemory()) / 2 / bytes) }
	w := workers{count: max(1, min(len(records), backend.Cores, fitting(stepBytes)))}
	if w.count == 1 || registered || !worker.Allowed(ctx) || work < compileCost*float64(w.count*len(models)) ||
		fitting(stepBytes+processBytes+vertexBytes*vertices+edgeBytes*edges) < w.count {
		return w, nil
	}
	b, err := backend.Open(ctx)
	w.apart = err == nil && b.Label == backend.CPU
	return w, err
}
