package step

import (
	"cmp"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/device"
)

// gradientProgram takes the weights and what Network.pack returns.
func (n *Network) gradientProgram() device.Program {
	return n.program("gradient", func(key programKey, in *inputs) []*Node {
		weights, h := in.next(), readHeader(in)
		return []*Node{key.gradient(weights, h, key.format.Read(in.rest()))}
	})
}

// gradient builds what some graphs add to a step, as one vector: the gradient of their part of the batch's
// mean loss, and then their totals.
func (key programKey) gradient(weights *Node, h header, graphs batch.Graphs) *Node {
	d := key.differentiate(weights, h, graphs, nil)
	return Concatenate(append(d.byParam, totals(d.pass, d.loss, d.correct)), 0)
}

// differentiated is a forward pass with its gradient.
type differentiated struct {
	// byParam has each parameter's gradient as a vector. In its place, a Frozen one has its new value.
	byParam       []*Node
	pass          *batch.Pass
	loss, correct *Node
}

// differentiate builds the forward pass, the loss and its gradient. Shared may be nil.
func (key programKey) differentiate(weights *Node, h header, graphs batch.Graphs, shared *batch.Shared) (d differentiated) {
	m := key.model
	start, params := trainingPass(m, weights, h.seed)
	start.Graphs, start.Lambda, start.Shared = graphs, h.lambda, shared

	gradients := OptimiserOf(m).gradients(start, params, func(pass batch.Pass) *Node {
		d.pass = &pass
		out := m.Forward(nn.Batch(batch.SealPass(d.pass)))
		d.loss, d.correct = key.head.Loss(out.Logits, h.targets)
		objective := Div(d.loss, h.batchSize)
		if out.Penalty != nil {
			objective = Add(objective, out.Penalty)
		}
		if shared != nil {
			objective = Div(objective, shared.Count)
		}
		return objective
	})
	for i, p := range m.Params() {
		if p.Frozen {
			gradients[i] = cmp.Or(d.pass.Statistics[p.Name], d.pass.Weights[p.Name])
		}
		d.byParam = append(d.byParam, Reshape(gradients[i], -1))
	}
	return d
}

// trainingPass returns a pass that has no graphs yet, and the parameters in order.
func trainingPass(m Model, weights, seed *Node) (batch.Pass, []*Node) {
	named, ordered := SplitWeights(m, weights)
	draw := func(like *Node) (values *Node) {
		seed, values = RandomUniform(RNGPhilox, seed, like.Shape())
		return values
	}
	return batch.Pass{Weights: named, Training: true, Random: draw}, ordered
}
