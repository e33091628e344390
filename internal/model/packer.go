package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/support/xslices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/xla/backend"
)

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
	paths, err := m.Allowed(ctx)
	if err != nil {
		return nil, err
	}
	newPacker := batch.NewPacker
	if paths.Merging && !ownRows {
		newPacker = batch.NewMergingPacker
	}
	wired := m.Graphs
	if f.Rewire != nil {
		wired = xslices.Map(m.Graphs, func(g *data.Graph) *data.Graph { return f.Rewire(m.Settings, g) })
	}
	packer := newPacker(wired, features, min(m.Batch, len(m.Graphs)), dtypes.Float32)
	packer.Categories = m.categories()
	if kinds := m.edgeKinds(); kinds > 0 {
		packer.AddKinds(m.Graphs, kinds, m.kindOf)
	}
	if err := AddClusters(ctx, packer, m.written(), m.Graphs); err != nil {
		return nil, err
	}
	if f.EdgeFeatures {
		err = AddEdges(ctx, packer, m.written(), m.Graphs, Messages{m.Encoding})
	}
	return packer, err
}

// categories counts the labels where one is all that a vertex has, and is otherwise zero.
func (m Spec) categories() int {
	hasOneLabel := m.Encoding.Attributes == 0 && len(m.Encoding.Labels) == 1
	if !hasOneLabel || m.Family().Extend != nil || m.Shape().LabelColumns > 0 {
		return 0
	}
	return m.Encoding.Width()
}

// features returns each graph's rows of vertex features.
func (m Spec) features(ctx context.Context) ([][]float32, error) {
	shape := m.Shape()
	encode, width := m.Encoding.Encode, featureColumns(shape)
	if shape.LabelColumns > 0 {
		encode = m.Encoding.Indices
	}
	if m.categories() > 0 {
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

// edgeKinds counts the values of the edges' first label, if the family tells them apart and there are several.
func (m Spec) edgeKinds() int {
	asked := m.Family().EdgeKinds
	if asked == nil || !asked(m.Settings) || len(m.Encoding.EdgeLabels) == 0 || len(m.Encoding.EdgeLabels[0]) < 2 {
		return 0
	}
	return min(len(m.Encoding.EdgeLabels[0]), batch.MaxKinds)
}

// kindOf returns an edge's kind. The last kind also has the labels that are beyond batch.MaxKinds, or not known.
func (m Spec) kindOf(g *data.Graph, edge int) int {
	last := min(len(m.Encoding.EdgeLabels[0]), batch.MaxKinds) - 1
	kind, known := slices.BinarySearch(m.Encoding.EdgeLabels[0], g.EdgeLabels[0][edge])
	if !known {
		return last
	}
	return min(kind, last)
}
