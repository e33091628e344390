package experiment

import (
	"context"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn"
	"github.com/grwnn/grwnn/internal/sweep/worker"
	"github.com/grwnn/grwnn/internal/train"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

// workers is how a sweep's runs share the machine.
type workers struct {
	count int
	// apart gives each a process of its own.
	apart bool
	// cohorts is the number of cards on which they train abreast, or zero.
	cohorts int
}

// seat returns a cohort for each card. Worker i belongs to the one at i modulo their number.
func (w workers) seat() (cohorts []*train.Cohort) {
	for card := range w.cohorts {
		cohorts = append(cohorts, train.NewCohort(card, (w.count-card+w.cohorts-1)/w.cohorts))
	}
	return cohorts
}

// mostAbreast bounds the runs of one program on a card.
const mostAbreast = 32

// stepRoom is a variable so that tests can stand in for a card.
var stepRoom = backend.StepRoom

const (
	// compileCost is about twice the time of compiling a model, in units of epochCost times vertices.
	compileCost = 1e9
	// processBytes is the memory of a worker without its dataset, and the others are what that takes.
	processBytes, vertexBytes, edgeBytes = 300e6, 100, 24
)

// sideBySide returns the number of runs whose steps fit into half of the room, at one for each core.
// Every card gets a run, even if there are fewer cores.
func sideBySide(room backend.Room, cores int, stepBytes float64) int {
	each := max(1, int(min(float64(cores), room.Bytes/2/stepBytes)))
	return max(room.Cards, min(cores, each*max(1, room.Cards)))
}

// planWorkers takes as many workers as can run side by side. On a CPU they are processes if those fit
// too, and if each trains each model for long enough to repay compiling it. On a card they are as
// many as fit, whatever the cores, if they can share a program.
func planWorkers(ctx context.Context, subject *Subject, records map[string]*Record) (workers, error) {
	var vertices, edges, work, stepBytes float64
	registered := false // a worker process would not know such a model
	networks, abreast := false, true
	graphs, models := subject.Dataset.Graphs, map[grwnn.Settings]bool{}
	for _, g := range graphs {
		vertices, edges = vertices+float64(g.Order()), edges+float64(g.Size())
	}
	for _, record := range records {
		s := record.Settings
		registered = registered || family(s).Registered
		networks = networks || !family(s).IsKernel()
		abreast = abreast && family(s).Vmappable
		work += vertices * epochCost(s) * float64(s.Epochs*max(1, s.Ensemble))
		// A step holds about ten tensors of n·c·N values, and a large batch has twice the mean n.
		rows := 2 * vertices * min(1, float64(max(1, s.Batch))/float64(len(graphs)))
		stepBytes = max(stepBytes, 10*4*rows*float64(max(1, s.HiddenGraphs*s.HiddenVertices, 2*s.Layers*s.Width)))
		s.Seed, s.Lambda, s.LearningRate, s.ChooseBy = 0, 0, 0, "" // no program depends on these
		models[s] = true
	}
	host := backend.Room{Bytes: backend.HostMemory()}
	room := host
	if networks {
		room = stepRoom()
	}
	if room.Cards > 0 { // a card that does not start leaves the CPU, with its own room
		if _, err := backend.Open(ctx); err != nil {
			return workers{}, err
		}
		room = stepRoom()
	}
	datasetBytes := vertexBytes*vertices + edgeBytes*edges
	if abreast && room.Cards > 0 && len(records) > 1 {
		resident := datasetBytes + 4*vertices*float64(data.NewEncoding(graphs).Width()) // each run has its own
		onCards, onHost := sideBySide(room, mostAbreast*room.Cards, stepBytes+resident), sideBySide(host, len(records), 2*resident)
		count := min(onCards, onHost)
		return workers{count: count, cohorts: min(count, room.Cards)}, nil
	}
	w := workers{count: max(1, min(len(records), sideBySide(room, backend.Cores, stepBytes)))}
	if w.count == 1 || registered || !worker.Allowed(ctx) || work < compileCost*float64(w.count*len(models)) ||
		sideBySide(host, backend.Cores, stepBytes+processBytes+datasetBytes) < w.count {
		return w, nil
	}
	b, err := backend.Open(ctx)
	w.apart = err == nil && b.Label == backend.CPU
	return w, err
}
