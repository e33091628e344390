// Package structure computes what some networks read from a graph's shape before they train: closed walks,
// cycles, a junction tree and the Laplacian's first eigenvector. All of it ignores the edges' weights and directions.
package structure

import (
	"slices"

	"github.com/grwnn/grwnn/data"
	"github.com/grwnn/grwnn/internal/graphalg"
)

// adjacency lists each vertex's neighbours in ascending order.
type adjacency [][]int32

// simple leaves out the loops and the directions.
func simple(g *data.Graph) adjacency {
	neighbours := graphalg.EitherWay(g)
	for v, own := range neighbours {
		neighbours[v] = slices.DeleteFunc(own, func(u int32) bool { return int(u) == v })
	}
	return neighbours
}

func (a adjacency) joins(u, v int32) bool {
	_, found := slices.BinarySearch(a[u], v)
	return found
}

// Pair is an edge with its lower end first.
type Pair = [2]int32

// NewPair returns the pair of an edge's ends.
func NewPair(u, v int32) Pair { return Pair{min(u, v), max(u, v)} }
