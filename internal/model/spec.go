package model

import (
	"context"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
)

// maxOneHot is the most categories that are packed one-hot, by a model that can look them up.
const maxOneHot = 256

// Spec is all of one model but its weights.
type Spec struct {
	// Settings are resolved.
	Settings
	Encoding data.Encoding
	Learnt   Learnt
	// Outputs is the number of logits.
	Outputs int
	// Graphs are those that the network is about to read, if it is to read any.
	Graphs []*data.Graph
}

// Learnt is what a model takes from its training graphs before it trains. It is part of a saved model.
type Learnt struct {
	// Labels and EdgeLabels are the values that they have. The Encoding covers the whole dataset.
	Labels     [][]int `json:"labels"`
	EdgeLabels [][]int `json:"edge_labels,omitzero"`
	// Pooled is the number of vertices to which DGCNN or DiffPool reduces every graph.
	Pooled int `json:"pooled,omitzero"`
	// LogDegree is PNA's.
	LogDegree float64 `json:"log_degree,omitzero"`
	// Means and Deviations standardise the numeric features under the presets auto, stacked and far.
	Means      []float64 `json:"means,omitzero"`
	Deviations []float64 `json:"deviations,omitzero"`
	// Rarities are the values of the one-hot categories under the part "rarity".
	Rarities []float64 `json:"rarities,omitzero"`
	// Legacy marks a model that was first saved in format 1 or 2. Such a GraphSAGE has a ReLU in every layer.
	Legacy bool `json:"legacy,omitzero"`
	// Revision and Fingerprint identify the registered architecture that was trained.
	Revision    int    `json:"revision,omitzero"`
	Fingerprint string `json:"fingerprint,omitzero"`
	// Prepared is a digest of what that architecture computed from the training graphs in Go.
	Prepared string `json:"-"`
	// Probes holds its outputs for some made-up graphs, by which a later program knows that it is the same.
	Probes [][]float64 `json:"probes,omitzero"`
	// Ranges is nil in a model of format 3 or earlier.
	Ranges *Ranges `json:"ranges,omitzero"`
}

// Learn returns what the model takes from its training graphs.
func (m Spec) Learn(ctx context.Context, graphs []*data.Graph) (Learnt, error) {
	f, seen := m.Family(), data.NewEncoding(graphs)
	m.Learnt = Learnt{Labels: seen.Labels, EdgeLabels: seen.EdgeLabels, Ranges: NewRanges(graphs)}
	if f.Learn != nil {
		f.Learn(&m, graphs)
	}
	if !f.Registered {
		return m.Learnt, nil
	}
	fingerprint, err := m.Fingerprint(ctx)
	if err != nil {
		return m.Learnt, err
	}
	m.Learnt.Revision, m.Learnt.Fingerprint = f.Revision, fingerprint
	m.Learnt.Prepared, err = m.prepared(ctx, graphs)
	return m.Learnt, err
}

// Network returns the architecture of a neural model.
func (m Spec) Network() nn.Architecture { return m.Family().Build(m) }

// Shape returns the sizes of the network.
func (m Spec) Shape() nn.Shape {
	f := m.Family()
	added := 0 // the attributes that the family puts before the dataset's own
	if f.Added != nil {
		added = f.Added(m.Settings)
	}
	shape := nn.Shape{
		Features: added + m.Encoding.Width(), Outputs: m.Outputs, EdgeKinds: m.edgeKinds(),
		Width: m.Width, Layers: m.Layers, Dropout: max(m.Dropout, 0),
		HiddenGraphs: m.HiddenGraphs, HiddenVertices: m.HiddenVertices,
	}
	if f.EdgeFeatures {
		shape.EdgeFeatures = Messages{m.Encoding}.Width()
	}
	if categories := m.Encoding.Width() - m.Encoding.Attributes; f.ManyCategories && categories > maxOneHot {
		shape.Attributes, shape.LabelColumns = added+m.Encoding.Attributes, len(m.Encoding.Labels)
	}
	return shape
}
