package step

import (
	"slices"
	"time"

	. "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/grwnn/grwnn/internal/xla/device"
)

// fanIn is the number of gradients that one program adds up.
const fanIn = 8

// updater changes a training's state by one batch after another, for one epoch.
type updater struct {
	*Network
	state      *State
	rate, zero *tensors.Tensor
	elapsed    func() time.Duration
}

// newUpdater starts an epoch's clock. It must be freed.
func (n *Network) newUpdater(state *State, rate float64) updater {
	return updater{n, state, tensors.FromScalar(float32(rate)), zeros(state.weights.Size() + totalCount), n.stopwatch()}
}

func (u updater) free() { device.Free(u.rate, u.zero) }

// took waits for the last update, and returns the epoch's time.
func (u updater) took() time.Duration {
	tensors.MustCopyFlatData[float32](u.state.totals)
	return u.elapsed()
}

// update changes the state by the gradients of one batch, which it frees. They are added in order, so that
// the result does not depend on which device computed which.
func (u updater) update(gradients []*tensors.Tensor) error {
	defer func() { device.Free(gradients...) }()
	for len(gradients) > fanIn {
		added, err := u.Run(u.Home, addition, gradients[:fanIn]...)
		if err != nil {
			return err
		}
		device.Free(gradients[:fanIn]...)
		gradients = append(added, gradients[fanIn:]...)
	}
	next, err := u.Run(u.Home, u.updateProgram(), u.inputs(gradients)...)
	if err != nil {
		return err
	}
	u.state.replace(next)
	return nil
}

// inputs returns those of the update: the state, the learning rate, and fanIn gradients, filled up with zeros.
func (u updater) inputs(gradients []*tensors.Tensor) []*tensors.Tensor {
	missing := slices.Repeat([]*tensors.Tensor{u.zero}, fanIn-len(gradients))
	return slices.Concat(u.state.list(), []*tensors.Tensor{u.rate}, gradients, missing)
}

func (n *Network) updateProgram() device.Program {
	return n.program("update", func(key programKey, in *inputs) []*Node {
		before, rate := stateOf(in.take(stateCount)), in.next()
		return updated(key.model, before, rate, sum(in.rest())).list()
	})
}

var addition = device.Program{Name: "addition", Build: func(in []*Node) []*Node { return []*Node{sum(in)} }}

func sum(terms []*Node) *Node {
	total := terms[0]
	for _, term := range terms[1:] {
		total = Add(total, term)
	}
	return total
}

// updated builds the next state, from the sum of what programKey.gradient returned for a batch.
func updated(m Model, before state[*Node], rate, added *Node) state[*Node] {
	var frozen []bool
	for _, p := range m.Params() {
		frozen = append(frozen, slices.Repeat([]bool{p.Frozen}, p.Size())...)
	}
	g, anyFrozen := added.Graph(), slices.Contains(frozen, true)
	values, totals := Slice(added, AxisRange(0, len(frozen))), Slice(added, AxisRange(len(frozen)))

	gradient := values
	if anyFrozen {
		gradient = Where(Const(g, frozen), ZerosLike(values), values)
	}
	next, taken := OptimiserOf(m).step(before, gradient, rate)
	if anyFrozen {
		next.weights = Where(LogicalAnd(Const(g, frozen), IsFinite(values)), values, next.weights)
	}
	skipped := Mul(OneHot(Const(g, int32(totalSkipped)), totalCount, added.DType()), OneMinus(taken))
	next.totals = Add(before.totals, Add(totals, skipped))
	return next
}
