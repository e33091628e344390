package train

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/pkg/core/tensors"

	"github.com/grwnn/grwnn/data"
)

// Training is one run of the loop.
type Training struct {
	Scorer
	Classes []int
	Fold    data.Fold
	Seed    uint64
	Epochs  int
	Rate    float64
	// Patience halves the rate after so many epochs with no better validation score. Zero never does.
	Patience int
	// ByAccuracy chooses the epoch by validation accuracy instead of loss.
	ByAccuracy bool
	// StopAfter ends the training after so many epochs with no new choice. Zero never does.
	StopAfter int
	// OnEpoch is called after each epoch, with the weights at its end.
	OnEpoch func(Epoch, Weights)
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
}

// Start returns the first weights, and the generator for all that follows. They are drawn on the
// host, so that a seed means the same on every backend.
func (t *Training) Start() (w Weights, random *rand.Rand) {
	random = rand.New(rand.NewPCG(t.Seed, uint64(t.Fold.Number)))
	for _, p := range t.Model.Params() {
		for range p.Size() {
			w = append(w, float32(p.Centre+p.Spread*(2*random.Float64()-1)))
		}
	}
	return w, random
}

// Run trains until the last epoch, or until ctx ends.
func (t *Training) Run(ctx context.Context) (Result, error) {
	var best Result
	var random *rand.Rand
	best.Weights, random = t.Start()
	state := newState(best.Weights)
	defer func() { free(state...) }()
	defer t.occupy()()
	dropout := rand.New(rand.NewPCG(random.Uint64(), 0))

	order, rate := slices.Clone(t.Fold.Train), t.Rate
	lowest, waited := math.Inf(1), 0
	for number := 1; number <= t.Epochs; number++ {
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		epoch, err := t.pass(ctx, state, order, rate, dropout)
		if err != nil {
			return Result{}, err
		}
		weights := tensors.MustCopyFlatData[float32](state[stateWeights])
		if epoch.Validation, err = t.Measure(ctx, weights, t.Fold.Validation, t.Classes); err != nil {
			return Result{}, err
		}
		score := epoch.Validation.Loss
		if t.ByAccuracy {
			score = -epoch.Validation.Accuracy
		}
		if score < lowest || len(t.Fold.Validation) == 0 {
			best.Weights, best.Epoch, lowest, waited = weights, number, score, 0
		} else if waited++; waited == t.Patience {
			rate, waited = rate/2, 0
		}
		if every := optimiserOf(t.Model).HalveEvery; every > 0 && number%every == 0 {
			rate /= 2
		}
		if t.OnEpoch(epoch, weights); t.StopAfter > 0 && number-best.Epoch >= t.StopAfter {
			break
		}
	}
	best.Compiling = t.compiling
	return best, nil
}

func newState(weights Weights) []*tensors.Tensor {
	return []*tensors.Tensor{
		stateWeights: tensors.FromFlatDataAndDimensions(weights, len(weights)),
		stateMoments: tensors.FromScalarAndDimensions(float32(0), 2, len(weights)),
		stateSteps:   tensors.FromScalar(float32(0)),
		stateTotals:  tensors.FromScalarAndDimensions(float32(0), totalCount),
	}
}
