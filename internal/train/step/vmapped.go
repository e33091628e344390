package step

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/support/xslices"
	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
	"github.com/grwnn/grwnn/internal/xla/vmap"
)

// stepsInACall bounds the steps for which a training cannot be stopped.
const stepsInACall = 16

// vmapped is what the members of a Group that share a program keep on their GPU from epoch to epoch.
type vmapped struct {
	// runs is the most members that it has had, so that no program is compiled again when some have ended.
	runs      int
	packers   []*batch.Packer // of each member
	residents []*batch.Resident
	graphs    []*tensors.Tensor // each member's whole collection, since folds may scale its features differently
}

// steps takes an epoch's steps for all members.
func (v *vmapped) steps(gpu device.Device, members []*member) error {
	v.admit(members)
	first := members[0]
	elapsed, compiledBefore := first.stopwatch(), first.Compiling
	plan, calls := v.plan(members)
	states := stackStates(members, v.runs)
	defer func() { device.Free(states...) }()
	for call := range calls {
		if err := first.ctx.Err(); err != nil {
			return err
		}
		program, inputs := v.call(members, plan, call*plan.Steps)
		next, err := first.Run(gpu, program, slices.Concat(states, v.graphs, inputs)...)
		device.Free(inputs...)
		if err != nil {
			return err
		}
		device.Free(states...)
		states = next
	}
	unstackStates(states, members)
	first.took = elapsed()
	for _, m := range members[1:] {
		m.took = first.took
		m.Compiling += first.Compiling - compiledBefore
	}
	return nil
}

// admit puts the members into the order of the last epoch, and packs the graphs anew if they are others.
func (v *vmapped) admit(members []*member) {
	slices.SortStableFunc(members, func(x, y *member) int {
		return slices.Index(v.packers, x.Packer) - slices.Index(v.packers, y.Packer)
	})
	packers := xslices.Map(members, func(m *member) *batch.Packer { return m.Packer })
	if slices.Equal(packers, v.packers) {
		return
	}
	device.Free(v.graphs...)
	v.runs, v.packers = max(v.runs, len(members)), packers
	v.residents = xslices.Map(packers, (*batch.Packer).Resident)
	v.graphs = stacked(xslices.Map(v.residents, (*batch.Resident).Tensors), v.runs)
}

// plan spreads the longest epoch evenly over its calls.
func (v *vmapped) plan(members []*member) (plan vmap.Plan, calls int) {
	steps := slices.Max(xslices.Map(members, func(m *member) int { return len(m.jobs) }))
	calls = (steps + stepsInACall - 1) / stepsInACall
	return vmap.Plan{Runs: v.runs, Steps: (steps + calls - 1) / calls, State: stateCount + len(v.graphs)}, calls
}

// call returns the program for the steps from a given one on, and its inputs that follow the graphs.
// All its batches are padded alike. A member whose epoch has ended repeats its last step, which does not count.
func (v *vmapped) call(members []*member, plan vmap.Plan, from int) (device.Program, []*tensors.Tensor) {
	var capacity []int
	var steps [][]*tensors.Tensor
	for step := from; step < from+plan.Steps; step++ {
		var runs [][]*tensors.Tensor
		for run, m := range members {
			j, counts := m.jobs[len(m.jobs)-1], float32(0)
			if step < len(m.jobs) {
				j, counts = m.jobs[step], 1
			}
			capacity = v.residents[run].Widen(capacity, j.graphs)
			var buffers batch.Buffers
			copy(batch.Next[float32](&buffers, 2), []float32{float32(m.rate), counts})
			m.putHeader(&buffers, j, m.Packer.Slots())
			runs = append(runs, slices.Concat(buffers.Tensors(), v.residents[run].Locate(j.graphs)))
		}
		steps = append(steps, stacked(runs, plan.Runs))
	}
	return members[0].vmappedProgram(plan, v.residents[0], capacity), stacked(steps, plan.Steps)
}

// vmappedProgram is written for one step of one run: it cuts a batch out of the graphs, computes its gradient and updates the state.
func (n *Network) vmappedProgram(plan vmap.Plan, resident *batch.Resident, capacity []int) device.Program {
	p := n.program("vmapped", func(key programKey, in *inputs) []*Node {
		before, collection := stateOf(in.take(stateCount)), in.take(plan.State-stateCount)
		numbers, h, located := in.next(), readHeader(in), in.rest()
		rate, counts := element(numbers, 0), element(numbers, 1)

		graphs := key.format.Read(resident.Cut(collection, located, capacity))
		next := updated(key.model, before, rate, key.gradient(before.weights, h, graphs)).list()
		for i, unchanged := range before.list() {
			next[i] = Where(GreaterThan(counts, ZerosLike(counts)), next[i], unchanged)
		}
		return next
	})
	p.Key, p.Vmap = [2]any{p.Key, fmt.Sprint(capacity)}, plan
	return p
}
