package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/task"
)

// Training is one run of the loop.
type Training struct {
	Scorer
	Targets *task.Targets
	Fold    data.Fold
	Seed    uint64
	Epochs  int
	Rate    float64
	// Patience halves the rate after so many epochs with no better validation score. Zero never does.
	Patience int
	// Anneal keeps the rate for half of the epochs, and then halves it five times in equal spans.
	// An epoch of the first half is never the choice, so Patience and StopAfter count from its end.
	Anneal bool
	// ChooseEarly lets an epoch of that first half be the choice after all.
	ChooseEarly bool
	// Average makes an epoch of the second half stand for the mean of the weights after it and after
	// each earlier epoch of that half. The steps go on from the weights themselves.
	Average bool
	// Even makes the batches equal in size, so that BatchNorm never gets a small last one.
	Even bool
	// ChooseBy names the validation score that chooses the epoch.
	ChooseBy string
	// StopAfter ends the training after so many epochs with no new choice. Zero never does.
	StopAfter int
	// OnEpoch is called after each epoch, with the weights at its end. During the call, progress
	// returns what Run needs to go on from there.
	OnEpoch func(e Epoch, w Weights, progress func() Progress)
}

// Epoch is what one pass over the training graphs measured.
type Epoch struct {
	// Loss and Accuracy are means over the pass, while the weights were changing.
	Loss, Accuracy    float64
	Validation        Metrics
	Forward, Backward Pass
	Skipped           int
	Rate              float64
	// Time includes packing, and leaves out compilation and validation.
	Time time.Duration
}

// Pass is the mean number of iterations in a step, and the shares of pairs that did not converge.
type Pass struct {
	Iterations, Capped, Diverged float64
}

// Result is the best epoch of a training.
type Result struct {
	Weights Weights
	// Epoch counts from 1. It is the best on validation, or is the last if nothing validates.
	Epoch     int
	Compiling time.Duration
	// Choices holds the epoch of each of the Rules. It is empty if nothing validates.
	Choices map[string]Choice
}

// Progress is the whole state of a training between two epochs.
type Progress struct {
	Done, Waited     int
	Weights, Moments []float32
	Averaged         []float32 // nil until weights are averaged
	Steps            float32
	Rate, Lowest     float64
	Best             Result
	Choices          map[string]Choice
	Order            []int
	Shuffle, Dropout *rand.PCG
}

// Start returns the state before the first epoch. The weights are drawn on the host, so that a seed
// means the same on every backend.
func (t *Training) Start() Progress {
	p := Progress{Rate: t.Rate, Lowest: math.Inf(1), Order: slices.Clone(t.Fold.Train), Shuffle: rand.NewPCG(t.Seed, uint64(t.Fold.Number))}
	random := rand.New(p.Shuffle)
	for _, param := range t.Model.Params() {
		for range param.Size() {
			p.Weights = append(p.Weights, float32(param.Centre+param.Spread*(2*random.Float64()-1)))
		}
	}
	p.Best.Weights, p.Moments, p.Dropout = p.Weights, make([]float32, 2*len(p.Weights)), rand.NewPCG(random.Uint64(), 0)
	return p
}

// state returns the tensors that a step updates.
func (p Progress) state() []*tensors.Tensor {
	return []*tensors.Tensor{
		stateWeights: tensors.FromFlatDataAndDimensions(p.Weights, len(p.Weights)),
		stateMoments: tensors.FromFlatDataAndDimensions(p.Moments, 2, len(p.Weights)),
		stateSteps:   tensors.FromScalar(p.Steps),
		stateTotals:  tensors.FromScalarAndDimensions(float32(0), totalCount),
	}
}

// Run trains from a state until the last epoch, or until ctx ends.
func (t *Training) Run(ctx context.Context, p Progress) (Result, error) {
	state := p.state()
	defer func() { free(state...) }()
	defer t.occupy()()

	for p.Done < t.Epochs && (t.StopAfter == 0 || p.Done-p.Best.Epoch < t.StopAfter) {
		rand.New(p.Shuffle).Shuffle(len(p.Order), func(i, j int) { p.Order[i], p.Order[j] = p.Order[j], p.Order[i] })
		epoch, err := t.pass(ctx, state, p.Order, p.Rate, p.Dropout)
		if err != nil {
			return Result{}, err
		}
		p.Weights = tensors.MustCopyFlatData[float32](state[stateWeights])
		t.average(&p)
		if epoch.Validation, err = t.Measure(ctx, p.candidate(), t.Fold.Validation, t.Targets); err != nil {
			return Result{}, err
		}
		t.judge(&p, epoch.Validation)
		t.followRules(&p, epoch.Validation)
		t.OnEpoch(epoch, p.candidate(), func() Progress {
			p.Moments, p.Steps = tensors.MustCopyFlatData[float32](state[stateMoments]), tensors.ToScalar[float32](state[stateSteps])
			return p
		})
	}
	p.Best.Compiling, p.Best.Choices = t.compiling, p.Choices
	return p.Best, nil
}

// average adds the weights of the epoch that has just ended to the mean.
func (t *Training) average(p *Progress) {
	earlier := p.Done - t.Epochs/2 // the epochs that the mean holds
	if !t.Average || earlier < 0 {
		return
	}
	mean := slices.Clone(p.Weights) // a new slice, since a choice may hold the old one
	for i, old := range p.Averaged {
		mean[i] = old + (mean[i]-old)/float32(earlier+1)
	}
	p.Averaged = mean
}

// candidate returns the weights that stand for the latest epoch.
func (p *Progress) candidate() Weights {
	if p.Averaged != nil {
		return p.Averaged
	}
	return p.Weights
}

// tooEarly tells whether the epoch with this number may not be the choice.
func (t *Training) tooEarly(epoch int) bool { return t.Anneal && !t.ChooseEarly && 2*epoch <= t.Epochs }

// judge ends an epoch: it keeps the best weights, and sets the next rate.
func (t *Training) judge(p *Progress, validation Metrics) {
	p.Done++
	score, defined := validation.Scores[t.ChooseBy]
	if t.tooEarly(p.Done) {
		p.Best = Result{Weights: p.candidate(), Epoch: p.Done}
	} else if cost := task.Cost(t.ChooseBy, score); defined && cost < p.Lowest || len(t.Fold.Validation) == 0 {
		p.Best, p.Lowest, p.Waited = Result{Weights: p.candidate(), Epoch: p.Done}, cost, 0
	} else if p.Waited++; p.Waited == t.Patience {
		p.Rate, p.Waited = p.Rate/2, 0
	}
	if every := optimiserOf(t.Model).HalveEvery; every > 0 && p.Done%every == 0 {
		p.Rate /= 2
	}
	if slices.Contains(optimiserOf(t.Model).TenthAfter, p.Done) {
		p.Rate /= 10
	}
	if t.Anneal {
		halvings := func(done int) int { return max(0, 10*done/t.Epochs-4) }
		p.Rate = math.Ldexp(p.Rate, halvings(p.Done-1)-halvings(p.Done))
	}
}
