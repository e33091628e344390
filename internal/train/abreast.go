package train

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/gomlx/gomlx/backends"
	"github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/tensors"
	"github.com/gomlx/gomlx/pkg/support/xslices"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/vmap"
)

// stepsInACall bounds the batches of each run that are on the device at one time.
const stepsInACall = 16

// abreastKey is equal for trainings that can share a program.
type abreastKey struct {
	shareOf
	format batch.Format
	shapes string // of a batch of the first graph
}

// entrant is one training's epoch in a cohort.
type entrant struct {
	*Training
	key     abreastKey
	ctx     context.Context
	state   []*tensors.Tensor // replaced by that after the epoch
	batches [][]int
	seeds   [][]uint64 // for each batch
	rate    float64

	done chan struct{}
	took time.Duration
	err  error
}

// steps takes an epoch's steps in the context's cohort, or alone if there is none or its program cannot be
// built. It returns the time that they took, without compiling.
func (t *Training) steps(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, dropout *rand.PCG) (time.Duration, error) {
	if cohort, found := ctx.Value(cohortKey{}).(*Cohort); found {
		undrawn := *dropout
		e := t.entrant(ctx, state, order, rate, rand.New(dropout))
		cohort.enter(e)
		if !errors.Is(e.err, backends.ErrNotImplemented) {
			return e.took, e.err
		}
		*dropout = undrawn
	}
	return t.stepsAlone(ctx, state, order, rate, rand.New(dropout))
}

func (t *Training) entrant(ctx context.Context, state []*tensors.Tensor, order []int, rate float64, random *rand.Rand) *entrant {
	key := abreastKey{shareOf{t.Model, t.Head}, t.Packer.Format, fmt.Sprint(xslices.Map(t.Packer.Pack([]int{0}), (*tensors.Tensor).Shape))}
	e := &entrant{Training: t, key: key, ctx: ctx, state: state, batches: t.batches(order), rate: rate}
	for range e.batches {
		e.seeds = append(e.seeds, seed(random))
	}
	return e
}

// planFor spreads the longest epoch of a group evenly over its calls.
func planFor(group []*entrant, runs int) (plan vmap.Plan, calls int) {
	steps := slices.Max(xslices.Map(group, func(e *entrant) int { return len(e.batches) }))
	calls = (steps + stepsInACall - 1) / stepsInACall
	return vmap.Plan{Runs: runs, Steps: (steps + calls - 1) / calls, State: stateCount}, calls
}

// wholeStepsOf is the key of a program that follows a plan.
type wholeStepsOf struct {
	shareOf
	vmap.Plan
}

// wholeStepProgram is share and update in one, repeated by the plan. Its inputs are the state, the learning
// rate and whether the step counts in one tensor, and then those of share that follow the weights.
func (t *Training) wholeStepProgram(plan vmap.Plan) program {
	model, head, format := t.Model, t.Head, t.Packer.Format
	return program{wholeStepsOf{shareOf{model, head}, plan}, func(in []*graph.Node) []*graph.Node {
		state, rate, counts := in[:stateCount], element(in[stateCount], 0), element(in[stateCount], 1)
		added := share(model, head, format, slices.Concat(state[stateWeights:][:1], in[stateCount+1:]))
		next := update(model, slices.Concat(state, []*graph.Node{rate, added}))
		for i := range next {
			next[i] = graph.Where(graph.GreaterThan(counts, graph.ZerosLike(counts)), next[i], state[i])
		}
		return next
	}}
}

// passAbreast takes an epoch's steps for a group, in a program with room for so many runs.
func passAbreast(group []*entrant, runs int, device backends.DeviceNum) error {
	first := group[0]
	if first.Packer.Splits() {
		return backends.ErrNotImplemented
	}
	start, compiledBefore := time.Now(), first.compiling
	plan, calls := planFor(group, runs)
	state := stackedState(group, runs)
	defer func() { free(state...) }()
	for call := range calls {
		if err := first.ctx.Err(); err != nil {
			return err
		}
		inputs := packAbreast(group, plan, call)
		next, err := first.runOn(device, first.wholeStepProgram(plan), slices.Concat(state, inputs))
		free(inputs...)
		if err != nil {
			return err
		}
		free(state...)
		state = next
	}
	compiling := first.compiling - compiledBefore
	first.compiling = compiledBefore
	unstackState(state, group)
	took := time.Since(start) - compiling
	for _, e := range group {
		e.took, e.compiling = took, e.compiling+compiling
	}
	return nil
}
