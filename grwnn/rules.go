package grwnn

import (
	"context"

	"github.com/grwnn/grwnn/internal/train"
)

// Choice is the epoch that one rule chooses, and its scores on the test graphs.
type Choice struct {
	// Epoch is counted from 1.
	Epoch int     `json:"epoch"`
	Test  Metrics `json:"test"`
}

// scoreRules scores each rule's epoch on the test graphs, if there are any.
func scoreRules(ctx context.Context, t *train.Training, choices map[string]train.Choice) (map[string]Choice, error) {
	if len(t.Fold.Test) == 0 || len(choices) == 0 {
		return nil, nil
	}
	scored := map[string]Choice{}
	for rule, choice := range choices {
		test, err := t.Evaluate(ctx, t.Fold.Test, t.Targets, choice.Weights)
		if err != nil {
			return nil, err
		}
		scored[rule] = Choice{choice.Epoch, test.Metrics()}
	}
	return scored, nil
}
