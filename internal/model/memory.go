package model

import (
	"context"
	"fmt"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch/allowed"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

const maxWeights = 1 << 27

// CheckTrainable refuses a model that is too large for these training graphs, before anything is allocated for it.
func (m Spec) CheckTrainable(ctx context.Context, graphs []*data.Graph) error {
	network := m.Network()
	if size := step.Size(network); size > maxWeights {
		return fmt.Errorf("the model would have %d weights, and the limit is %d", size, maxWeights)
	}
	rows, total := 0, 0
	for _, g := range graphs {
		rows = max(rows, g.Order())
		total += g.Order()
	}
	paths, err := m.Allowed(ctx)
	if err != nil {
		return err
	}
	if holdsWholeBatch := paths.Split != allowed.Apart; holdsWholeBatch {
		rows = max(rows, total/len(graphs)*min(m.Batch, len(graphs)))
	}
	const tensors = 8 // that a step holds
	return fits(backend.StepBudget(), tensors*float64(rows)*float64(max(m.HiddenGraphs*m.HiddenVertices, m.Layers*m.Width)),
		fmt.Sprintf("a training step on %d vertices", rows), "use a smaller model, batch or graph")
}

// fits returns an error if so many float32 values would not fit into the budget.
func fits(budget backend.Budget, values float64, what, remedy string) error {
	if budget.Bytes == 0 || 4*values <= budget.Bytes {
		return nil
	}
	owner := "this machine has"
	if budget.GPUs > 0 {
		owner = "the GPU has"
	}
	return fmt.Errorf("%s would take about %.1f GB, and %s %.1f for this process: %s", what, 4*values/1e9, owner, budget.Bytes/1e9, remedy)
}
