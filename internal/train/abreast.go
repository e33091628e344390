package train

import (
	"fmt"
	"slices"
	"time"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/support/xslices"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/vmap"
)

// stepsInACall bounds the steps for which a training cannot be stopped.
const stepsInACall = 16

// berth is what a group of runs with one program keeps on its device from epoch to epoch.
type berth struct {
	device compute.DeviceNum
	// runs is the most that the group has had, so that no program is compiled again when some have ended.
	runs      int
	packers   []*batch.Packer // of each run
	residents []*batch.Resident
	graphs    []*tensors.Tensor // each run's whole collection, since folds may scale its features differently
}

// admit puts a group into the order of its last epoch, and packs the graphs anew if it has other members.
func (b *berth) admit(group []*entrant) {
	slices.SortStableFunc(group, func(x, y *entrant) int {
		return slices.Index(b.packers, x.Packer) - slices.Index(b.packers, y.Packer)
	})
	packers := xslices.Map(group, func(e *entrant) *batch.Packer { return e.Packer })
	if slices.Equal(packers, b.packers) {
		return
	}
	free(b.graphs...)
	b.runs, b.packers = max(b.runs, len(group)), packers
	b.residents = xslices.Map(packers, (*batch.Packer).Resident)
	b.graphs = stacked(xslices.Map(b.residents, (*batch.Resident).Tensors), b.runs)
}

// plan spreads the longest epoch of a group evenly over its calls.
func (b *berth) plan(group []*entrant) (plan vmap.Plan, calls int) {
	steps := slices.Max(xslices.Map(group, func(e *entrant) int { return len(e.batches) }))
	calls = (steps + stepsInACall - 1) / stepsInACall
	return vmap.Plan{Runs: b.runs, Steps: (steps + calls - 1) / calls, State: stateCount + len(b.graphs)}, calls
}

// pass takes an epoch's steps for a group.
func (b *berth) pass(group []*entrant) error {
	if group[0].Packer.Splits() {
		return compute.ErrNotImplemented
	}
	b.admit(group)
	first := group[0]
	start, compiledBefore := time.Now(), first.compiling
	plan, calls := b.plan(group)
	state := stackedState(group, b.runs)
	defer func() { free(state...) }()
	for call := range calls {
		if err := first.ctx.Err(); err != nil {
			return err
		}
		steps, inputs := b.call(group, plan, call*plan.Steps)
		next, err := first.runOn(b.device, steps, slices.Concat(state, b.graphs, inputs))
		free(inputs...)
		if err != nil {
			return err
		}
		free(state...)
		state = next
	}
	unstackState(state, group)
	compiling := first.compiling - compiledBefore
	took := time.Since(start) - compiling
	first.compiling = compiledBefore
	for _, e := range group {
		e.took, e.compiling = took, e.compiling+compiling
	}
	return nil
}

// call returns the program for the steps from a given one on, and its inputs that follow the graphs.
// All its batches are padded alike. A run whose epoch has ended repeats its last step, which does not count.
func (b *berth) call(group []*entrant, plan vmap.Plan, from int) (program, []*tensors.Tensor) {
	var capacity []int
	var steps [][]*tensors.Tensor
	for step := from; step < from+plan.Steps; step++ {
		var runs [][]*tensors.Tensor
		for run, e := range group {
			own, counts := len(e.batches)-1, float32(0)
			if step <= own {
				own, counts = step, 1
			}
			picked := e.batches[own]
			capacity = b.residents[run].Widen(capacity, picked)
			runs = append(runs, slices.Concat(
				[]*tensors.Tensor{tensors.FromValue([]float32{float32(e.rate), counts})},
				e.packTargets(picked, e.Packer.Slots(), len(picked), e.seeds[own]),
				b.residents[run].Locate(picked)))
		}
		steps = append(steps, stacked(runs, plan.Runs))
	}
	return group[0].wholeStepProgram(plan, b.residents[0], capacity), stacked(steps, plan.Steps)
}

// wholeStepsOf is the key of a program that follows a plan.
type wholeStepsOf struct {
	shareOf
	vmap.Plan
	capacity string
}

// wholeStepProgram cuts a batch out of the graphs, and is then share and update in one. After the state and
// the graphs, its inputs are the learning rate beside whether the step counts, those of packTargets, and those of Locate.
func (t *Training) wholeStepProgram(plan vmap.Plan, resident *batch.Resident, capacity []int) program {
	model, head := t.Model, t.Head
	return program{wholeStepsOf{shareOf{model, head}, plan, fmt.Sprint(capacity)}, func(in []*graph.Node) []*graph.Node {
		state, graphs, own := in[:stateCount], in[stateCount:plan.State], in[plan.State:]
		rate, counts, targets, located := element(own[0], 0), element(own[0], 1), own[1:4], own[4:]
		part := resident.Cut(graphs, located, capacity)
		added := share(model, head, resident.Format, slices.Concat(state[stateWeights:][:1], targets, part))
		next := update(model, slices.Concat(state, []*graph.Node{rate, added}))
		for i := range next {
			next[i] = graph.Where(graph.GreaterThan(counts, graph.ZerosLike(counts)), next[i], state[i])
		}
		return next
	}}
}
