package baseline

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/graphalg/structure"
	"github.com/grwnn/grwnn/internal/model"
	"github.com/grwnn/grwnn/internal/train"
)

var gsn = &model.Family{
	Name: "gsn", Title: "GSN", Revision: 1, EdgeFeatures: true,
	Defaults: model.Settings{Layers: 5, Width: 300, Dropout: 0.5, Batch: 32, LearningRate: 1e-3, Epochs: 100},
	Reads:    model.TrainingSettings + "layers",
	Grid:     earlyStopping(nil),
	Build:    func(m model.Spec) nn.Architecture { return GSN{m.Shape()} },
	Schedule: func(_ model.Settings, t *train.Training) { t.EqualBatches = true }, // the virtual vertices have a BatchNorm
}

// GSN is the graph substructure network of Bouritsas et al. (TPAMI 2023), as they ran it on ogbg-molhiv: GIN with
// edge features and a virtual vertex. In the first layer each edge also tells how many chordless cycles of
// each length it lies on.
type GSN struct{ nn.Shape }

// countCategories is the number of counts that have an embedding. The last stands for all higher ones too.
const countCategories = 8

// EdgeMeasures is a count for each length.
func (GSN) EdgeMeasures() int { return len(structure.CycleCounts{}) }

// MeasureEdges counts the cycles.
func (GSN) MeasureEdges(g *data.Graph, from, to []int32) (measures []float32, err error) {
	cycles, err := structure.InducedCycles(g)
	for e := range from {
		for _, count := range cycles[structure.NewPair(from[e], to[e])] {
			measures = append(measures, float32(min(count, countCategories-1)))
		}
	}
	return measures, err
}

// Params lists the weights.
func (m GSN) Params() []nn.Param {
	params := slices.Concat(
		nn.LinearParams("embed", m.Features, m.Width),
		nn.LinearParams("cycles", m.EdgeMeasures()*countCategories, m.Width),
		[]nn.Param{{Name: "virtual", Dims: []int{1, m.Width}}})
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		params = slices.Concat(params, nn.LinearParams(name+".edge", m.EdgeFeatures, m.Width), perceptronParams(name, m.Width), nn.BatchNormParams(name+".norm", m.Width))
		if i < m.Layers-1 {
			params = append(params, perceptronParams(name+".virtual", m.Width)...)
		}
	}
	return append(params, nn.LinearParams("output", m.Width, m.Outputs)...)
}

// Forward classifies a batch.
func (m GSN) Forward(b nn.Batch) nn.Output {
	e, h := b.Edges(), b.Linear("embed", b.Features())
	virtual := Mul(InsertAxes(b.GraphMask(), -1), b.Weight("virtual"))
	for i := range m.Layers {
		name := fmt.Sprint("layer", i)
		edges := b.Linear(name+".edge", e.Features())
		if i == 0 {
			edges = Add(edges, b.Linear("cycles", oneHotCounts(e.Measures())))
		}
		h = Add(h, b.Unpool(virtual))
		next := perceptron(b, name, Add(h, sumOfMessages(e, h, edges)), b.VertexMask())
		next = b.BatchNorm(name+".norm", next, b.VertexMask())
		if i < m.Layers-1 {
			next = nn.ReLU(next)
			virtual = perceptron(b, name+".virtual", Add(virtual, b.SumPool(h)), b.GraphMask())
			virtual = b.Dropout(nn.ReLU(virtual), m.Dropout)
		}
		h = b.Dropout(next, m.Dropout)
	}
	readout := b.MeanPool(h)
	return nn.Output{Logits: b.Linear("output", readout), Embedding: readout}
}

// oneHotCounts turns counts [m, lengths] into [m, lengths·countCategories].
func oneHotCounts(counts *Node) *Node {
	oneHot := OneHot(ConvertDType(counts, dtypes.Int32), countCategories, counts.DType())
	return Reshape(oneHot, counts.Shape().Dim(0), -1)
}
