package grwnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/gomlx/gomlx/pkg/core/dtypes"
	"github.com/pbnjay/memory"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/fixedpoint"
	"github.com/grwnn/grwnn/internal/backend"
	"github.com/grwnn/grwnn/internal/baseline"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/network"
	"github.com/grwnn/grwnn/internal/train"
)

const (
	// maxClusters bounds DiffPool's first pooled graph, whose cost is cubic.
	maxClusters = 128
	// maxOneHot is the most categories that are packed one-hot, by a model that can look them up.
	maxOneHot  = 256
	maxWeights = 1 << 27
)

// learnt is what a model takes from its training graphs before it trains.
type learnt struct {
	// Labels and EdgeLabels are the values that they have. The Encoding covers the whole dataset.
	Labels     [][]int `json:"labels"`
	EdgeLabels [][]int `json:"edge_labels,omitzero"`
	// Pooled is the number of vertices to which DGCNN or DiffPool reduces every graph.
	Pooled int `json:"pooled,omitzero"`
	// LogDegree is PNA's.
	LogDegree float64 `json:"log_degree,omitzero"`
	// Means and Deviations standardise the numeric features under the preset auto.
	Means      []float64 `json:"means,omitzero"`
	Deviations []float64 `json:"deviations,omitzero"`
}

func (m *Model) learn(graphs []*data.Graph, train []int) {
	var own []*data.Graph
	var orders []int
	for _, i := range train {
		own, orders = append(own, graphs[i]), append(orders, graphs[i].Order())
	}
	slices.Sort(orders)
	seen := data.NewEncoding(own)
	m.learnt = learnt{Labels: seen.Labels, EdgeLabels: seen.EdgeLabels}
	if m.Settings.has("standardising") {
		m.learnt.Means, m.learnt.Deviations = m.moments(own)
	}
	switch m.Settings.Model {
	case "dgcnn":
		m.learnt.Pooled = max(baseline.LeastKept, orders[int(math.Ceil(m.Settings.Quantile*float64(len(orders))))-1])
	case "diffpool":
		m.learnt.Pooled = min(maxClusters, (slices.Max(orders)+3)/4)
	case "pna":
		m.learnt.LogDegree = baseline.Messages{Encoding: m.Encoding}.LogDegree(own)
	}
}

func (m *Model) indexed() layer.Indexed {
	e := m.Encoding
	if e.Width()-e.Attributes <= maxOneHot || slices.Contains([]string{"graphsage", "dgcnn", "diffpool", "ecc"}, m.Settings.Model) {
		return layer.Indexed{}
	}
	return layer.Indexed{Attributes: m.added() + e.Attributes, Columns: len(e.Labels)}
}

// network returns the architecture of a neural model.
func (m *Model) network() train.Model {
	s, features, outputs := m.Settings, m.added()+m.Encoding.Width(), m.task.Head().Outputs()
	plain := baseline.Shape{Features: features, Indexed: m.indexed(), Classes: outputs, Layers: s.Layers, Width: s.Width, Dropout: s.Dropout}
	passing := func(convolution baseline.Convolution, step float64) train.Model {
		if !s.FLAG {
			step = 0
		}
		return baseline.Passing{Shape: plain, Convolution: convolution, EdgeFeatures: baseline.Messages{Encoding: m.Encoding}.Width(), FLAG: step}
	}
	switch s.Model {
	case "gin":
		return baseline.GIN{Shape: plain, LearnEpsilon: s.LearnEpsilon, Readout: s.Aggregation}
	case "graphsage":
		return baseline.GraphSAGE{Shape: plain, Aggregation: s.Aggregation}
	case "dgcnn":
		return baseline.DGCNN{Shape: plain, Kept: m.learnt.Pooled}
	case "diffpool":
		return baseline.DiffPool{Shape: plain, Clusters: m.learnt.Pooled}
	case "ecc":
		return baseline.ECC{Shape: plain}
	case "gcn":
		return passing(baseline.GCN{}, 1e-2)
	case "gine":
		return passing(baseline.GINE{}, 5e-3)
	case "pna":
		return passing(baseline.PNA{LogDegree: m.learnt.LogDegree}, 5e-3)
	}
	shape := network.Shape{
		Features: features, Indexed: plain.Indexed, Classes: outputs, Width: s.Width, Edges: s.Edges, Dropout: s.Dropout,
		HiddenGraphs: s.HiddenGraphs, MinVertices: cmp.Or(s.MinHiddenVertices, s.HiddenVertices), MaxVertices: s.HiddenVertices,
	}
	if s.steps() > 0 {
		return network.RWNN{Shape: shape, Steps: s.steps()}
	}
	return network.GRWNN{
		OneHot: s.Preset != "auto" && m.Encoding.Attributes == 0 && len(m.Encoding.Labels) == 1 && plain.Indexed.Columns == 0,
		Shape:  shape, MLP: s.MLP, Fixed: s.Model == "grwnn-fixed", Probabilistic: s.Probabilistic,
		Normalised: s.has("normalising"), BatchNorm: s.has("batchnorm"),
		Solver: fixedpoint.Settings{Method: s.Solver, Tolerance: s.Tolerance, MaxIterations: s.MaxIterations, BackwardSolve: s.BackwardSolve},
	}
}

