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

var gin = &model.Family{
	Name: "gin", Title: "GIN", Revision: 1, ManyCategories: true, Vmappable: true,
	Defaults: model.Settings{Layers: 4, Width: 32, Aggregation: "sum", Batch: 32, LearningRate: 0.01},
	Reads:    model.TrainingSettings + "layers aggregation learn_epsilon",
	Means:    ginWithEdges,
	Check:    func(s model.Settings) error { return model.Among("the aggregation", s.Aggregation, "sum", "mean") },
	Grid: earlyStopping(model.Axes{
		{{Layers: 4, Width: 64}, {Layers: 4, Width: 32}, {Layers: 1, Width: 64}, {Layers: 2, Width: 32}},
		{{Batch: 32}, {Batch: 128}},
		{{LearnEpsilon: false}, {LearnEpsilon: true}},
		{{Aggregation: "sum"}, {Aggregation: "mean"}},
		{{Dropout: model.NoDropout}, {Dropout: 0.5}},
	}),
	Build: func(m model.Spec) nn.Architecture {
		return GIN{Shape: m.Shape(), LearnEpsilon: m.LearnEpsilon, Readout: m.Aggregation}
	},
}

// ginWithEdges follows the Open Graph Benchmark, whose GIN reads edge labels, unless a setting asks for the plain one.
func ginWithEdges(s model.Settings, d *data.Dataset) string {
	plain := s.Aggregation != "" || s.LearnEpsilon
	if plain || len(d.Graphs) == 0 || len(d.Graphs[0].EdgeLabels)+len(d.Graphs[0].Tokens) == 0 {
		return ""
	}
	return gine.Name
}

// GIN is the graph isomorphism network of Xu et al. (ICLR 2019): h ← MLP((1 + ε)h + Ah), after one
// MLP on the features. Every depth has a linear classifier, and their logits are summed.
type GIN struct {
	nn.Shape
	LearnEpsilon bool
	// Readout is "sum" or "mean".
	Readout string
}

// Optimiser halves the learning rate every 50 epochs.
func (GIN) Optimiser() step.Optimiser { return step.Optimiser{HalveEvery: 50} }

// Params lists the weights.
func (m GIN) Params() (params []nn.Param) {
	for depth := range m.Layers + 1 {
		name := fmt.Sprint("depth", depth)
		if depth > 0 && m.LearnEpsilon {
			params = append(params, nn.Param{Name: name + ".epsilon", Dims: []int{1, 1}})
		}
		first := nn.LinearParams(name+".first", m.Width, m.Width)
		if depth == 0 {
			first = nn.EmbedParams(name+".first", m.Shape, m.Width)
		}
		params = slices.Concat(params,
			first, nn.BatchNormParams(name+".first.norm", m.Width),
			nn.LinearParams(name+".second", m.Width, m.Width), nn.BatchNormParams(name+".second.norm", m.Width),
			nn.LinearParams(name+".output", m.Width, m.Outputs))
	}
	return params
}

// Forward classifies a batch. The embedding joins the readouts of all depths.
func (m GIN) Forward(b nn.Batch) nn.Output {
	pool := b.SumPool
	if m.Readout == "mean" {
		pool = b.MeanPool
	}
	h, mask := b.Embed("depth0.first", m.Shape), b.VertexMask()
	logits := ConstAs(h, 0)
	var readouts []*Node
	for depth := range m.Layers + 1 {
		name := fmt.Sprint("depth", depth)
		if depth > 0 {
			own := h
			if m.LearnEpsilon {
				own = Mul(h, OnePlus(b.Weight(name+".epsilon")))
			}
			h = b.Linear(name+".first", Add(own, b.SumNeighbours(h)))
		}
		h = nn.ReLU(b.BatchNorm(name+".first.norm", h, mask))
		h = nn.ReLU(b.BatchNorm(name+".second.norm", b.Linear(name+".second", h), mask))
		readouts = append(readouts, pool(h))
		logits = Add(logits, b.Dropout(b.Linear(name+".output", readouts[depth]), m.Dropout))
	}
	return nn.Output{Logits: logits, Embedding: Concatenate(readouts, 1)}
}
