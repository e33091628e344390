package model

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/ops"
)

var ecc = &Family{
	Name: "ecc", Title: "ECC", Revision: 2,
	Defaults: Settings{Layers: 3, Width: 32, Dropout: 0.05, Batch: 32, LearningRate: 0.1},
	Reads:    trainingSettings + "layers",
	Grid: func(g grid) grid {
		g = vary(g, learningRate, 0.1, 0.01)
		g = vary(g, dropout, 0.05, 0.25)
		g = vary(g, width, 32, 64)
		return earlyStopping(g)
	},
	Coarsen: Coarsen,
	Build:   func(m Spec) nn.Architecture { return ECC{m.shape()} },
}

// ECC is the network of Simonovsky and Komodakis (CVPR 2017). A vertex takes the mean of Θ(ℓ)h over
// its edges and itself, where a small network makes the matrix Θ from the edge's label ℓ, and a
// vertex's own label is 0. One block runs on the graph, where every edge has the label 1, and one on
// its [Coarsen]ed form, where the label is the edge's weight.
type ECC struct{ Shape }

// filterWidth is the hidden layer of the network that makes Θ.
const filterWidth = 8

// Optimiser is plain gradient descent, at a rate that falls three times.
func (ECC) Optimiser() step.Optimiser {
	return step.Optimiser{Plain: true, TenthAfter: []int{25, 35, 45}}
}

// Params lists the weights. Θ(ℓ) is linear in the filter's hidden units and a constant, so its last
// layer is a stack of filterWidth + 1 matrices.
func (m ECC) Params() (params []nn.Param) {
	for i := range 2 * m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params, nn.LinearParams(name+".filter", 1, filterWidth),
			matrixParams(name, (filterWidth+1)*m.inputs(i), m.Width), nn.BatchNormParams(name+".norm", m.Width))
	}
	return slices.Concat(params, nn.LinearParams("head", m.Width, m.Width), nn.LinearParams("output", m.Width, m.Outputs))
}

// Forward classifies a batch.
func (m ECC) Forward(b nn.Batch) (out nn.Output) {
	graphs, h := batch.Inside(b).Graphs, b.Features()
	block := func(first int, graphs batch.Graphs, convolve func(name string, h *Node) *Node) {
		for i := first; i < first+m.Layers; i++ {
			name := fmt.Sprint("layer", i)
			h = layer.Masked(graphs, nn.ReLU(b.BatchNorm(name+".norm", convolve(name, h), graphs.Mask)))
		}
	}
	basis := func(name string, labels *Node) *Node { // [labels, filterWidth + 1]
		return Concatenate([]*Node{nn.ReLU(b.Linear(name+".filter", labels)), OnesLike(labels)}, 1)
	}
	// theta stacks Θ(ℓ) for the given labels.
	theta := func(name string, labels ...float64) *Node {
		return Reshape(nn.Product(basis(name, layer.Column(ConstAs(h, labels))), Reshape(b.Weight(name+".weight"), filterWidth+1, -1)), -1, m.Width)
	}

	block(0, graphs, func(name string, h *Node) *Node {
		return layer.Over(nn.Product(Concatenate([]*Node{h, b.SumNeighbours(h)}, 1), theta(name, 0, 1)), OnePlus(b.Degrees()))
	})

	c := graphs.Coarse
	rows := c.Mask.Shape().Dim(0)
	collect := func(at, x *Node) *Node {
		return ops.SumByGroup(x, at, rows)
	}
	best := layer.Winners(h, c.Parent, rows)
	h = layer.Over(collect(c.Parent, Mul(h, best)), StopGradient(collect(c.Parent, best)))
	sizes := OnePlus(collect(c.To, OnesLike(c.Weight)))
	block(m.Layers, c.Graphs, func(name string, h *Node) *Node {
		messages := Reshape(ops.Barrier(Mul(layer.Column(basis(name, c.Weight)), InsertAxes(Gather(h, c.From), 1))), c.Weight.Shape().Dim(0), -1)
		return layer.Over(Add(nn.Product(collect(c.To, messages), b.Weight(name+".weight")), nn.Product(h, theta(name, 0))), sizes)
	})

	out.Embedding = layer.MeanByGraph(c.Graphs, h)
	out.Logits = m.classify(b, out.Embedding)
	return out
}
