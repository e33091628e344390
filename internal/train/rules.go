package train

import (
	"maps"
	"math"

	"github.com/grwnn/grwnn/internal/task"
	"github.com/grwnn/grwnn/internal/train/step"
)

// LastEpoch is the rule that takes the weights as the training left them.
const LastEpoch = "last"

// Rules are the usual ways to choose an epoch: the lowest validation loss, the best validation
// accuracy, and the last epoch. A training follows all of them beside its own.
var Rules = []string{task.Loss, task.Accuracy, LastEpoch}

// Choice is the epoch that a rule has chosen so far.
type Choice struct {
	Weights step.Weights
	// Epoch counts from 1.
	Epoch int
	// Cost is the rule's validation score, negated if higher is better.
	Cost float64
}

// followRules gives the epoch that has just ended to each rule that prefers it. A tie goes to the earlier epoch.
func (t *Training) followRules(p *Progress, validation Evaluation) {
	if len(t.Fold.Validation) == 0 || t.tooEarly(len(p.Epochs)) {
		return
	}
	choices := map[string]Choice{} // a new map, since a checkpoint may hold the old one
	maps.Copy(choices, p.Choices)
	for _, rule := range Rules {
		score := task.Named(rule, t.Targets.Kind)
		cost := task.Cost(score, validation.Scores[score])
		held, chosen := choices[rule]
		better := !math.IsNaN(cost) && (!chosen || cost < held.Cost)
		if better || rule == LastEpoch {
			choices[rule] = Choice{p.Candidate(), len(p.Epochs), cost}
		}
	}
	p.Choices = choices
}
