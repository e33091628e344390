package course

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/grwnn/grwnn/data"
)

// CountWalks returns the number of walks of a length in g, and of those that never step straight back.
func CountWalks(g *data.Graph, length int) (all, forward float64) {
	n := g.Order()
	// So many walks end at each vertex, so many that never step back do, and so many of these end with each step.
	ending, endingForward := slices.Repeat([]float64{1}, n), slices.Repeat([]float64{1}, n)
	endingWith := map[[2]int]float64{}
	for range length {
		next, nextForward, nextWith := make([]float64, n), make([]float64, n), make(map[[2]int]float64, len(endingWith))
		for from := range n {
			for to := range g.Neighbours(from) {
				onward := endingForward[from] - endingWith[[2]int{to, from}]
				next[to] += ending[from]
				nextForward[to] += onward
				nextWith[[2]int{from, to}] = onward
			}
		}
		ending, endingForward, endingWith = next, nextForward, nextWith
	}
	return floats.Sum(ending), floats.Sum(endingForward)
}

// Wander returns the vertices of a walk that always steps to the neighbour it has not seen for the
// longest time. It starts at the first vertex that has an edge, and ends early where no edge leads on.
func Wander(g *data.Graph, steps int) []int {
	at := 0
	for at < g.Order()-1 && g.Degree(at) == 0 {
		at++
	}
	walk, lastSeen := []int{at}, make([]int, g.Order())
	for len(walk) <= steps && g.Degree(at) > 0 {
		lastSeen[at] = len(walk)
		next := -1
		for u := range g.Neighbours(at) {
			if next < 0 || lastSeen[u] < lastSeen[next] {
				next = u
			}
		}
		at, walk = next, append(walk, next)
	}
	return walk
}
