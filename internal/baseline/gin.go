package baseline

import (
	"fmt"
	"slices"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/train"
)

// GIN is the graph isomorphism network of Xu et al. (ICLR 2019): h ← MLP((1 + ε)h + Ah), after one
// MLP on the features. Every depth has a linear classifier, and their logits are summed.
type GIN struct {
	Shape
	LearnEpsilon bool
	// Readout is "sum" or "mean".
	Readout string
}

// Optimiser halves the learning rate every 50 epochs.
func (GIN) Optimiser() train.Optimiser { return train.Optimiser{HalveEvery: 50} }

// Params lists the weights.
func (m GIN) Params() (params []train.Param) {
	indexed := m.Indexed
	for depth := range m.Layers + 1 {
		name := fmt.Sprint("depth", depth)
		if depth > 0 && m.LearnEpsilon {
			params = append(params, train.Param{Name: name + ".epsilon", Dims: []int{1, 1}})
		}
		params = slices.Concat(params,
			layer.EmbedParams(name+".first", m.inputs(depth), indexed, m.Width), layer.NormParams(name+".first.norm", m.Width),
			train.Linear(name+".second", m.Width, m.Width), layer.NormParams(name+".second.norm", m.Width),
			train.Linear(name+".output", m.Width, m.Classes))
		indexed = layer.Indexed{}
	}
	return params
}

// Forward classifies a batch. The embedding joins the readouts of all depths.
func (m GIN) Forward(in train.Input) (out train.Output) {
	graphs, h, pool := in.Graphs, in.Graphs.Features, sumPool
	if m.Readout == "mean" {
		pool = meanPool
	}
	var readouts []*Node
	indexed := m.Indexed
	out.Logits = ConstAs(h, 0)
	for depth := range m.Layers + 1 {
		name := fmt.Sprint("depth", depth)
		if depth > 0 {
			own := h
			if m.LearnEpsilon {
				own = Mul(h, OnePlus(in.Weights[name+".epsilon"]))
			}
			h = Add(own, graphs.Propagate(h))
		}
		for _, stage := range []string{name + ".first", name + ".second"} {
			h = layer.ReLU(layer.BatchNorm(in, &out, stage+".norm", layer.Embed(in.Weights, stage, h, indexed), graphs.Mask))
			indexed = layer.Indexed{}
		}
		h = masked(graphs, h)
		readouts = append(readouts, pool(graphs, h))
		out.Logits = Add(out.Logits, layer.Dropout(in, layer.Linear(in.Weights, name+".output", readouts[depth]), m.Dropout))
	}
	out.Embedding = Concatenate(readouts, 1)
	return out
}
