package model

import (
	"slices"

	"github.com/grwnn/grwnn/data"
)

// longestReturn is the length of the longest closed walks that describe a vertex. The shortest have length 2.
const longestReturn = 8

// negligibleFlow is how thinly a walk may spread before it is given up. It is below 4⁻⁴, so none is
// where no degree is above 4. It is no round number, so that rounding never decides.
const negligibleFlow = 0.0031416

// returnProbabilities returns a column for each length from 2 to longestReturn: for each vertex, the probability
// that a random walk from it is back after so many steps. The walk ignores the edges' weights and directions.
//
// With pₜ the walk's distribution after t steps from v, and d the degrees, walks of half the length are enough:
//
//	P(back after a + b steps) = d(v) · Σᵤ pₐ(u)·p_b(u) / d(u)
//
// A walk does not go on from u if d(v)·pₜ(u)/d(u) < negligibleFlow. A step then crosses at most d(v)/negligibleFlow
// edges, so the whole cost is linear in the edges. Each step that is cut so lowers a result by less than negligibleFlow.
func returnProbabilities(g *data.Graph) (columns [][]float64) {
	for length := 2; length <= longestReturn; length++ {
		columns = append(columns, make([]float64, g.Order()))
	}
	neighbours := eitherWay(g)
	var after [longestReturn/2 + 1]distribution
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
		for length := 2; length <= longestReturn; length++ {
			out, back := &after[length/2], &after[length-length/2]
			for _, u := range out.support {
				columns[length-2][v] += degree * out.mass[u] * back.mass[u] / float64(len(neighbours[u]))
			}
		}
	}
	return columns
}

// eitherWay lists the vertices that an edge joins to each vertex, in either direction.
func eitherWay(g *data.Graph) [][]int32 {
	neighbours := make([][]int32, g.Order())
	for e := range g.Edges() {
		neighbours[e.From] = append(neighbours[e.From], int32(e.To))
		neighbours[e.To] = append(neighbours[e.To], int32(e.From))
	}
	for v, own := range neighbours {
		slices.Sort(own)
		neighbours[v] = slices.Compact(own)
	}
	return neighbours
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
func (d *distribution) follow(before *distribution, neighbours [][]int32, least float64) {
	d.clear()
	for _, u := range before.support {
		if flow := before.mass[u] / float64(len(neighbours[u])); flow >= least {
			d.add(neighbours[u], flow)
		}
	}
}
