package walk

import "github.com/grwnn/grwnn/data"

// Degrees returns the sum of the weights of each vertex's edges. In a directed graph it is the larger
// of those that leave and those that arrive, as in nn.Batch.Normalise.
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
