package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// GraphSAGE is the network of Hamilton et al. (NeurIPS 2017): h ← unit(ReLU(W[h, aggregate])), over
// all neighbours and not a sample. The layers' outputs are joined, and each channel's largest value
// in a graph goes to two dense layers.
type GraphSAGE struct {
	Shape
	// Aggregation is "mean", "sum", or "max" for the paper's pooling aggregator.
	Aggregation string
}

// RowValues lets a batch be split.
func (m GraphSAGE) RowValues() int { return 2 * m.Layers * m.Width }

// Params lists the weights.
func (m GraphSAGE) Params() (params []train.Param) {
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		if m.Aggregation == "max" {
			params = append(params, train.Linear(name+".pool", m.inputs(i), m.inputs(i))...)
		}
		params = append(params, train.Linear(name, 2*m.inputs(i), m.Width)...)
	}
	return slices.Concat(params, train.Linear("head", m.Layers*m.Width, m.Width), train.Linear("output", m.Width, m.Classes))
}

// Forward classifies a batch.
func (m GraphSAGE) Forward(in train.Input) train.Output {
	w, graphs, h := in.Weights, in.Graphs, in.Graphs.Features
	var all []*Node
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		var around *Node
		switch m.Aggregation {
		case "max":
			around = graphs.Adjacency.Max(masked(graphs, layer.ReLU(layer.Linear(w, name+".pool", h))))
		case "sum":
			around = graphs.Propagate(h)
		default:
			around = over(graphs.Propagate(h), degrees(graphs))
		}
		h = masked(graphs, unit(layer.ReLU(layer.Linear(w, name, Concatenate([]*Node{h, around}, 1)))))
		all = append(all, h)
	}
	readout := maxPool(graphs, Concatenate(all, 1))
	return train.Output{Embedding: readout, Logits: layer.Linear(w, "output", layer.Dropout(in, layer.ReLU(layer.Linear(w, "head", readout)), m.Dropout))}
}
