package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

var graphSAGE = &model.Family{
	Name: "graphsage", Title: "GraphSAGE", Revision: 2, Vmappable: true,
	Defaults: model.Settings{Layers: 3, Width: 32, Aggregation: "sum", Batch: 32, LearningRate: 1e-3},
	Reads:    model.TrainingSettings + "layers aggregation",
	Check: func(s model.Settings) error {
		return model.Among("the aggregation", s.Aggregation, "sum", "mean", "max")
	},
	Grid: earlyStopping(model.Axes{
		{{LearningRate: 1e-2}, {LearningRate: 1e-3}, {LearningRate: 1e-4}},
		{{Width: 32}, {Width: 64}},
		{{Layers: 3}, {Layers: 5}},
		{{Aggregation: "sum"}, {Aggregation: "max"}, {Aggregation: "mean"}},
	}),
	Build: func(m model.Spec) nn.Architecture {
		return GraphSAGE{Shape: m.Shape(), Aggregation: m.Aggregation, ReLU: m.Aggregation == "max" || m.Learnt.Legacy}
	},
}

// GraphSAGE is the network of Hamilton et al. (NeurIPS 2017): h ← unit(W[h, aggregate]), over
// all neighbours and not a sample. The layers' outputs are joined, and each channel's largest value
// in a graph goes to two dense layers.
type GraphSAGE struct {
	nn.Shape
	// Aggregation is "mean", "sum", or "max" for the paper's pooling aggregator.
	Aggregation string
	// ReLU puts one before each scaling to unit length. Errica et al. have none with the sum and the mean.
	ReLU bool
}

// Params lists the weights.
func (m GraphSAGE) Params() (params []nn.Param) {
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		if m.Aggregation == "max" {
			params = append(params, nn.LinearParams(name+".pool", inputWidth(m.Shape, i), inputWidth(m.Shape, i))...)
		}
		params = append(params, nn.LinearParams(name, 2*inputWidth(m.Shape, i), m.Width)...)
	}
	return slices.Concat(params, nn.LinearParams("head", m.Layers*m.Width, m.Width), nn.LinearParams("output", m.Width, m.Outputs))
}

// Forward classifies a batch.
func (m GraphSAGE) Forward(b nn.Batch) nn.Output {
	h := b.Features()
	var all []*Node
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		h = b.Linear(name, Concatenate([]*Node{h, m.aggregate(b, name, h)}, 1))
		if m.ReLU {
			h = nn.ReLU(h)
		}
		h = unit(h)
		all = append(all, h)
	}
	readout := b.MaxPool(Concatenate(all, 1))
	return nn.Output{Logits: classify(b, readout, m.Dropout), Embedding: readout}
}

func (m GraphSAGE) aggregate(b nn.Batch, name string, h *Node) *Node {
	switch m.Aggregation {
	case "max":
		return b.MaxNeighbours(nn.ReLU(b.Linear(name+".pool", h)))
	case "sum":
		return b.SumNeighbours(h)
	}
	return b.MeanNeighbours(h)
}
