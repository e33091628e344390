package data

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/graph/simple"
	"gonum.org/v1/gonum/graph/topo"

	"github.com/grwnn/grwnn/internal/graphalg/exact"
)

// SpectralRadius returns the largest magnitude of an eigenvalue of the adjacency matrix, to about
// ten digits. The geometric kernel of two graphs exists only while λ times both radii is below 1.
func (g *Graph) SpectralRadius() float64 {
	if g.Directed() {
		return g.directedRadius()
	}
	return exact.LanczosRadius(g.Order(), g.MulVec)
}

// directedRadius is the largest radius of a strongly connected component.
func (g *Graph) directedRadius() float64 {
	whole, radius := simple.NewDirectedGraph(), 0.0
	for e := range g.Edges() {
		if e.From == e.To {
			radius = max(radius, e.Weight)
		} else {
			whole.SetEdge(simple.Edge{F: simple.Node(e.From), T: simple.Node(e.To)})
		}
	}
	for _, component := range topo.TarjanSCC(whole) {
		if len(component) == 1 {
			continue
		}
		position := make(map[int]int, len(component))
		for i, node := range component {
			position[int(node.ID())] = i
		}
		var edges []Edge
		for v, from := range position {
			for u, weight := range g.Neighbours(v) {
				if to, inside := position[u]; inside {
					edges = append(edges, Edge{from, to, weight})
				}
			}
		}
		subgraph, _ := NewDirectedGraph(len(component), edges) // the edges of a graph are valid
		radius = max(radius, subgraph.perronRoot())
	}
	return radius
}

// perronRoot runs the power iteration on a strongly connected graph, shifted so that cycles do not
// make it oscillate. The ratios (Ax)ᵢ/xᵢ bound the radius on both sides. If they are slow to meet,
// the upper one is returned, which errs towards a smaller λ.
func (g *Graph) perronRoot() float64 {
	x, ax := slices.Repeat([]float64{1}, g.Order()), make([]float64, g.Order())
	var high float64
	for range 100_000 {
		g.MulVec(ax, x)
		low := math.Inf(1)
		high = 0
		for i := range x {
			if x[i] > 1e-200 {
				low, high = min(low, ax[i]/x[i]), max(high, ax[i]/x[i])
			}
		}
		if high-low <= 1e-11*high {
			break
		}
		floats.AddScaled(x, 1/high, ax)
		floats.Scale(1/floats.Max(x), x)
	}
	return high
}

// LargestRadius returns the largest [Graph.SpectralRadius] of the graphs. It computes only those that a cheap bound leaves in question.
func LargestRadius(graphs []*Graph) (largest float64) {
	for _, g := range graphs {
		if !g.hasRadiusBelow(largest * (1 - 1e-9)) { // a radius is known to about ten digits
			largest = max(largest, g.SpectralRadius())
		}
	}
	return largest
}

// hasRadiusBelow tries to prove that, by the bound of Collatz and Wielandt: Ax < limit·x for some positive x.
// It takes x from a few shifted steps of the power iteration.
func (g *Graph) hasRadiusBelow(limit float64) bool {
	const steps = 24
	x, ax := slices.Repeat([]float64{1}, g.Order()), make([]float64, g.Order())
	for range steps {
		g.MulVec(ax, x)
		holds := true
		for v := range x {
			holds = holds && ax[v] < limit*x[v]
			x[v] += 4 * ax[v] / limit
		}
		if holds {
			return true
		}
	}
	return false
}
