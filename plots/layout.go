package plots

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/mds"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// Ring returns the positions of n vertices on a circle, clockwise from the top.
func Ring(n int) [][2]float64 {
	positions := make([][2]float64, n)
	for v := range positions {
		positions[v][0], positions[v][1] = math.Sincos(2 * math.Pi * float64(v) / float64(n))
	}
	return positions
}

// layout places vertices so that their distances on the page follow those in the graph: classical
// scaling, refined by stress majorisation (Gansner, Koren and North, 2004). Nothing in it is random.
func layout(g *data.Graph) [][2]float64 {
	n, distances := g.Order(), hops(g)
	if n > 2 && mat.Max(distances) == 1 { // all are equally far apart, as in a complete graph
		return Ring(n)
	}
	var scaled mat.Dense
	dimensions, _ := mds.TorgersonScaling(&scaled, nil, distances)
	at := make([]complex128, n)
	for v := range at {
		at[v] = cmplx.Rect(0.05, 2.4*float64(v)) // parts twins, which scaling puts in one place
		for axis, unit := range []complex128{1, 1i}[:min(2, dimensions)] {
			at[v] += complex(scaled.At(v, axis), 0) * unit
		}
	}
	for range 200 {
		for v := range at {
			var sum, weights complex128
			for u := range at {
				if apart := at[v] - at[u]; apart != 0 {
					d := distances.At(v, u)
					sum, weights = sum+(at[u]+apart*complex(d/cmplx.Abs(apart), 0))/complex(d*d, 0), weights+complex(1/(d*d), 0)
				}
			}
			if weights != 0 {
				at[v] = sum / weights
			}
		}
	}
	positions, rotation := make([][2]float64, n), straightening(g, at)
	for v, p := range at {
		p *= rotation
		positions[v] = [2]float64{real(p), imag(p)}
	}
	return positions
}

// straightening returns the small rotation that lays the first edge at a multiple of 15 degrees, so
// that a path, a square or a hexagon does not lean.
func straightening(g *data.Graph, at []complex128) complex128 {
	for e := range g.Edges() {
		angle := cmplx.Phase(at[e.To] - at[e.From])
		return cmplx.Rect(1, -math.Remainder(angle, math.Pi/12))
	}
	return 1
}

// hops returns the distances in edges, whatever their direction. Vertices with no path between
// them are a little further apart than any others.
func hops(g *data.Graph) *mat.SymDense {
	n, search := g.Order(), graphalg.NewSearch(graphalg.EitherWay(g))
	all := make([]float64, 0, n*n)
	for source := range n {
		search.Run(int32(source))
		for _, distance := range search.Distance {
			all = append(all, float64(distance))
		}
	}
	far := slices.Max(all) + 1
	for i, d := range all {
		if d < 0 {
			all[i] = far
		}
	}
	return mat.NewSymDense(n, all)
}
