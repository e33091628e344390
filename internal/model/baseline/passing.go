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

const passingSettings = model.TrainingSettings + "layers flag"

// adaptToNaming gives the Open Graph Benchmark's settings for ogbg-code2.
func adaptToNaming(defaults *model.Settings, _ model.Settings, d *data.Dataset) {
	if model.IsNaming(d) {
		defaults.Dropout, defaults.Epochs, defaults.Batch = 0, 25, 128
	}
}

// newPassing builds the frame round a convolution. The stepSize is FLAG's, if the settings ask for that.
func newPassing(m model.Spec, convolution Convolution, stepSize float64) Passing {
	built := Passing{Shape: m.Shape(), Convolution: convolution}
	if m.FLAG {
		built.FLAG = stepSize
	}
	return built
}

// Passing is the Open Graph Benchmark's frame for networks that read edge features: embedded vertices,
// then layers of a convolution, BatchNorm, ReLU and dropout, then a linear map of the vertices' mean.
type Passing struct {
	nn.Shape
	Convolution Convolution
	// FLAG is the size of a step of adversarial augmentation, or zero.
	FLAG float64
}

// Convolution is one round of messages. Its value must be comparable.
type Convolution interface {
	// residual adds each layer's input to its output.
	residual() bool
	params(name string, width int) []nn.Param
	// apply takes the vertices h [n, width] and the embedded edges [edges, width].
	apply(b nn.Batch, name string, h, edges *Node) *Node
}

// Optimiser asks for the augmentation.
func (m Passing) Optimiser() step.Optimiser { return step.Optimiser{Adversarial: m.FLAG} }

// Params lists the weights.
func (m Passing) Params() []nn.Param {
	params := nn.EmbedParams("embed", m.Shape, m.Width)
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params, nn.LinearParams(name+".edge", m.EdgeFeatures, m.Width), m.Convolution.params(name, m.Width), nn.BatchNormParams(name+".norm", m.Width))
	}
	return append(params, nn.LinearParams("output", m.Width, m.Outputs)...)
}

// Forward classifies a batch.
func (m Passing) Forward(b nn.Batch) nn.Output {
	residual := m.Convolution.residual()
	h := b.Embed("embed", m.Shape)
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		edges := b.Linear(name+".edge", b.Edges().Features())
		next := m.Convolution.apply(b, name, nn.Barrier(h), edges)
		next = b.BatchNorm(name+".norm", Mul(next, column(b.VertexMask())), b.VertexMask())
		if residual || i < m.Layers-1 {
			next = nn.ReLU(next)
		}
		next = b.Dropout(next, m.Dropout)
		if residual {
			next = Add(h, next)
		}
		h = next
	}
	readout := b.MeanPool(h)
	return nn.Output{Logits: b.Linear("output", readout), Embedding: readout}
}
