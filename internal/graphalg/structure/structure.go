// Package structure computes what some networks read from a graph's shape before they train: closed walks,
// cycles, a junction tree and the Laplacian's first eigenvector. All of it ignores the edges' weights and directions.
package structure

import (
	"slices"

	"github.com/grwnn/grwnn/data"
)

// adjacency lists each vertex's neighbours in ascending order.
type adjacency [][]int32

// eitherWay lists the vertices that an edge joins to each vertex, in either direction.
func eitherWay(g *data.Graph) adjacency {
	neighbours := make(adjacency, g.Order())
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

// simple is eitherWay without loops.
func simple(g *data.Graph) adjacency {
	neighbours := eitherWay(g)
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
type Pair [2]int32

// NewPair returns the pair of an edge's ends.
func NewPair(u, v int32) Pair { return Pair{min(u, v), max(u, v)} }

// search is a breadth-first search from one vertex.
type search struct {
	// order lists the vertices that were reached, the nearest first.
	order []int32
	// distance is -1 for the others. Parent is the vertex from which each was reached.
	distance, parent []int32
}

func (a adjacency) newSearch() *search {
	return &search{distance: slices.Repeat([]int32{-1}, len(a)), parent: make([]int32, len(a))}
}

// run replaces the search by one from the root.
func (s *search) run(a adjacency, root int32) {
	for _, v := range s.order {
		s.distance[v] = -1
	}
	s.order, s.distance[root], s.parent[root] = append(s.order[:0], root), 0, root
	for next := 0; next < len(s.order); next++ {
		v := s.order[next]
		for _, u := range a[v] {
			if s.distance[u] < 0 {
				s.order, s.distance[u], s.parent[u] = append(s.order, u), s.distance[v]+1, v
			}
		}
	}
}

// eachComponent calls visit with a search of each connected component, until it returns an error.
func (a adjacency) eachComponent(visit func(*search) error) error {
	s, seen := a.newSearch(), make([]bool, len(a))
	for root := range a {
		if seen[root] {
			continue
		}
		s.run(a, int32(root))
		for _, v := range s.order {
			seen[v] = true
		}
		if err := visit(s); err != nil {
			return err
		}
	}
	return nil
}
