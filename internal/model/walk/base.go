// Package walk has the models with hidden graphs: GRWNN under its presets, and its predecessor RWNN.
// They are built from package nn alone.
package walk

import (
	"cmp"

	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/model"
)

// Families lists them. The first is the default model.
var Families = []*model.Family{grwnn, grwnnFixed, auto, autoFixed, stacked, far, rwnn}

// hiddenGrid is what the paper's grids for GRWNN and the RWNN share.
func hiddenGrid(_ *data.Dataset, featureless bool) model.Axes {
	widths := []model.Settings{{Width: 32}, {Width: 64}}
	if featureless {
		widths = []model.Settings{{Width: 8}, {Width: 16}}
	}
	return model.Axes{{{HiddenGraphs: 32}, {HiddenGraphs: 64}}, {{HiddenVertices: 5}, {HiddenVertices: 10}}, widths}
}

// EdgeFunctions turn a free weight into the weight of a hidden edge.
var EdgeFunctions = map[string]func(*Node) *Node{
	"relu-tanh": func(w *Node) *Node { return nn.ReLU(Tanh(w)) },
	"relu":      nn.ReLU,
	"sigmoid":   Sigmoid,
}

// Base is what all the networks with hidden graphs have. Its Width is the length of a transformed feature vector.
type Base struct {
	nn.Shape
	// MinVertices is the size of the smallest hidden graph. The sizes are spread evenly up to HiddenVertices.
	MinVertices int
	// Edges is a key of EdgeFunctions.
	Edges string
}

func newBase(m model.Spec) Base {
	return Base{Shape: m.Shape(), MinVertices: cmp.Or(m.MinHiddenVertices, m.HiddenVertices), Edges: m.Edges}
}

// Sizes returns the number of vertices of each hidden graph.
func (m Base) Sizes() []int {
	sizes := make([]int, m.HiddenGraphs)
	for i := range sizes {
		sizes[i] = m.HiddenVertices - i*(m.HiddenVertices-m.MinVertices+1)/m.HiddenGraphs
	}
	return sizes
}

// Adjacency turns the free weights [N, c, c] into symmetric matrices with an empty diagonal.
// Only their upper triangle is used.
func (m Base) Adjacency(edges *Node) *Node {
	return nn.Undirected(Mul(EdgeFunctions[m.Edges](edges), InsertAxes(m.hiddenMask(edges), 1)))
}

// hiddenMask [N, c] is 1 for the vertices that a hidden graph has.
func (m Base) hiddenMask(like *Node) *Node {
	positions := Iota(like.Graph(), shapes.Make(like.DType(), m.HiddenGraphs, m.HiddenVertices), 1)
	return ConvertDType(LessThan(positions, InsertAxes(ConstAs(like, m.Sizes()), -1)), like.DType())
}

// classify is the head, on normalised features: a hidden layer with dropout, and the logits.
func (m Base) classify(b nn.Batch, normalised *Node) *Node {
	hidden := nn.ReLU(b.Linear("head", normalised))
	return b.Linear("output", b.Dropout(hidden, m.Dropout))
}
