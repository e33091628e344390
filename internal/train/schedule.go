package train

import (
	"math"
	"slices"

	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// Schedule says how long a training lasts, how its learning rate falls, and which epoch it keeps.
type Schedule struct {
	Epochs int
	Rate   float64
	// Patience halves the rate after so many epochs with no better validation score. Zero never does.
	Patience int
	// Anneal keeps the rate for half of the epochs, and then halves it five times in equal spans.
	// An epoch of the first half is never the choice, so Patience and StopAfter count from its end.
	Anneal bool
	// ChooseEarly lets an epoch of that first half be the choice after all. The rate is still high there, and
	// the weights are noisy, so each epoch then stands for their moving average.
	ChooseEarly bool
	// Average makes an epoch of the second half stand for the mean of the weights after it and after
	// each earlier epoch of that half. The steps go on from the weights themselves.
	Average bool
	// EqualBatches makes the batches equal in size, so that BatchNorm never gets a small last one.
	EqualBatches bool
	// ChooseBy names the validation score that chooses the epoch.
	ChooseBy string
	// StopAfter ends the training after so many epochs with no new choice. Zero never does.
	StopAfter int
}

func (s Schedule) isOver(p Progress) bool {
	done := len(p.Epochs)
	stalled := s.StopAfter > 0 && done-p.Best.Epoch >= s.StopAfter
	return done >= s.Epochs || stalled
}

// movingSpan is the number of epochs that the moving average mostly holds.
const movingSpan = 10

// average adds the weights of the epoch that is just ending to the mean.
func (s Schedule) average(p *Progress) {
	earlier := len(p.Epochs) - s.Epochs/2 // the epochs that the mean holds
	if s.Anneal && s.ChooseEarly {
		earlier = min(len(p.Epochs), movingSpan-1)
	} else if !s.Average || earlier < 0 {
		return
	}
	mean := slices.Clone(p.Weights) // a new slice, since a choice may hold the old one
	for i, old := range p.Averaged {
		mean[i] = old + (mean[i]-old)/float32(earlier+1)
	}
	p.Averaged = mean
}

// Candidate returns the weights that stand for the latest epoch.
func (p Progress) Candidate() step.Weights {
	if p.Averaged != nil {
		return p.Averaged
	}
	return p.Weights
}

// tooEarly tells whether the epoch with this number may not be the choice.
func (s Schedule) tooEarly(epoch int) bool { return s.Anneal && !s.ChooseEarly && 2*epoch <= s.Epochs }

// choose keeps the latest epoch if it is the best so far.
func (t *Training) choose(p *Progress, validation Evaluation) {
	done := len(p.Epochs)
	score, defined := validation.Scores[t.ChooseBy]
	cost := task.Cost(t.ChooseBy, score)
	switch {
	case t.tooEarly(done): // it stands in, and any later epoch beats it
		p.Best = Choice{p.Candidate(), done, math.Inf(1)}
	case defined && cost < p.Best.Cost, len(t.Fold.Validation) == 0:
		p.Best = Choice{p.Candidate(), done, cost}
		p.Waited = 0
	default:
		p.Waited++
	}
}

// lowerRate sets the learning rate of the next epoch.
func (t *Training) lowerRate(p *Progress) {
	done, optimiser := len(p.Epochs), step.OptimiserOf(t.Model)
	if t.Patience > 0 && p.Waited == t.Patience {
		p.Rate /= 2
		p.Waited = 0
	}
	if optimiser.HalveEvery > 0 && done%optimiser.HalveEvery == 0 {
		p.Rate /= 2
	}
	if slices.Contains(optimiser.TenthAfter, done) {
		p.Rate /= 10
	}
	if t.Anneal {
		halvings := func(done int) int { return max(0, 10*done/t.Epochs-4) }
		p.Rate = math.Ldexp(p.Rate, halvings(done-1)-halvings(done))
	}
}
