package structure

import (
	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// LongestReturn is the length of the longest closed walks that describe a vertex. The shortest have length 2.
const LongestReturn = 8

// negligibleFlow is how thinly a walk may spread before it is given up. It is below 4⁻⁴, so none is
// where no degree is above 4. It is no round number, so that rounding never decides.
const negligibleFlow = 0.0031416

// ReturnProbabilities returns a column for each length from 2 to LongestReturn: for each vertex, the probability
// that a random walk from it is back after so many steps.
//
// With pₜ the walk's distribution after t steps from v, and d the degrees, walks of half the length are enough:
//
//	P(back after a + b steps) = d(v) · Σᵤ pₐ(u)·p_b(u) / d(u)
//
// A walk does not go on from u if d(v)·pₜ(u)/d(u) < negligibleFlow. A step then crosses at most d(v)/negligibleFlow
// edges, so the whole cost is linear in the edges. Each step that is cut so lowers a result by less than negligibleFlow.
func ReturnProbabilities(g *data.Graph) (columns [][]float64) {
	for length := 2; length <= LongestReturn; length++ {
		columns = append(columns, make([]float64, g.Order()))
	}
	neighbours := graphalg.EitherWay(g)
	var after [LongestReturn/2 + 1]distribution
	for t := range after {
		after[t].mass = make([]float64, g.Order())
	}
	for v, own := range neighbours {
		if len(own) == 0 {
			continue
		}
		degree := float64(len(own))
		after[0].clear()
		after[0].add([]int32{int32(v)}, 1)
		for t := 1; t < len(after); t++ {
			after[t].follow(&after[t-1], neighbours, negligibleFlow/degree)
		}
		for length := 2; length <= LongestReturn; length++ {
			out, back := &after[length/2], &after[length-length/2]
			for _, u := range out.support {
				columns[length-2][v] += degree * out.mass[u] * back.mass[u] / float64(len(neighbours[u]))
			}
		}
	}
	return columns
}

// distribution is a probability for each vertex. Support lists those at which it is not zero.
type distribution struct {
	mass    []float64
	support []int32
}

func (d *distribution) clear() {
	for _, u := range d.support {
		d.mass[u] = 0
	}
	d.support = d.support[:0]
}

// add gives each of the vertices more mass.
func (d *distribution) add(vertices []int32, mass float64) {
	for _, u := range vertices {
		if d.mass[u] == 0 {
			d.support = append(d.support, u)
		}
		d.mass[u] += mass
	}
}

// follow sets d to the distribution one step after another, without the edges that would carry less than least.
func (d *distribution) follow(before *distribution, neighbours adjacency, least float64) {
	d.clear()
	for _, u := range before.support {
		if flow := before.mass[u] / float64(len(neighbours[u])); flow >= least {
			d.add(neighbours[u], flow)
		}
	}
}
