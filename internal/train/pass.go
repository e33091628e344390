package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"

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

// pass takes one step for each batch, updating state, and reads the totals once at the end.
func (t *Training) pass(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, random *rand.Rand) (Epoch, error) {
	start, compiledBefore := time.Now(), t.compiling
	learningRate := tensors.FromScalar(float32(rate))
	zero := tensors.FromScalarAndDimensions(float32(0), state[stateWeights].Size()+totalCount)
	defer free(learningRate, zero)
	var err error
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for parts := range t.packAhead(ctx, order, random) {
		if err != nil {
			continue // until the packing has stopped
		}
		err = t.step(state, learningRate, zero, parts)
		if err != nil {
			stop()
		}
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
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
		Time: time.Since(start) - (t.compiling - compiledBefore),
	}, nil
}

func (t *Training) batches(order []int) [][]int {
	all := slices.Collect(slices.Chunk(order, t.Packer.Batch()))
	for i := 0; t.Even && i < len(all); i++ {
		all[i] = order[i*len(order)/len(all) : (i+1)*len(order)/len(all)]
	}
	return all
}

// packAhead packs the parts of each batch, as share takes them, while the devices work on the last.
func (t *Training) packAhead(ctx context.Context, order []int, random *rand.Rand) <-chan [][]*tensors.Tensor {
	batches := make(chan [][]*tensors.Tensor)
	go func() {
		defer close(batches)
		for _, picked := range t.batches(order) {
			if ctx.Err() != nil {
				return
			}
			var parts [][]*tensors.Tensor
			for _, part := range t.Packer.Split(picked) {
				parts = append(parts, t.packPart(part, len(picked), random))
			}
			// A whole batch runs on the training's own device. Upload it now, so that the copy overlaps the running step.
			if len(parts) == 1 {
				for _, tensor := range parts[0] {
					_, _ = tensor.Buffer(t.Backend, t.home) // the step meets the same error, and reports it
				}
			}
			batches <- parts
		}
	}()
	return batches
}

// packPart returns the inputs of share that follow the weights, for one part of a batch of count graphs.
func (t *Training) packPart(part []int, count int, random *rand.Rand) []*tensors.Tensor {
	width := t.Head.RowWidth()
	targets := make([]float32, t.Packer.Slots()*width)
	for slot, i := range part {
		copy(targets[slot*width:], t.Targets.Row(i))
	}
	return append([]*tensors.Tensor{
		tensors.FromFlatDataAndDimensions([]float32{float32(t.Lambda), float32(count)}, 2),
		tensors.FromFlatDataAndDimensions([]uint64{random.Uint64(), random.Uint64(), random.Uint64()}, 3),
		tensors.FromFlatDataAndDimensions(targets, t.Packer.Slots(), width),
	}, t.Packer.Pack(part)...)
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

// step updates the state by one batch. The parts' shares are added in order, so that the result does
// not depend on which device took which.
func (t *Training) step(state []*tensors.Tensor, rate, zero *tensors.Tensor, parts [][]*tensors.Tensor) error {
	results, err := t.runEach(t.shareProgram(), state[stateWeights:][:1], parts)
	shares := slices.Concat(results...)
	defer func() { free(shares...) }()
	if err != nil {
		return err
	}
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
