package step

import (
	"cmp"
	"context"
	"slices"

	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// Lowered is a program as StableHLO text, which any XLA plugin can compile.
type Lowered struct {
	Name string
	Text []byte
}

// Lower returns the programs with which a GPU would take an epoch's first step: those of the gradient and of the
// update. If runs is not zero, that of a Group of so many follows. It compiles and runs nothing.
func (n *Network) Lower(state *State, epoch Epoch, runs int) (all []Lowered, err error) {
	add := func(name string, p device.Program, inputs ...[]*tensors.Tensor) {
		text, lowerErr := n.Devices.Lower(p, slices.Concat(inputs...))
		all, err = append(all, Lowered{name, text}), cmp.Or(err, lowerErr)
	}
	u := n.newUpdater(state, epoch.Rate)
	defer u.free()
	add("gradient", n.gradientProgram(), []*tensors.Tensor{state.weights}, n.pack(new(batch.Buffers), epoch.wholeJob(epoch.Batches[0])))
	add("update", n.updateProgram(), u.inputs(nil))
	if runs > 0 {
		v, members := vmapped{runs: runs}, []*member{n.newMember(context.Background(), state, epoch)}
		v.admit(members)
		plan, _ := v.plan(members)
		program, inputs := v.call(members, plan, 0)
		add("vmapped", program, stackStates(members, runs), v.graphs, inputs)
	}
	return all, err
}
