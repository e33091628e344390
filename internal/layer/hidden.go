package layer

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	. "github.com/gomlx/gomlx/core/graph"
)

// LeastHiddenDegree keeps the gradient bounded where a hidden vertex is losing its last edge.
const LeastHiddenDegree = 0.1

// Symmetric makes undirected graphs with no loops from the upper triangles of weights [N, c, c].
func Symmetric(weights *Node) *Node {
	g := weights.Graph()
	positions := shapes.Make(dtypes.Int32, weights.Shape().Dimensions...)
	above := LessThan(Iota(g, positions, 1), Iota(g, positions, 2))
	upper := Mul(weights, ConvertDType(above, weights.DType()))
	return Add(upper, Transpose(upper, 1, 2))
}

// Normalise divides each edge of the hidden graphs [N, c, c] by the roots of its ends' degrees, which
// bounds each graph's 2-norm by 1.
func Normalise(hidden *Node) *Node {
	degrees := MaxScalar(ReduceAndKeep(hidden, ReduceSum, 2), LeastHiddenDegree)
	scales := Reciprocal(Sqrt(degrees)) // Rsqrt has no gradient
	return Mul(hidden, Mul(scales, Transpose(scales, 1, 2)))
}
