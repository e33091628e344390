package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train/step"
)

var ecc = &model.Family{
	Name: "ecc", Title: "ECC", Revision: 2,
	Defaults: model.Settings{Layers: 3, Width: 32, Dropout: 0.05, Batch: 32, LearningRate: 0.1},
	Reads:    model.TrainingSettings + "layers",
	Grid: earlyStopping(model.Axes{
		{{LearningRate: 0.1}, {LearningRate: 0.01}},
		{{Dropout: 0.05}, {Dropout: 0.25}},
		{{Width: 32}, {Width: 64}},
	}),
	Build: func(m model.Spec) nn.Architecture { return ECC{m.Shape()} },
}

// ECC is the network of Simonovsky and Komodakis (CVPR 2017). A vertex takes the mean of Θ(ℓ)h over
// its edges and itself, where a small network makes the matrix Θ from the edge's label ℓ, and a
// vertex's own label is 0. One block runs on the graph, where every edge has the label 1, and one on
// its coarsened form, where the label is the edge's weight.
type ECC struct{ nn.Shape }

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
			matrixParams(name, (filterWidth+1)*inputWidth(m.Shape, i), m.Width), nn.BatchNormParams(name+".norm", m.Width))
	}
	return slices.Concat(params, nn.LinearParams("head", m.Width, m.Width), nn.LinearParams("output", m.Width, m.Outputs))
}

// Cluster returns the coarsened graph.
func (ECC) Cluster(g *data.Graph) (nn.Clustering, error) { return coarsen(g) }

// Forward classifies a batch.
func (m ECC) Forward(b nn.Batch) nn.Output {
	h := b.Features()
	activate := func(name string, x, mask *Node) *Node {
		return Mul(nn.ReLU(b.BatchNorm(name+".norm", x, mask)), column(mask))
	}
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		sum := nn.Product(Concatenate([]*Node{h, b.SumNeighbours(h)}, 1), m.theta(b, name, 0, 1))
		h = activate(name, over(sum, OnePlus(b.Degrees())), b.VertexMask())
	}

	coarse := b.Clusters()
	e := coarse.Edges()
	h = coarse.MaxOfMembers(h)
	sizes := OnePlus(e.Degrees())
	for i := range m.Layers {
		name := fmt.Sprint("layer", m.Layers+i)
		messages := nn.Barrier(Mul(column(filterBasis(b, name, e.Features())), InsertAxes(e.From(h), 1)))
		heard := e.Sum(Reshape(messages, messages.Shape().Dim(0), -1))
		sum := Add(nn.Product(heard, b.Weight(name+".weight")), nn.Product(h, m.theta(b, name, 0)))
		h = activate(name, over(sum, sizes), coarse.Mask())
	}
	readout := coarse.MeanPool(h)
	return nn.Output{Logits: classify(b, readout, m.Dropout), Embedding: readout}
}

// filterBasis returns the filter's hidden units and the constant, for labels [·, 1].
func filterBasis(b nn.Batch, name string, labels *Node) *Node {
	return Concatenate([]*Node{nn.ReLU(b.Linear(name+".filter", labels)), OnesLike(labels)}, 1)
}

// theta stacks Θ(ℓ) for the given labels.
func (m ECC) theta(b nn.Batch, name string, labels ...float64) *Node {
	matrices := Reshape(b.Weight(name+".weight"), filterWidth+1, -1)
	basis := filterBasis(b, name, column(ConstAs(matrices, labels)))
	return Reshape(nn.Product(basis, matrices), -1, m.Width)
}
