package baseline

import (
	"fmt"
	"math"
	"slices"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/graphalg/structure"
	"github.com/grwnn/grwnn/internal/model"
)

var dgn = &model.Family{
	Name: "dgn", Title: "DGN", Revision: 1, EdgeFeatures: true, IgnoresEdgeLabels: true,
	Defaults: model.Settings{Layers: 4, Width: 70, Dropout: 0.3, Batch: 128, LearningRate: 0.01, Patience: 20, Epochs: 200},
	Reads:    model.TrainingSettings + "layers",
	Grid:     earlyStopping(nil),
	Build:    func(m model.Spec) nn.Architecture { return DGN{m.Shape()} },
}

// DGN is the directional graph network of Beaini et al. (ICML 2021), as they ran it on ogbg-molhiv. The Laplacian's
// first eigenvector φ gives a graph a direction. Beside its neighbours' mean, largest and smallest values, a vertex v
// takes a derivative and an average along it:
//
//	|Σᵤ wᵤ·(hᵤ − hᵥ)|   and   Σᵤ |wᵤ|·hᵤ,   where wᵤ = (φᵤ − φᵥ) / Σᵤ |φᵤ − φᵥ|.
//
// Neither depends on the sign of φ. It reads no edge features.
type DGN struct{ nn.Shape }

// aggregators counts what a vertex takes from its neighbours.
const aggregators = 5

// EdgeMeasures is one: w.
func (DGN) EdgeMeasures() int { return 1 }

// MeasureEdges returns each edge's w, for the vertex at which it arrives.
func (DGN) MeasureEdges(g *data.Graph, from, to []int32) ([]float32, error) {
	const flat = 1e-8 // where φ is constant but for rounding, w is 0
	phi, err := structure.Fiedler(g)
	if err != nil {
		return nil, err
	}
	totals, weights := make([]float64, g.Order()), make([]float32, len(from))
	for e, v := range to {
		totals[v] += math.Abs(phi[from[e]] - phi[v])
	}
	for e, v := range to {
		weights[e] = float32((phi[from[e]] - phi[v]) / (totals[v] + flat))
	}
	return weights, nil
}

// Params lists the weights. Each of the head's two hidden layers halves the width.
func (m DGN) Params() []nn.Param {
	params := nn.LinearParams("embed", m.Features, m.Width)
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params, nn.LinearParams(name, aggregators*m.Width, m.Width), nn.BatchNormParams(name+".norm", m.Width))
	}
	half, quarter := max(1, m.Width/2), max(1, m.Width/4)
	return slices.Concat(params, nn.LinearParams("head", m.Width, half), nn.LinearParams("head2", half, quarter), nn.LinearParams("output", quarter, m.Outputs))
}

// Forward classifies a batch.
func (m DGN) Forward(b nn.Batch) nn.Output {
	h := b.Linear("embed", b.Features())
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		next := b.BatchNorm(name+".norm", b.Linear(name, aggregate(b.Edges(), h)), b.VertexMask())
		h = b.Dropout(Add(h, nn.ReLU(next)), m.Dropout)
	}
	readout := b.MeanPool(h)
	hidden := nn.ReLU(b.Linear("head2", nn.ReLU(b.Linear("head", readout))))
	return nn.Output{Logits: b.Linear("output", hidden), Embedding: readout}
}

// aggregate returns [n, aggregators·width].
func aggregate(e nn.Edges, h *Node) *Node {
	neighbours, w := e.From(h), e.Measures()
	smallest := Neg(e.Max(Neg(neighbours)))
	derivative := Abs(Sub(e.Sum(Mul(w, neighbours)), Mul(e.Sum(w), h)))
	average := e.Sum(Mul(Abs(w), neighbours))
	return Concatenate([]*Node{e.Mean(neighbours), e.Max(neighbours), smallest, derivative, average}, 1)
}
