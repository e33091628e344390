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
// mean loss, and then their totals. In place of a gradient, a Frozen parameter has its new value.
func (key programKey) gradient(weights *Node, h header, graphs batch.Graphs) *Node {
	m := key.model
	start, params := trainingPass(m, weights, h.seed)
	start.Graphs, start.Lambda = graphs, h.lambda

	var last *batch.Pass
	var loss, correct *Node
	objective := func(pass batch.Pass) *Node {
		last = &pass
		out := m.Forward(sealed(last))
		loss, correct = key.head.Loss(out.Logits, h.targets)
		if out.Penalty != nil {
			return Add(Div(loss, h.batchSize), out.Penalty)
		}
		return Div(loss, h.batchSize)
	}
	gradients := OptimiserOf(m).gradients(start, params, objective)
	return Concatenate([]*Node{joined(m, last, gradients), totals(last, loss, correct)}, 0)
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

func sealed(pass *batch.Pass) nn.Batch { return nn.Batch(batch.SealPass(pass)) }

// joined returns the gradients as one vector, in which a Frozen parameter has its new value.
func joined(m Model, pass *batch.Pass, gradients []*Node) *Node {
	flat := make([]*Node, len(gradients))
	for i, p := range m.Params() {
		value := gradients[i]
		if p.Frozen {
			value = cmp.Or(pass.Statistics[p.Name], pass.Weights[p.Name])
		}
		flat[i] = Reshape(value, -1)
	}
	return Concatenate(flat, 0)
}
