package model

import (
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/batch"
)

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
