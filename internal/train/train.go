// Package train is the one training loop: epoch after epoch of Adam on a task's loss, with the best epoch
// chosen on validation graphs. [Training.Run] is that loop, and package step takes the steps within an epoch.
package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/history"
	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Training is one run of the loop.
type Training struct {
	Scorer
	Schedule
	Targets *task.Targets
	Fold    data.Fold
	Seed    uint64
	// Checkpoint may be nil.
	Checkpoint *Checkpoint
	// OnEpoch may be nil. It is called after each epoch.
	OnEpoch func(p Progress)
}

// Progress is the whole state of a training between two epochs.
type Progress struct {
	// Snapshot's moments and steps are up to date only in a checkpoint, and at the end.
	step.Snapshot
	// Averaged is nil until weights are averaged.
	Averaged step.Weights
	Epochs   history.History
	// Best is the chosen epoch: the best on validation, or the last if nothing validates.
	Best Choice
	// Choices holds the epoch of each of the Rules. It is empty if nothing validates.
	Choices map[string]Choice
	Rate    float64
	// Waited counts the epochs since the choice or the rate last changed.
	Waited           int
	Order            []int
	Shuffle, Dropout *rand.PCG
}

// Start returns the state before the first epoch. The weights are drawn on the host, so that a seed
// means the same on every backend.
func (t *Training) Start() Progress {
	p := Progress{Rate: t.Rate, Order: slices.Clone(t.Fold.Train), Shuffle: rand.NewPCG(t.Seed, uint64(t.Fold.Number))}
	random := rand.New(p.Shuffle)
	for _, param := range t.Model.Params() {
		for range param.Size() {
			p.Weights = append(p.Weights, float32(param.Centre+param.Spread*(2*random.Float64()-1)))
		}
	}
	p.Moments = make([]float32, 2*len(p.Weights))
	p.Best = Choice{Weights: p.Weights, Cost: math.Inf(1)}
	p.Dropout = rand.NewPCG(random.Uint64(), 0)
	return p
}

// Run trains from a state until the last epoch, or until ctx ends.
func (t *Training) Run(ctx context.Context, p Progress) (Progress, error) {
	defer t.Occupy()()
	state := step.NewState(p.Snapshot)
	defer state.Free()

	for !t.isOver(p) {
		epoch, err := t.Train(ctx, state, t.nextEpoch(p))
		if err != nil {
			return p, err
		}
		p.Weights = state.Weights()
		t.average(&p)

		validation, err := t.Evaluate(ctx, t.Fold.Validation, t.Targets, p.Candidate())
		if err != nil {
			return p, err
		}
		epoch.Validation = validation.brief(t.ChooseBy)
		p.Epochs = append(p.Epochs, epoch)
		t.choose(&p, validation)
		t.followRules(&p, validation)
		t.lowerRate(&p)

		if t.Checkpoint.isDue(len(p.Epochs) == t.Epochs) {
			p.Snapshot = state.Snapshot()
			t.Checkpoint.save(p)
		}
		if t.OnEpoch != nil {
			t.OnEpoch(p)
		}
	}
	p.Snapshot = state.Snapshot()
	return p, nil
}

// nextEpoch shuffles the training graphs, and cuts them into batches.
func (t *Training) nextEpoch(p Progress) step.Epoch {
	order := p.Order
	rand.New(p.Shuffle).Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	batches := slices.Collect(slices.Chunk(order, t.Packer.Batch()))
	if t.EqualBatches {
		for i := range batches {
			batches[i] = order[i*len(order)/len(batches) : (i+1)*len(order)/len(batches)]
		}
	}
	return step.Epoch{Batches: batches, Targets: t.Targets, Rate: p.Rate, Random: rand.New(p.Dropout)}
}

// Lower returns the programs that a GPU would compile for the first batch: those of [step.Network.Lower], and that of the scores.
func (t *Training) Lower(vmappedRuns int) ([]step.Lowered, error) {
	start := t.Start()
	epoch := t.nextEpoch(start)
	all, err := t.Network.Lower(step.NewState(start.Snapshot), epoch, vmappedRuns)
	if err != nil {
		return nil, err
	}
	inputs := slices.Concat(t.common(start.Weights), t.Packer.Pack(epoch.Batches[0]))
	text, err := t.Devices.Lower(t.viewProgram(scores{t.Model, t.Head}), inputs)
	return append(all, step.Lowered{Name: "scores", Text: text}), err
}
