package walk

import (
	"math"

	. "github.com/gomlx/gomlx/core/graph"

	"github.com/grwnn/grwnn/data"
)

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
