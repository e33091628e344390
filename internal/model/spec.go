package model

import (
	"cmp"
	"context"
	"fmt"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/train/step"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

const (
	// maxOneHot is the most categories that are packed one-hot, by a model that can look them up.
	maxOneHot  = 256
	maxWeights = 1 << 27
)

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
	// Means and Deviations standardise the numeric features under the presets auto and stacked.
	Means      []float64 `json:"means,omitzero"`
	Deviations []float64 `json:"deviations,omitzero"`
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

// added counts the attributes that the family puts before the dataset's own.
func (m Spec) added() int {
	if count := m.Family().Added; count != nil {
		return count(m.Settings)
	}
	return 0
}

// shape returns the sizes of the network.
func (m Spec) shape() nn.Shape {
	f := m.Family()
	shape := nn.Shape{
		Features: m.added() + m.Encoding.Width(), Outputs: m.Outputs, EdgeKinds: m.edgeKinds(),
		Width: m.Width, Layers: m.Layers, Dropout: max(m.Dropout, 0),
		HiddenGraphs: m.HiddenGraphs, HiddenVertices: m.HiddenVertices,
	}
	if f.EdgeFeatures {
		shape.EdgeFeatures = Messages{m.Encoding}.Width()
	}
	if categories := m.Encoding.Width() - m.Encoding.Attributes; f.ManyCategories && categories > maxOneHot {
		shape.Attributes, shape.LabelColumns = m.added()+m.Encoding.Attributes, len(m.Encoding.Labels)
	}
	return shape
}

// featureColumns returns the width of nn.Batch.Features.
func featureColumns(shape nn.Shape) int {
	return cmp.Or(shape.Attributes+shape.LabelColumns, shape.Features)
}

// Packer encodes the spec's Graphs, which must conform to its Encoding. Vertices may be merged unless
// each needs its own row.
func (m Spec) Packer(ctx context.Context, ownRows bool) (*batch.Packer, error) {
	f := m.Family()
	features, err := m.features(ctx)
	if err != nil {
		return nil, err
	}
	kinds := m.edgeKinds()
	newPacker := batch.NewPacker
	if f.MergesVertices && !ownRows && kinds == 0 {
		newPacker = batch.NewMergingPacker
	}
	packer := newPacker(xslices.Map(m.Graphs, m.walked), features, min(m.Batch, len(m.Graphs)), dtypes.Float32)
	if kinds > 0 {
		packer.AddKinds(m.Graphs, kinds, m.kindOf)
	}
	if err := addClusters(ctx, packer, m.written(), m.Graphs); err != nil {
		return nil, err
	}
	if f.EdgeFeatures {
		messages := Messages{m.Encoding}
		if err := addEdges(ctx, packer, m.written(), m.Graphs, messages.Width(), messages.Of); err != nil {
			return nil, err
		}
	}
	return packer, nil
}

func (m Spec) byLabel() bool {
	reads := m.Family().ByLabel
	return reads != nil && reads(m)
}

// features returns each graph's rows of vertex features.
func (m Spec) features(ctx context.Context) ([][]float32, error) {
	shape := m.shape()
	encode, width := m.Encoding.Encode, featureColumns(shape)
	if shape.LabelColumns > 0 {
		encode = m.Encoding.Indices
	}
	if m.byLabel() {
		encode, width = m.Encoding.Indices, 1
	}
	vertices := 0
	for _, g := range m.Graphs {
		vertices += g.Order()
	}
	host := backend.Budget{Bytes: backend.HostMemory()}
	err := fits(host, float64(vertices)*float64(width), fmt.Sprintf("%d features of %d vertices", width, vertices), "use fewer, or a model that looks categories up")
	if err != nil {
		return nil, err
	}
	extend := m.Family().Extend
	return forEach(ctx, m.Graphs, func(g *data.Graph) ([]float32, error) {
		features, err := encode(g)
		if err != nil || extend == nil {
			return features, err
		}
		return extend(m, g, features), nil
	})
}

// forEach prepares something for each graph, until one fails or ctx ends.
func forEach[T any](ctx context.Context, graphs []*data.Graph, prepare func(*data.Graph) (T, error)) ([]T, error) {
	all := make([]T, len(graphs))
	for i, g := range graphs {
		prepared, err := prepare(g)
		if err != nil {
			return nil, fmt.Errorf("graph %q does not fit the model: %w", g.Name, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		all[i] = prepared
	}
	return all, nil
}

// CheckTrainable refuses a model that is too large for these training graphs, before anything is allocated for it.
func (m Spec) CheckTrainable(graphs []*data.Graph) error {
	network := m.Network()
	if size := step.Size(network); size > maxWeights {
		return fmt.Errorf("the model would have %d weights, and the limit is %d", size, maxWeights)
	}
	rows, total := 0, 0
	for _, g := range graphs {
		rows = max(rows, g.Order())
		total += g.Order()
	}
	if separable, ok := network.(step.Separable); !ok || separable.RowValues() == 0 {
		rows = max(rows, total/len(graphs)*min(m.Batch, len(graphs)))
	}
	const tensors = 8 // that a step holds
	return fits(backend.StepBudget(), tensors*float64(rows)*float64(max(m.HiddenGraphs*m.HiddenVertices, m.Layers*m.Width)),
		fmt.Sprintf("a training step on %d vertices", rows), "use a smaller model, batch or graph")
}

// fits returns an error if so many float32 values would not fit into the room.
func fits(room backend.Budget, values float64, what, remedy string) error {
	if room.Bytes == 0 || 4*values <= room.Bytes {
		return nil
	}
	owner := "this machine has"
	if room.GPUs > 0 {
		owner = "the card has"
	}
	return fmt.Errorf("%s would take about %.1f GB, and %s %.1f for this process: %s", what, 4*values/1e9, owner, room.Bytes/1e9, remedy)
}
