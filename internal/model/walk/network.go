// Package walk holds the models with hidden graphs, GRWNN and RWNN, as GoMLX graphs.
package walk

import (
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/grwnn/nn"
	"github.com/grwnn/grwnn/internal/batch"
	"github.com/grwnn/grwnn/internal/layer"
	"github.com/grwnn/grwnn/internal/model/embed"
)

// EdgeFunctions turn a free weight into the weight of a hidden edge.
var EdgeFunctions = map[string]func(*Node) *Node{
	"relu-tanh": func(w *Node) *Node { return MaxScalar(Tanh(w), 0) },
	"relu":      func(w *Node) *Node { return MaxScalar(w, 0) },
	"sigmoid":   Sigmoid,
}

// Shape is what both architectures have.
type Shape struct {
	// Classes counts the outputs.
	Features, Classes int
	Indexed           embed.Indexed
	// The sizes of the hidden graphs are spread evenly from MinVertices to MaxVertices.
	HiddenGraphs, MinVertices, MaxVertices int
	// Width is the length of a transformed feature vector.
	Width int
	// Edges is a key of EdgeFunctions.
	Edges   string
	Dropout float64
}

// Sizes returns the number of vertices of each hidden graph.
func (m Shape) Sizes() []int {
	sizes := make([]int, m.HiddenGraphs)
	for i := range sizes {
		sizes[i] = m.MaxVertices - i*(m.MaxVertices-m.MinVertices+1)/m.HiddenGraphs
	}
	return sizes
}

// Adjacency turns the free weights [N, c, c] into symmetric matrices with an empty diagonal.
// Only their upper triangle is used.
func (m Shape) Adjacency(edges *Node) *Node {
	return layer.Symmetric(Mul(EdgeFunctions[m.Edges](edges), InsertAxes(m.hiddenMask(edges), 1)))
}

// hiddenMask [N, c] is 1 for the vertices that a hidden graph has.
func (m Shape) hiddenMask(like *Node) *Node {
	positions := Iota(like.Graph(), shapes.Make(like.DType(), m.HiddenGraphs, m.MaxVertices), 1)
	return ConvertDType(LessThan(positions, InsertAxes(ConstAs(like, m.Sizes()), -1)), like.DType())
}

// classify is the head, on normalised features: the norm's gain and bias, a hidden layer with
// dropout, and the logits.
func (m Shape) classify(b nn.Batch, normalised *Node) *Node {
	return b.Linear("output", b.Dropout(nn.ReLU(hiddenLayer(b, normalised)), m.Dropout))
}

// hiddenLayer is the head up to its ReLU.
func hiddenLayer(b nn.Batch, normalised *Node) *Node {
	return b.Linear("head", batch.Inside(b).Scale("norm", normalised))
}
