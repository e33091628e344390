package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/task"
)

// fanIn is the number of shares that one program adds up.
const fanIn = 8

// The keys of a training's programs.
type (
	shareOf struct {
		Model
		task.Head
	}
	updateOf struct{ Model }
	addition struct{}
)

// stepsAlone takes one step for each batch, updating state, and returns their time without compiling.
func (t *Training) stepsAlone(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, random *rand.Rand) (time.Duration, error) {
	start, compiledBefore := time.Now(), t.compiling
	learningRate := tensors.FromScalar(float32(rate))
	zero := tensors.FromScalarAndDimensions(float32(0), state[stateWeights].Size()+totalCount)
	defer free(learningRate, zero)
	take := t.wholeSteps
	if t.Packer.Splits() {
		take = t.stepsInParts
	}
	update := func(shares []*tensors.Tensor) error { return t.update(state, learningRate, zero, shares) }
	if err := take(ctx, state, order, random, update); err != nil {
		return 0, err
	}
	tensors.MustCopyFlatData[float32](state[stateTotals]) // waits for the last step
	return time.Since(start) - (t.compiling - compiledBefore), nil
}

// updater changes a training's state by the shares of a batch, which it frees.
type updater func(shares []*tensors.Tensor) error

// wholeSteps takes the steps of batches that stay whole.
func (t *Training) wholeSteps(ctx context.Context, state []*tensors.Tensor, order []int, random *rand.Rand, update updater) (err error) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for packed := range t.packAhead(ctx, order, random) {
		if err != nil {
			continue // until the packing has stopped
		}
		var shares [][]*tensors.Tensor
		if shares, err = t.runEach(t.shareProgram(), []*tensors.Tensor{state[stateWeights]}, [][]*tensors.Tensor{packed}); err == nil {
			err = update(shares[0])
		}
		if err != nil {
			stop()
		}
	}
	return cmp.Or(err, ctx.Err())
}

// pass takes an epoch's steps, and reads the totals once at the end.
func (t *Training) pass(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, dropout *rand.PCG) (Epoch, error) {
	took, err := t.steps(ctx, state, order, rate, dropout)
	if err != nil {
		return Epoch{}, err
	}
	totals := tensors.MustCopyFlatData[float32](state[stateTotals])
	free(state[stateTotals])
	state[stateTotals] = tensors.FromScalarAndDimensions(float32(0), totalCount)
	graphs := float64(len(order))
	sum := func(at int) float64 { return float64(totals[at]) }
	solve := func(at int) Pass {
		return Pass{sum(at) / graphs, sum(at+1) / sum(totalPairs), sum(at+2) / sum(totalPairs)}
	}
	return Epoch{
		Loss: sum(totalLoss) / graphs, Accuracy: sum(totalCorrect) / graphs,
		Forward: solve(totalForward), Backward: solve(totalBackward),
		Skipped: int(sum(totalSkipped)), Rate: rate,
		Time: took,
	}, nil
}

func (t *Training) batches(order []int) [][]int {
	all := slices.Collect(slices.Chunk(order, t.Packer.Batch()))
	for i := 0; t.Even && i < len(all); i++ {
		all[i] = order[i*len(order)/len(all) : (i+1)*len(order)/len(all)]
	}
	return all
}

func (t *Training) shareProgram() program {
	model, head, format := t.Model, t.Head, t.Packer.Format
	return program{shareOf{model, head}, func(in []*graph.Node) []*graph.Node {
		return []*graph.Node{share(model, head, format, in)}
	}}
}

func (t *Training) updateProgram() program {
	model := t.Model
	return program{updateOf{model}, func(in []*graph.Node) []*graph.Node { return update(model, in) }}
}

// update changes the state by one batch. The parts' shares are added in order, so that the result does
// not depend on which device took which.
func (t *Training) update(state []*tensors.Tensor, rate, zero *tensors.Tensor, shares []*tensors.Tensor) error {
	defer func() { free(shares...) }()
	for len(shares) > fanIn {
		sum, err := t.run(program{addition{}, func(in []*graph.Node) []*graph.Node { return []*graph.Node{total(in)} }}, shares[:fanIn]...)
		if err != nil {
			return err
		}
		free(shares[:fanIn]...)
		shares = append(sum, shares[fanIn:]...)
	}
	next, err := t.run(t.updateProgram(),
		slices.Concat(state, []*tensors.Tensor{rate}, shares, slices.Repeat([]*tensors.Tensor{zero}, fanIn-len(shares)))...)
	if err != nil {
		return err
	}
	free(state...)
	copy(state, next)
	return nil
}