// fits returns an error if so many float32 values would not fit into the machine's memory.
func fits(values float64, what, remedy string) error {
	if total := float64(memory.TotalMemory()); total > 0 && 4*values > total {
		return fmt.Errorf("%s would take about %.0f GB, and this machine has %.0f: %s", what, 4*values/1e9, total/1e9, remedy)
	}
	return nil
}

// checkTrainable refuses a model that is too large, before anything is allocated for it.
func (m *Model) checkTrainable(graphs []*data.Graph, picked []int) error {
	if size := train.Size(m.network()); size > maxWeights {
		return fmt.Errorf("the model would have %d weights, and the limit is %d", size, maxWeights)
	}
	s, rows, total := m.Settings, 0, 0
	for _, i := range picked {
		rows, total = max(rows, graphs[i].Order()), total+graphs[i].Order()
	}
	if separable, ok := m.network().(train.Separable); !ok || separable.RowValues() == 0 {
		rows = max(rows, total/len(picked)*min(s.Batch, len(picked)))
	}
	const tensors = 8 // that a step holds
	return fits(tensors*float64(rows)*float64(max(s.HiddenGraphs*s.HiddenVertices, s.Layers*s.Width)),
		fmt.Sprintf("a training step on %d vertices", rows), "use a smaller model, batch or graph")
}

// packer encodes conforming graphs for a neural model. Vertices may be merged unless each needs its own row.
func (m *Model) packer(ctx context.Context, graphs []*data.Graph, ownRows bool) (*batch.Packer, error) {
	encode, width, vertices := m.Encoding.Encode, m.Encoding.Width(), 0
	if indexed := m.indexed(); indexed.Columns > 0 {
		encode, width = m.Encoding.Indices, indexed.Attributes+indexed.Columns
	}
	for _, g := range graphs {
		vertices += g.Order()
	}
	if err := fits(float64(vertices)*float64(width), fmt.Sprintf("%d features of %d vertices", width, vertices), "use fewer, or a model that looks categories up"); err != nil {
		return nil, err
	}
	features, coarse := make([][]float32, len(graphs)), []batch.Coarsening{}
	for i, g := range graphs {
		var err error
		if features[i], err = encode(g); err == nil && m.Settings.Model == "ecc" {
			coarse = append(coarse, batch.Coarsening{})
			coarse[i], err = baseline.Coarsen(g)
		} else if err == nil && m.Settings.Preset == "auto" {
			features[i] = m.extend(g, features[i])
		}
		if err != nil {
			return nil, fmt.Errorf("graph %q does not fit the model: %w", g.Name, err)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	pack := batch.NewPacker
	if _, geometric := m.network().(network.GRWNN); geometric && !ownRows {
		pack = batch.NewMergingPacker
	}
	packer := pack(graphs, features, min(m.Settings.Batch, len(graphs)), dtypes.Float32)
	if _, passing := m.network().(baseline.Passing); passing {
		messages := baseline.Messages{Encoding: m.Encoding}
		packer.AddEdges(messages.Width(), func(i int) batch.EdgeList { return messages.Of(graphs[i]) })
	} else if len(coarse) > 0 {
		packer.AddCoarse(coarse)
	}
	return packer, nil
}

// scorer encodes conforming graphs and opens the backend.
func (m *Model) scorer(ctx context.Context, graphs []*data.Graph, ownRows bool) (train.Scorer, *backend.Backend, error) {
	packer, err := m.packer(ctx, graphs, ownRows)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	b, err := backend.Open(ctx)
	if err != nil {
		return train.Scorer{}, nil, err
	}
	if packer.Directed && m.Settings.Solver == fixedpoint.ConjugateGradients {
		return train.Scorer{}, nil, errors.New("conjugate gradients need undirected graphs: choose another solver")
	}
	model := m.network()
	if geometric, is := model.(network.GRWNN); is && geometric.OneHot {
		geometric.OneHot = !slices.ContainsFunc(graphs, func(g *data.Graph) bool { return m.Encoding.Unknown(g) != nil })
		model = geometric
	}
	if b.Label != backend.CUDA {
		packer = train.InParts(model, packer)
	}
	return train.Scorer{Backend: b.Backend, Model: model, Head: m.task.Head(), Lambda: m.Settings.Lambda, Packer: packer}, b, nil
}
