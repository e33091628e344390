package baseline

import (
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

// gine has the title that the Open Graph Benchmark gives it.
var gine = &model.Family{
	Name: "gine", Title: "GIN", Revision: 1, ManyCategories: true, EdgeFeatures: true,
	Defaults: model.Settings{Layers: 5, Width: 300, Dropout: 0.5, Batch: 32, LearningRate: 1e-3, Epochs: 100},
	Reads:    passingSettings,
	Adapt:    adaptToNaming,
	Grid:     earlyStopping(nil),
	Build:    func(m model.Spec) nn.Architecture { return newPassing(m, GINE{}, 5e-3) },
}

// GINE is GIN's convolution with edge features, by Hu et al. (ICLR 2020): MLP((1 + ε)h + Σ ReLU(h + edge)).
type GINE struct{}

func (GINE) residual() bool { return false }

func (GINE) params(name string, width int) []nn.Param {
	return append([]nn.Param{{Name: name + ".epsilon", Dims: []int{1, 1}}}, perceptronParams(name, width)...)
}

func (GINE) apply(b nn.Batch, name string, h, edges *Node) *Node {
	heard := sumOfMessages(b.Edges(), h, edges)
	h = Add(Mul(h, OnePlus(b.Weight(name+".epsilon"))), heard)
	return perceptron(b, name, h, b.VertexMask())
}

// sumOfMessages returns Σ ReLU(h + edge) over the edges that arrive at each vertex.
func sumOfMessages(e nn.Edges, h, edges *Node) *Node {
	return e.Sum(nn.Barrier(nn.ReLU(Add(e.From(h), edges))))
}

func perceptronParams(name string, width int) []nn.Param {
	return slices.Concat(nn.LinearParams(name+".first", width, 2*width), nn.BatchNormParams(name+".first.norm", 2*width), nn.LinearParams(name+".second", 2*width, width))
}

// perceptron is GIN's MLP, whose hidden layer is twice as wide and has a BatchNorm over the rows of the mask.
func perceptron(b nn.Batch, name string, h, mask *Node) *Node {
	h = nn.ReLU(b.BatchNorm(name+".first.norm", b.Linear(name+".first", h), mask))
	return b.Linear(name+".second", h)
}
