package network

import (
	"math"

	. "github.com/gomlx/gomlx/pkg/core/graph"

	"github.com/grwnn/grwnn/data"
)

// leastHiddenDegree keeps the gradient bounded where a hidden vertex is losing its last edge.
const leastHiddenDegree = 0.1

// Degrees returns the sum of the weights of each vertex's edges. In a directed graph it is the larger
// of those that leave and those that arrive, which bounds the normalised adjacency's 2-norm by 1.
func Degrees(g *data.Graph) []float64 {
	degrees, arriving := make([]float64, g.Order()), make([]float64, g.Order())
	for v := range degrees {
		for u, weight := range g.Neighbours(v) {
			degrees[v], arriving[u] = degrees[v]+weight, arriving[u]+weight
		}
	}
	for v := range degrees {
		degrees[v] = max(degrees[v], arriving[v])
	}
	return degrees
}

// Scale is what normalising multiplies an edge by, for an end of this degree.
func Scale(degree float64) float64 {
	if degree == 0 {
		return 0
	}
	return 1 / math.Sqrt(degree)
}

// splitScales divides a normalised model's features into the real ones and the scales [n, 1].
func splitScales(x *Node) (features, scales *Node) {
	last := x.Shape().Dim(1) - 1
	return Slice(x, AxisRange(), AxisRange(0, last)), Slice(x, AxisRange(), AxisElem(last))
}

// normalise bounds the 2-norm of each of the hidden graphs [N, c, c] by 1.
func normalise(hidden *Node) *Node {
	scales := Reciprocal(Sqrt(MaxScalar(ReduceAndKeep(hidden, ReduceSum, 2), leastHiddenDegree))) // Rsqrt has no gradient
	return Mul(hidden, Mul(scales, Transpose(scales, 1, 2)))
}
