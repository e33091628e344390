package train

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"github.com/gomlx/gomlx/pkg/support/xslices"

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
	var err error
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for b := range t.packAhead(ctx, order, random) {
		if err != nil {
			continue // until the packing has stopped
		}
		err = t.step(state, learningRate, zero, b)
		if err != nil {
			stop()
		}
	}
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return 0, err
	}
	tensors.MustCopyFlatData[float32](state[stateTotals]) // waits for the last step
	return time.Since(start) - (t.compiling - compiledBefore), nil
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

// packed is a batch, ready for a step.
type packed struct {
	picked []int
	graphs [][]int             // of each part
	parts  [][]*tensors.Tensor // the inputs that follow the weights
	seed   []uint64            // for a step in stages
}

// packAhead packs each batch while the devices work on the last.
func (t *Training) packAhead(ctx context.Context, order []int, random *rand.Rand) <-chan packed {
	batches := make(chan packed)
	go func() {
		defer close(batches)
		for _, picked := range t.batches(order) {
			if ctx.Err() != nil {
				return
			}
			batches <- t.pack(picked, random)
		}
	}()
	return batches
}

func (t *Training) pack(picked []int, random *rand.Rand) packed {
	b := packed{picked: picked, graphs: t.Packer.Split(picked)}
	if t.inStages() {
		b.parts, b.seed = xslices.Map(b.graphs, t.Packer.Pack), seed(random)
		return b
	}
	for _, part := range b.graphs {
		b.parts = append(b.parts, t.packPart(part, len(picked), random))
	}
	// A whole batch runs on the training's own device. Upload it now, so that the copy overlaps the running step.
	if len(b.parts) == 1 {
		for _, tensor := range b.parts[0] {
			_, _ = tensor.Buffer(t.Backend, t.home) // the step meets the same error, and reports it
		}
	}
	return b
}

// seed draws the state of a program's random numbers.
func seed(random *rand.Rand) []uint64 {
	return []uint64{random.Uint64(), random.Uint64(), random.Uint64()}
}

// packPart returns the inputs of share that follow the weights, for one part of a batch of count graphs.
func (t *Training) packPart(part []int, count int, random *rand.Rand) []*tensors.Tensor {
	return append(t.packTargets(part, t.Packer.Slots(), count, seed(random)), t.Packer.Pack(part)...)
}

// packTargets returns those of them that do not describe the graphs.
func (t *Training) packTargets(graphs []int, slots, count int, seed []uint64) []*tensors.Tensor {
	width := t.Head.RowWidth()
	targets := make([]float32, slots*width)
	for slot, i := range graphs {
		copy(targets[slot*width:], t.Targets.Row(i))
	}
	return []*tensors.Tensor{
		tensors.FromFlatDataAndDimensions([]float32{float32(t.Lambda), float32(count)}, 2),
		tensors.FromFlatDataAndDimensions(seed, len(seed)),
		tensors.FromFlatDataAndDimensions(targets, slots, width),
	}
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

// shares returns what each part of a batch adds to a step.
func (t *Training) shares(weights *tensors.Tensor, b packed) ([][]*tensors.Tensor, error) {
	if t.inStages() {
		return t.sharesInStages(weights, b)
	}
	return t.runEach(t.shareProgram(), []*tensors.Tensor{weights}, b.parts)
}

// step updates the state by one batch. The parts' shares are added in order, so that the result does
// not depend on which device took which.
func (t *Training) step(state []*tensors.Tensor, rate, zero *tensors.Tensor, b packed) error {
	results, err := t.shares(state[stateWeights], b)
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
