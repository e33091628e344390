package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"
	"github.com/gomlx/gomlx/pkg/core/shapes"

	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/compat"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// ECC is the network of Simonovsky and Komodakis (CVPR 2017). A vertex takes the mean of Θ(ℓ)h over
// its edges and itself, where a small network makes the matrix Θ from the edge's label ℓ, and a
// vertex's own label is 0. One block runs on the graph, where every edge has the label 1, and one on
// its [Coarsen]ed form, where the label is the edge's weight. Its packer needs those forms.
type ECC struct{ Shape }

// filterWidth is the hidden layer of the network that makes Θ.
const filterWidth = 8

// Optimiser is plain gradient descent.
func (ECC) Optimiser() train.Optimiser { return train.Optimiser{Plain: true} }

// Params lists the weights. Θ(ℓ) is linear in the filter's hidden units and a constant, so its last
// layer is a stack of filterWidth + 1 matrices.
func (m ECC) Params() (params []train.Param) {
	for i := range 2 * m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params, train.Linear(name+".filter", 1, filterWidth),
			train.Linear(name, (filterWidth+1)*m.inputs(i), m.Width)[:1], layer.NormParams(name+".norm", m.Width))
	}
	return slices.Concat(params, train.Linear("head", m.Width, m.Width), train.Linear("output", m.Width, m.Classes))
}

// Forward classifies a batch.
func (m ECC) Forward(in train.Input) (out train.Output) {
	w, graphs, h := in.Weights, in.Graphs, in.Graphs.Features
	block := func(first int, graphs batch.Graphs, convolve func(name string, h *Node) *Node) {
		for i := first; i < first+m.Layers; i++ {
			name := fmt.Sprint("layer", i)
			h = masked(graphs, layer.ReLU(layer.BatchNorm(in, &out, name+".norm", convolve(name, h), graphs.Mask)))
		}
	}
	basis := func(name string, labels *Node) *Node { // [labels, filterWidth + 1]
		return Concatenate([]*Node{layer.ReLU(layer.Linear(w, name+".filter", labels)), OnesLike(labels)}, 1)
	}
	// theta stacks Θ(ℓ) for the given labels.
	theta := func(name string, labels ...float64) *Node {
		return Reshape(compat.Product(basis(name, column(ConstAs(h, labels))), Reshape(w[name+".weight"], filterWidth+1, -1)), -1, m.Width)
	}

	block(0, graphs, func(name string, h *Node) *Node {
		return over(compat.Product(Concatenate([]*Node{h, graphs.Propagate(h)}, 1), theta(name, 0, 1)), OnePlus(degrees(graphs)))
	})

	c := graphs.Coarse
	rows := c.Mask.Shape().Dim(0)
	collect := func(at, x *Node) *Node {
		return ScatterSum(Zeros(x.Graph(), shapes.Make(x.DType(), rows, x.Shape().Dim(1))), at, x, false, false)
	}
	best := winners(h, c.Parent, rows)
	h = over(collect(c.Parent, Mul(h, best)), StopGradient(collect(c.Parent, best)))
	sizes := OnePlus(collect(c.To, OnesLike(c.Weight)))
	block(m.Layers, c.Graphs, func(name string, h *Node) *Node {
		messages := Reshape(compat.Stored(Mul(column(basis(name, c.Weight)), InsertAxes(Gather(h, c.From), 1))), c.Weight.Shape().Dim(0), -1)
		return over(Add(compat.Product(collect(c.To, messages), w[name+".weight"]), compat.Product(h, theta(name, 0))), sizes)
	})

	out.Embedding = meanPool(c.Graphs, h)
	out.Logits = layer.Linear(w, "output", layer.Dropout(in, layer.ReLU(layer.Linear(w, "head", out.Embedding)), m.Dropout))
	return out
}
